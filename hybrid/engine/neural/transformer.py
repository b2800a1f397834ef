"""A small Transformer (Vaswani et al., 2017), with normalisation first and rotary positions."""

from itertools import chain
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from hybrid.engine.neural.symbols import PAD

WIDTH, _HEADS, _INNER = 160, 4, 384
_ENCODER_LAYERS, _DECODER_LAYERS = 3, 2
_DROPOUT = 0.1
_HEAD = WIDTH // _HEADS

type Memory = tuple[Tensor, Tensor]  # keys and values, each (batch, heads, length, head size)


class Source(NamedTuple):
    memories: list[Memory]  # for each layer of the decoder
    mask: Tensor

    def take(self, rows: Tensor) -> Source:
        return Source(
            [(keys[rows], values[rows]) for keys, values in self.memories], self.mask[rows]
        )


def _heads(states: Tensor) -> Tensor:
    return states.unflatten(2, (_HEADS, _HEAD)).transpose(1, 2)


def _turns(positions: Tensor) -> Tensor:
    angles = positions[:, None] * 1000 ** -torch.linspace(0, 1, _HEAD // 2)
    return torch.polar(torch.ones_like(angles), angles)


def _rotated(heads: Tensor, turns: Tensor) -> Tensor:
    return torch.view_as_real(torch.view_as_complex(heads.unflatten(3, (-1, 2))) * turns).flatten(3)


def _dropped(states: Tensor, is_training: bool) -> Tensor:
    """PyTorch's own dropout draws its numbers several times more slowly on a CPU."""
    if not is_training:
        return states
    return states * ((torch.rand_like(states) > _DROPOUT) / (1 - _DROPOUT))


class _Attention(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.query, self.key, self.value, self.out = (
            nn.Linear(WIDTH, WIDTH, False) for _ in range(4)
        )

    def memory(self, states: Tensor) -> Memory:
        return _heads(self.key(states)), _heads(self.value(states))

    def over(self, states: Tensor, memory: Memory, mask: Tensor) -> Tensor:
        return self._added(states, _heads(self.query(self.norm(states))), memory, mask)

    def within(
        self, states: Tensor, turns: Tensor, mask: Tensor | None, past: Memory | None = None
    ) -> tuple[Tensor, Memory]:
        normal = self.norm(states)
        keys, values = self.memory(normal)
        keys = _rotated(keys, turns)
        if past:
            keys, values = torch.cat([past[0], keys], 2), torch.cat([past[1], values], 2)
        queries = _rotated(_heads(self.query(normal)), turns)
        return self._added(states, queries, (keys, values), mask), (keys, values)

    def _added(
        self, states: Tensor, queries: Tensor, memory: Memory, mask: Tensor | None
    ) -> Tensor:
        found = functional.scaled_dot_product_attention(queries, *memory, mask)
        return states + _dropped(self.out(found.transpose(1, 2).flatten(2)), self.training)


class _Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.own = _Attention()
        self.inner = nn.Sequential(
            nn.LayerNorm(WIDTH), nn.Linear(WIDTH, _INNER), nn.ReLU(), nn.Linear(_INNER, WIDTH)
        )

    def forward(self, states: Tensor) -> Tensor:
        return states + _dropped(self.inner(states), self.training)


class Transformer(nn.Module):
    """One table of embeddings serves both languages and the output."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(size, WIDTH)
        nn.init.normal_(self.embedding.weight, std=WIDTH**-0.5)
        self.encoder = [_Layer() for _ in range(_ENCODER_LAYERS)]
        self.decoder = [(_Layer(), _Attention()) for _ in range(_DECODER_LAYERS)]
        self.parts = nn.ModuleList([*self.encoder, *chain(*self.decoder)])
        self.encoded, self.decoded = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        nn.init.constant_(self.decoded.weight, 0.3)  # or each word would first predict itself

    def encode(self, words: Tensor) -> Source:
        states, mask = self._embedded(words), (words != PAD)[:, None, None]
        turns = _turns(torch.arange(words.shape[1]))
        for layer in self.encoder:
            states = layer(layer.own.within(states, turns, mask)[0])
        states = self.encoded(states)
        return Source([attention.memory(states) for _, attention in self.decoder], mask)

    def decode(
        self,
        source: Source,
        words: Tensor,
        positions: Tensor,
        mask: Tensor | None,
        past: list[Memory] | None = None,
    ) -> tuple[Tensor, list[Memory]]:
        """`mask` says which of the words each may see. It sees all that are `past`."""
        states, turns, memories = self._embedded(words), _turns(positions), []
        for at, (layer, attention) in enumerate(self.decoder):
            states, memory = layer.own.within(states, turns, mask, past[at] if past else None)
            states = layer(attention.over(states, source.memories[at], source.mask))
            memories.append(memory)
        return self.decoded(states), memories

    def logits(self, states: Tensor) -> Tensor:
        return states @ self.embedding.weight.T

    def _embedded(self, words: Tensor) -> Tensor:
        return _dropped(self.embedding(words) * 4, self.training)
