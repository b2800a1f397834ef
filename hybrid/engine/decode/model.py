"""Everything that an ini names, loaded. Threads share it."""

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.strings import find_hashes
from hybrid.engine.decode import feature as kinds
from hybrid.engine.decode.features import FeatureSet
from hybrid.engine.decode.operation_model import OperationModel
from hybrid.engine.decode.paths import read_paths
from hybrid.engine.decode.settings import DecoderSettings
from hybrid.engine.decode.tables import PhraseTable, ReorderingTable
from hybrid.engine.lm.model import LanguageModel
from hybrid.engine.lm.query import LANGUAGE_MODEL
from hybrid.formats.moses_ini import MosesIni


class BaseModel:
    """What the phrase and chart searches share: all but the tables."""

    def __init__(self, ini: MosesIni) -> None:
        self.settings = settings = DecoderSettings.read(ini)
        self.features = features = FeatureSet(ini)
        self.paths = read_paths(ini, features, settings.input_factors, settings.output_factors)
        for feature in features.by_name.values():
            feature.require_file()
        self.loaded_models = [  # first, because a trie is refused at once
            LanguageModel.load(feature.path) for feature in features.of_type(kinds.LANGUAGE_MODEL)
        ]
        records = [model.record[0] for model in self.loaded_models]
        self.language_models = np.array(records, LANGUAGE_MODEL)

        named = [*settings.input_factors, *settings.output_factors]
        named += [factor for feature in features.by_name.values() for factor in feature.output]
        named += [feature.input[0] for feature in features.of_type(kinds.OPERATIONS)]
        self.factor_count = max(named) + 1
        self.printed_factors = (
            tuple(range(self.factor_count)) if settings.all_factors else settings.output_factors
        )
        scored = [lm.output[0] for lm in features.of_type(kinds.LANGUAGE_MODEL)]
        self.factors_needed = max([self.printed_factors[0], *scored]) + 1  # by every target word

    def sparse_counts(self) -> Array:
        """Count the rows that have each sparse score, in tuneable tables."""
        return np.zeros(len(self.features.sparse_names))


class Model(BaseModel):
    def __init__(self, ini: MosesIni, threads: int) -> None:
        super().__init__(ini)
        settings, features = self.settings, self.features
        self.operation_models = list(map(OperationModel, features.of_type(kinds.OPERATIONS)))

        used = {step.name: step for path in self.paths for step in path.steps}
        self.tables = {name: PhraseTable(feature, threads) for name, feature in used.items()}
        self.reordering_tables = [
            ReorderingTable(feature, threads) for feature in features.of_type(kinds.REORDERING)
        ]
        self.first_sparse = {  # by table: where its sparse scores start among all
            name: features.add_sparse(table.feature, table.sparse.names)
            for name, table in self.tables.items()
            if table.sparse.names
        }

        longest = max(table.longest_source for table in self.tables.values())
        self.longest_source = min(longest, settings.max_phrase_length)

        for model in self.operation_models:
            model.check_length(settings.max_phrase_length)

    def sparse_counts(self) -> Array:
        counts = super().sparse_counts()
        for name, first in self.first_sparse.items():
            own = np.bincount(self.tables[name].sparse.name) * self.tables[name].feature.tuneable
            counts[first : first + len(own)] = own
        return counts

    def spell(self, hashes: Array) -> dict[int, str]:
        """Return the spelling of those words that some table can produce."""
        spelt: dict[int, str] = {}
        for table in self.tables.values():
            found = find_hashes(table.spelling.hashes, hashes)
            words = table.spelling.words.pick(found[found >= 0])
            spelt.update(zip(hashes[found >= 0].tolist(), words, strict=True))
        return spelt
