"""The training loop of every network, and its parameters as one array."""

import logging
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from hybrid.core import progress
from hybrid.core.arrays import Array
from hybrid.core.errors import ModelError
from hybrid.engine.neural.optimizer import Muon
from hybrid.engine.neural.symbols import batches
from hybrid.engine.neural_settings import Effort

FORMAT_VERSION = 1
_WARM_UP = 0.04  # of the training

log = logging.getLogger(__name__)


class Schedule(NamedTuple):
    rate: float
    decay: float
    batch_tokens: int


def start(threads: int, seed: int = 0) -> None:
    """Call it before making a network that is to be trained."""
    torch.set_num_threads(threads)
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)


def fit(
    network: nn.Module,
    loss_of: Callable[[list[int]], Tensor],
    lengths: Sequence[int],
    schedule: Schedule,
    effort: Effort,
    matrices: Sequence[Tensor] = (),
) -> None:
    """`loss_of` gives the summed loss of some sentences, which have these `lengths`.

    The rate falls to 0 by the last epoch, or by the time limit if that comes first. Muon trains
    the `matrices`, and AdamW the other parameters.
    """
    others = [each for each in network.parameters() if all(each is not one for one in matrices)]
    optimizer = torch.optim.AdamW(
        others, betas=(0.9, 0.98), weight_decay=schedule.decay, fused=True
    )
    muon = Muon(matrices, schedule.decay)
    rng, began, seen, total = np.random.default_rng(0), time.monotonic(), 0, sum(lengths)
    network.train()
    with progress.task("epochs", effort.epochs) as advance:
        for epoch in range(1, effort.epochs + 1):
            summed, before, done = 0.0, seen, 0.0
            for rows in batches(lengths, schedule.batch_tokens, rng):
                seen += sum(lengths[row] for row in rows)
                minutes = (time.monotonic() - began) / 60
                done = max(seen / total / effort.epochs, minutes / effort.minutes)
                pace = max(0, min(done / _WARM_UP, 1, 1.5 * (1 - done)))
                optimizer.param_groups[0]["lr"] = schedule.rate * pace
                loss = loss_of(rows)
                (loss / schedule.batch_tokens).backward()
                nn.utils.clip_grad_norm_(network.parameters(), 1.0)
                optimizer.step()
                muon.step(schedule.rate * pace)
                network.zero_grad()
                summed += loss.item()
                if done >= 1:
                    break
            log.info("  epoch %d: loss %.3f", epoch, summed / (seen - before))
            advance(1)
            if done >= 1:
                break
    network.eval()


def parameters_of(network: nn.Module) -> Array:
    return nn.utils.parameters_to_vector(network.parameters()).detach().numpy()


def restored[Network: nn.Module](
    network: Network, parameters: Array, version: int, path: Path
) -> Network:
    if version != FORMAT_VERSION or len(parameters) != sum(map(torch.numel, network.parameters())):
        raise ModelError(f"{path}: is of another format; upgrade hybrid, or train it again")
    nn.utils.vector_to_parameters(torch.tensor(parameters), network.parameters())
    return network.eval()
