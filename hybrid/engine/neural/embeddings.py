"""Skip-gram and continuous bag-of-words vectors, by negative sampling (Mikolov et al., 2013)."""

import numpy as np
import torch
from torch import Tensor, nn

from hybrid.core.arrays import Array, owners_of
from hybrid.core.sentences import Sentences
from hybrid.engine.neural import fitting
from hybrid.engine.neural_settings import Effort, VectorKind

_WINDOW, _NEGATIVES, _NOISE_WORDS, _NOISE_POWER = 4, 5, 64, 0.75
_COMMON = 1e-3  # a word above this share of the text is sometimes skipped
_SCHEDULE = fitting.Schedule(rate=2e-2, decay=0.0, batch_tokens=4096)


def train_vectors(
    text: Sentences, kind: VectorKind, size: int, effort: Effort, threads: int
) -> Array:
    """Return a row for each word of the text's vocabulary."""
    fitting.start(threads)
    counts = torch.tensor(np.bincount(text.tokens, minlength=len(text.words)), dtype=torch.float32)
    noise, kept = counts**_NOISE_POWER, (_COMMON * counts.sum() / counts).sqrt()
    inputs, outputs = (nn.Embedding(len(counts), size) for _ in range(2))
    nn.init.uniform_(inputs.weight, -0.5 / size, 0.5 / size)
    nn.init.zeros_(outputs.weight)
    distances = torch.tensor([each for each in range(-_WINDOW, _WINDOW + 1) if each])

    def loss_of(rows: list[int]) -> Tensor:
        own = text.take(np.array(rows))
        words, lines = torch.tensor(own.tokens).long(), torch.tensor(owners_of(own.lengths))
        is_kept = torch.rand(len(words)) < kept[words]
        words, lines = words[is_kept], lines[is_kept]
        places = torch.arange(len(words))[:, None] + distances
        inside = places.clamp(0, max(len(words) - 1, 0))
        is_near = ((places == inside) & (lines[inside] == lines[:, None])).float()
        if kind == "cbow":  # the mean of the neighbours predicts the word
            share = is_near / is_near.sum(1, keepdim=True).clamp(1)
            given = (inputs(words[inside]) * share[..., None]).sum(1)
            wanted, weights = outputs(words)[:, None], share.sum(1, keepdim=True)
        else:
            given, wanted, weights = inputs(words), outputs(words[inside]), is_near
        others = outputs(torch.multinomial(noise, _NOISE_WORDS, replacement=True))
        true = nn.functional.softplus(-(given[:, None] * wanted).sum(2))
        false = nn.functional.softplus(given @ others.T).mean(1, keepdim=True)
        return (weights * (true + _NEGATIVES * false)).sum()

    fitting.fit(nn.ModuleList([inputs, outputs]), loss_of, text.lengths.tolist(), _SCHEDULE, effort)
    return inputs.weight.detach().numpy()
