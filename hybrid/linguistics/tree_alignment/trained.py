"""The trainable aligner: boosted trees score pairs of phrases, and the best are linked greedily."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from pathlib import Path
from typing import Any

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.errors import InputError, ModelError
from hybrid.core.extras import optional
from hybrid.core.fingerprint import fingerprint
from hybrid.formats.json_file import read_json, write_json
from hybrid.linguistics.roles.inventory import Inventory
from hybrid.linguistics.tree_alignment.features import LABELS, Candidates, candidates
from hybrid.linguistics.tree_alignment.lexical import Comparison
from hybrid.linguistics.tree_alignment.pairs import Link

FORMAT = "hybrid tree aligner 1"
_PURPOSE = "the trained tree aligner"
_LEAST_CHANCE = 0.45  # a link raises the expected F if its chance is above half of F
_SURE = 0.7
_PAIRS_AT_ONCE = 500
_ROUNDS = 400
_BOOSTING = {
    **{"objective": "binary", "learning_rate": 0.04, "num_leaves": 24, "min_data_in_leaf": 10},
    **{"feature_fraction": 0.3, "extra_trees": True, "lambda_l2": 3, "min_data_per_group": 20},
    **{"seed": 1, "deterministic": True, "force_col_wise": True, "verbose": -1},
}


class TrainedAligner:
    """With an `inventory`, it reads semantic labels too, as Lingua-sem does."""

    def __init__(self, labels: Sequence[str], inventory: str | None, booster: Any = None) -> None:
        self._numbers = {label: at for at, label in enumerate(labels)}
        self.inventory, self._booster = inventory, booster
        self._roles = Inventory.named(inventory) if inventory else None

    @classmethod
    def train(
        cls,
        pairs: Iterable[Comparison],
        gold: Iterable[Sequence[Link]],
        inventory: str | None,
        threads: int,
    ) -> TrainedAligner:
        lightgbm, aligner = optional("lightgbm", _PURPOSE), cls([], inventory)
        rows, answers = [], []
        for pair, links in zip(pairs, gold, strict=True):
            wanted = {link[:2] for link in links}
            found = aligner._candidates(pair) if wanted else None  # else nobody has aligned it
            if found and len(found.sources):
                rows.append(found.features)
                answers += [each in wanted for each in zip(*found[:2], strict=True)]
        if len(set(answers)) < 2:
            raise InputError("the gold links join no phrases that share linked words; give more")
        data = lightgbm.Dataset(
            np.vstack(rows), np.array(answers), categorical_feature=list(range(LABELS))
        )
        aligner._booster = lightgbm.train(_BOOSTING | {"num_threads": threads}, data, _ROUNDS)
        return aligner

    def save(self, path: Path) -> None:
        trees = self._booster.model_to_string()
        about = {"format": FORMAT, "inventory": self.inventory, "labels": list(self._numbers)}
        write_json(path, about | {"checksum": fingerprint(trees), "trees": trees}, indent=None)

    @classmethod
    def load(cls, path: Path) -> TrainedAligner:
        content = read_json(path)
        # LightGBM ends the process on a damaged model, so it is given only a whole one.
        is_ours = isinstance(content, dict) and content.get("format") == FORMAT
        if not is_ours or content.get("checksum") != fingerprint(content.get("trees")):
            raise ModelError(f"{path}: is no sound tree aligner of this release; train it again")
        booster = optional("lightgbm", _PURPOSE).Booster(model_str=content["trees"])
        return cls(content.get("labels", []), content.get("inventory"), booster)

    def _candidates(self, pair: Comparison) -> Candidates:
        def code(label: str) -> int:
            if self._booster is None:
                return self._numbers.setdefault(label, len(self._numbers))
            return self._numbers.get(label, len(self._numbers))

        return candidates(
            pair, code, lambda role: (role and self._roles and self._roles.label(role)) or ""
        )

    def align(self, pairs: Iterable[Comparison], threads: int) -> Iterator[list[Link]]:
        """Yield each pair's word links, and the links between its phrases."""
        for batch in batched(pairs, _PAIRS_AT_ONCE, strict=False):
            found = list(map(self._candidates, batch))
            rows = [each.features for each in found if len(each.sources)]
            chances = (
                self._booster.predict(np.vstack(rows), num_threads=threads) if rows else np.empty(0)
            )
            parts = np.split(chances, np.cumsum([len(each.sources) for each in found])[:-1])
            for pair, own, scores in zip(batch, found, parts, strict=True):
                yield [*pair.word_links, *_best(pair, own, scores)]


def _best(pair: Comparison, found: Candidates, chances: Array) -> list[Link]:
    """Link greedily. Phrases that are nested on one side must be so on the other."""
    order = np.argsort(-chances, kind="stable")[: (chances >= _LEAST_CHANCE).sum()]
    rows = zip(
        *(each[order].tolist() for each in (found.sources, found.targets, chances)), strict=True
    )
    sources, targets, links = pair.source.yields, pair.target.yields, list[Link]()
    for source, target, chance in rows:
        if all(
            source != own
            and target != other
            and bool(sources[source] & sources[own]) == bool(targets[target] & targets[other])
            for own, other, *_ in links
        ):
            links.append(Link(source, target, chance, chance >= _SURE))
    return links
