"""Vectors of words in context, from a pretrained encoder."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hybrid.core import progress
from hybrid.core.arrays import Array
from hybrid.core.errors import ToolError
from hybrid.core.extras import optional
from hybrid.core.fingerprint import code_fingerprint, fingerprint
from hybrid.core.home import home, note_use
from hybrid.linguistics.vectors import unit

_PURPOSE = "the encoder method"
_DEPTH = 5 / 6  # share of the layers that are run; the last ones say less about meaning
_LAYERS_SUMMED = 3
_WORDS_AT_ONCE = 800
_LOCK_SECONDS = 600


class Passage(NamedTuple):
    words: tuple[str, ...]
    wanted: tuple[int, ...]  # positions


class Encoder:
    def __init__(self, name: str) -> None:
        self._torch = optional("torch", _PURPOSE)
        transformers = optional("transformers", _PURPOSE)
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            settings = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
            settings.num_hidden_layers = round(_DEPTH * settings.num_hidden_layers)
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(
                name, add_prefix_space=True
            )
            self._model = transformers.AutoModel.from_pretrained(
                name, config=settings, use_safetensors=True
            )
        except (OSError, ValueError) as error:
            raise ToolError(
                f"{name}: cannot load this encoder ({str(error).splitlines()[0]}); give a model's "
                "name on Hugging Face, or its folder"
            ) from None
        self._longest = min(self._tokenizer.model_max_length, settings.max_position_embeddings)
        sample = next(self._model.parameters())[:64].sum().item()
        version = fingerprint(name, sample, code_fingerprint(__name__))
        self._store = home() / "encoded" / version / "vectors.sqlite"

    def encode(self, passages: Sequence[Passage], threads: int) -> list[Array]:
        """Return the unit vectors of each passage's wanted words."""
        found = dict(self._encoded(passages, threads))
        return [found[passage] for passage in passages]

    def recall(self, passages: Sequence[Passage], threads: int) -> list[Array]:
        """Like `encode`, but keep the vectors for later runs. It is not for a user's text."""
        self._store.parent.mkdir(parents=True, exist_ok=True)
        note_use(self._store.parent)
        found = {}
        with closing(
            sqlite3.connect(self._store, timeout=_LOCK_SECONDS, isolation_level=None)
        ) as store:
            store.execute("pragma synchronous = off")
            store.execute("create table if not exists vectors (key text primary key, data blob)")
            for passage in passages:
                query = "select data from vectors where key = ?", [fingerprint(passage)]
                for (data,) in store.execute(*query).fetchall():
                    found[passage] = np.frombuffer(data, np.float16).reshape(
                        len(passage.wanted), -1
                    )
            for passage, rows in self._encoded([p for p in passages if p not in found], threads):
                found[passage] = rows
                store.execute(
                    "replace into vectors values (?, ?)", (fingerprint(passage), rows.tobytes())
                )
        return [found[passage] for passage in passages]

    def _encoded(
        self, passages: Sequence[Passage], threads: int
    ) -> Iterator[tuple[Passage, Array]]:
        self._torch.set_num_threads(threads)
        pending = list(dict.fromkeys(passages))
        pieces = self._pieces(pending)["input_ids"] if pending else []
        lengths = dict(zip(pending, map(len, pieces), strict=True))
        pending.sort(key=lengths.__getitem__)
        with progress.task("encode", len(pending)) as advance:
            while pending:
                size = max(1, _WORDS_AT_ONCE // lengths[pending[-1]])
                pending, batch = pending[:-size], pending[-size:]
                yield from zip(batch, self._batch(batch), strict=True)
                advance(len(batch))

    def _pieces(self, passages: list[Passage], **options: object) -> dict:
        words = [list(passage.words) for passage in passages]
        limit = {"truncation": True, "max_length": self._longest}
        return self._tokenizer(words, is_split_into_words=True, **limit, **options)

    def _batch(self, batch: list[Passage]) -> Iterator[Array]:
        pieces = self._pieces(batch, padding=True, return_tensors="pt")
        with self._torch.inference_mode():
            layers = self._model(**pieces, output_hidden_states=True).hidden_states
        states = self._torch.stack(layers[-_LAYERS_SUMMED:]).sum(dim=0).numpy()
        for row, passage in enumerate(batch):
            owners = np.array([-1 if at is None else at for at in pieces.word_ids(row)])  # type: ignore[attr-defined]
            of_word = (np.array(passage.wanted)[:, None] == owners).astype(np.float32)
            yield unit(of_word @ states[row]).astype(np.float16)


encoder_named = lru_cache(1)(Encoder)
