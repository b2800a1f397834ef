"""The experiment file, read and checked."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import Field

from hybrid.core.errors import InputError
from hybrid.core.plugin import Plugin
from hybrid.core.validation import Settings, validated
from hybrid.engine.moses.installation import Installation
from hybrid.engine.recipe import Recipe
from hybrid.engine.tune.settings import TuningSettings
from hybrid.evaluation.metrics.registry import DEFAULT_METRICS
from hybrid.experiment.presets import PRESET_PLUGINS
from hybrid.formats.corpus import CorpusFiles
from hybrid.formats.languages import LANGUAGE_CODE
from hybrid.formats.text import UTF8, require_file
from hybrid.formats.toml_file import read_toml
from hybrid.plugins.registry import create_plugin
from hybrid.plugins.transfer.files import TransferOptions

Backend = Literal["hybrid", "moses"]
_MOST_RUNS = 100
_TRANSFER_KEYS = {"transfer", "preset", "max_sentence_length", "symmetrization"}
_TRANSFER_KEYS |= {key for key in Recipe.model_fields if key.startswith("alignment_")} - {
    "alignment_factors"
}
_NAME = re.compile(r"\w[\w .+-]{0,99}")  # names become files


class _File(Settings):
    corpus: dict[str, Any]
    systems: dict[str, Any] = Field(min_length=1)
    backend: Backend | None = None
    runs: int = Field(1, ge=1, le=_MOST_RUNS)
    metrics: list[str] = Field([])


class _CorpusSection(Settings):
    source: str = Field(pattern=f"^{LANGUAGE_CODE}$")
    target: str = Field(pattern=f"^{LANGUAGE_CODE}$")
    train: str | None = None
    dev: str | None = None
    test: str | dict[str, str] = Field(default_factory=dict)
    tokenized: bool = False
    alignment: str | None = None
    encoding: str = UTF8


class _SystemKeys(Settings):
    plugins: dict[str, Any] = Field(default_factory=dict)
    transfer: dict[str, Any] | None = None
    ini: str | None = None
    tune: bool = True
    runs: int | None = Field(None, ge=1, le=_MOST_RUNS)
    backend: Backend | None = None


class _SystemSection(_SystemKeys, Recipe):
    pass


@dataclass(frozen=True)
class Data:
    source: str
    target: str
    train: CorpusFiles | None  # needless if every system is an existing build
    dev: CorpusFiles | None
    tests: dict[str, CorpusFiles]
    tokenized: bool
    encoding: str
    alignment: Path | None
    folder: Path  # what the user's paths are relative to

    @classmethod
    def resolve(cls, values: Mapping[str, Any], folder: Path, place: str) -> Data:
        section = validated(_CorpusSection, values, place)
        tests = {"test": section.test} if isinstance(section.test, str) else section.test
        _check_names(["dev", *tests], place)

        def find(stem: str) -> CorpusFiles:
            return CorpusFiles.find(folder / stem, section.source, section.target, section.encoding)

        return cls(
            section.source,
            section.target,
            None if section.train is None else find(section.train),
            None if section.dev is None else find(section.dev),
            {name: find(stem) for name, stem in tests.items()},
            section.tokenized,
            section.encoding,
            None if section.alignment is None else require_file(folder / section.alignment),
            folder,
        )

    @property
    def held_out(self) -> dict[str, CorpusFiles]:
        return ({"dev": self.dev} if self.dev else {}) | self.tests


@dataclass(frozen=True)
class System:
    name: str
    recipe: Recipe
    plugins: dict[str, Plugin]
    ini: Path | None  # the existing build that it starts from
    tune: bool
    runs: int  # of tuning, each with the next seed
    moses: str | None  # the installation, if that is its back end
    transfer: TransferOptions | None = None  # if it is a deep-transfer system, with no decoder

    @classmethod
    def resolve(
        cls,
        name: str,
        values: Any,
        place: str,
        folder: Path,
        backend: str,
        moses: Path | None,
        runs: int = 1,
    ) -> System:
        """`backend` and `runs` are the defaults. Paths are relative to `folder`."""
        section = validated(_SystemSection, values, place)
        settings = {key: values[key] for key in values if key not in _SystemKeys.model_fields}
        for key in settings.keys() - {"preset", *TuningSettings.model_fields}:
            if section.ini:
                raise InputError(f"{place}: an existing build is not trained; remove '{key}'")
        transfer = None
        if section.transfer is not None:
            transfer = validated(TransferOptions, section.transfer, f"{place}: transfer")
            for key in values.keys() - _TRANSFER_KEYS:
                raise InputError(f"{place}: a transfer system has no decoder; remove '{key}'")
        usual = {} if section.ini or transfer else PRESET_PLUGINS[section.preset]
        wanted = {key: each for key, each in (usual | section.plugins).items() if each is not False}
        for key in section.plugins.keys() - wanted.keys() - usual.keys():
            raise InputError(f"{place}: the preset has no plugin '{key}' to turn off; remove it")
        return cls(
            name,
            Recipe.resolve(settings, place),
            {key: create_plugin(key, options, place) for key, options in wanted.items()},
            folder / section.ini if section.ini else None,
            section.tune,
            section.runs or runs,
            str(Installation.find(moses).root) if (section.backend or backend) == "moses" else None,
            transfer,
        )


class Experiment(NamedTuple):
    data: Data
    systems: list[System]
    metrics: list[str]


def read_experiment(path: Path, moses: Path | None = None) -> Experiment:
    """An installation in `moses` is the back end of every system, unless the file chooses."""
    file = validated(_File, read_toml(path), str(path))
    _check_names(list(file.systems), f"{path}: [systems]")
    chooses = any("backend" in each for each in file.systems.values() if isinstance(each, dict))
    backend = file.backend or ("moses" if moses and not chooses else "hybrid")
    systems = [
        System.resolve(
            name, values, f"{path}: [systems.{name}]", path.parent, backend, moses, file.runs
        )
        for name, values in file.systems.items()
    ]
    data = Data.resolve(file.corpus, path.parent, f"{path}: [corpus]")
    has_training = data.train or all(system.ini for system in systems)
    for key in ["test"] * (not data.tests) + ["train"] * (not has_training):
        raise InputError(f"{path}: [corpus]: the key '{key}' is missing; add it")
    return Experiment(data, systems, list(dict.fromkeys([*DEFAULT_METRICS, *file.metrics])))


def _check_names(names: list[str], place: str) -> None:
    folded = [name.casefold() for name in names]  # some file systems ignore case
    for index, name in enumerate(names):
        if not _NAME.fullmatch(name):
            raise InputError(f"{place}: {name!r} cannot name a file; use letters, digits, - and _")
        if folded[index] in folded[:index]:
            raise InputError(f"{place}: the name '{name}' is taken; choose another")
