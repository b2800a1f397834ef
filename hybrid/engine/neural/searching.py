"""Translating with a Transformer, and scoring translations with it."""

import numpy as np
import torch
from torch import Tensor

from hybrid.core.arrays import Array
from hybrid.engine.neural.symbols import BEGIN, END, PAD, UNKNOWN
from hybrid.engine.neural.transformer import Transformer

_BEAM = 5
_MOST_NODES = 3000  # of one tree of hypotheses, whose mask has this many rows and columns


@torch.inference_mode()
def beam_search(network: Transformer, sources: Tensor) -> list[list[int]]:
    """Return for each source the translation that has the best score for its length."""
    count, longest = len(sources), 2 * sources.shape[1] + 10
    source = network.encode(sources).take(torch.arange(count).repeat_interleave(_BEAM))
    words, past = torch.full((count * _BEAM, 1), BEGIN), None
    scores = torch.full((count, _BEAM), -torch.inf).index_fill(1, torch.tensor(0), 0)
    for position in range(longest):
        states, past = network.decode(source, words[:, -1:], torch.tensor([position]), None, past)
        following = network.logits(states[:, 0]).log_softmax(1)
        following[:, [PAD, BEGIN, UNKNOWN] + [END] * (position == 0)] = -torch.inf
        has_ended = (words[:, -1] == END) | (words[:, -1] == PAD)
        following[has_ended], following[has_ended, PAD] = -torch.inf, 0
        totals = scores.view(-1, 1) + following
        lengths = (words[:, 1:] != PAD).sum(1, keepdim=True) + ~has_ended[:, None]
        best = (totals / lengths).view(count, -1).topk(_BEAM).indices
        scores = totals.view(count, -1).gather(1, best)
        parents = (best // following.shape[1] + _BEAM * torch.arange(count)[:, None]).flatten()
        words = torch.cat([words[parents], (best % following.shape[1]).view(-1, 1)], 1)
        past = [(keys[parents], values[parents]) for keys, values in past]
        if (words[::_BEAM, -1] == PAD).all():
            break
    return words[::_BEAM].tolist()


@torch.inference_mode()
def score_hypotheses(network: Transformer, source: list[int], targets: list[list[int]]) -> Array:
    """Return their log probabilities. Hypotheses that begin alike share that work, as a tree."""
    nodes: dict[tuple[int, int], int] = {}
    ends = []
    for target in targets:
        node = -1
        for word in target:
            node = nodes.setdefault((node, word), len(nodes))
        ends.append(node)
    if len(nodes) > _MOST_NODES and len(targets) > 1:
        halves = targets[: len(targets) // 2], targets[len(targets) // 2 :]
        return np.concatenate([score_hypotheses(network, source, half) for half in halves])
    parents, words = torch.tensor(list(nodes)).T
    ancestors = np.eye(len(nodes), dtype=bool)
    for node, (parent, _) in enumerate(list(nodes)[1:], 1):
        ancestors[node] |= ancestors[parent]
    mask = torch.from_numpy(ancestors)
    encoded = network.encode(torch.tensor([source]))
    states = network.decode(encoded, words[None], mask.sum(1) - 1, mask)[0][0]
    steps = network.logits(states).log_softmax(1)[parents[1:], words[1:]]
    return (mask[ends, 1:].float() @ steps).numpy()
