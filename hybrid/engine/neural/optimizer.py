"""Muon (Jordan et al., 2024): momentum whose matrix is made orthogonal before each step.

PyTorch's own works in bfloat16, which most processors emulate slowly.
"""

from collections.abc import Iterable
from itertools import groupby

import torch
from torch import Tensor

_MOMENTUM = 0.95
_ROUNDS, _COEFFICIENTS = 4, (3.4445, -4.7750, 2.0315)  # of the Newton-Schulz iteration
_LIKE_ADAM = 0.2  # scales a step to the size that Adam's has, so that both take one rate


class Muon:
    def __init__(self, matrices: Iterable[Tensor], decay: float) -> None:
        by_shape = groupby(sorted(matrices, key=Tensor.size), Tensor.size)
        self._groups, self._decay = [list(group) for _, group in by_shape], decay
        self._momenta = [torch.zeros(len(group), *group[0].shape) for group in self._groups]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for group, momentum in zip(self._groups, self._momenta, strict=True):
            gradient = torch.stack([each.grad for each in group])
            momentum.lerp_(gradient, 1 - _MOMENTUM)
            steps = _orthogonal(gradient.lerp_(momentum, _MOMENTUM))
            size = rate * _LIKE_ADAM * max(group[0].shape) ** 0.5
            for matrix, step in zip(group, steps, strict=True):
                matrix.mul_(1 - rate * self._decay).sub_(step, alpha=size)


def _orthogonal(matrices: Tensor) -> Tensor:
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonal(matrices.mT).mT
    a, b, c = _COEFFICIENTS
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(_ROUNDS):
        gram = matrices @ matrices.mT
        matrices = torch.baddbmm(
            matrices, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), matrices, beta=a
        )
    return matrices
