"""One line of the [feature] section, checked before its file is loaded."""

from dataclasses import dataclass, replace
from pathlib import Path

from hybrid.core.errors import InputError, NeedsMoses, suggest
from hybrid.formats import on_disk
from hybrid.formats.factors import Factors
from hybrid.formats.ini_entries import Entry, parse_integer, parse_number
from hybrid.formats.moses_ini import BINARY_SUFFIXES, FeatureLine, MosesIni
from hybrid.formats.reordering_type import ReorderingType

TABLE, GENERATION, REORDERING = "PhraseDictionaryMemory", "Generation", "LexicalReordering"
LANGUAGE_MODEL, OPERATIONS, DISTORTION = "KENLM", "OpSequenceModel", "Distortion"
WORD_PENALTY, PHRASE_PENALTY, UNKNOWN_PENALTY = "WordPenalty", "PhrasePenalty", "UnknownWordPenalty"
ON_DISK = on_disk.TYPE
STATEFUL = (REORDERING, DISTORTION, LANGUAGE_MODEL, OPERATIONS)
OTHER_TOOLKITS = ("SRILM", "IRSTLM")  # their ARPA files are read as KENLM's

MAX_FACTORS = 16
_MAX_SCORES = 1000

_COMMON_KEYS = ("name", "num-features", "tuneable")
_TABLE_KEYS = ("path", "input-factor", "output-factor", "filterable")
_KEYS = {
    TABLE: (*_TABLE_KEYS, "table-limit", "cache-size"),
    ON_DISK: (*_TABLE_KEYS, "table-limit", "cache-size"),
    GENERATION: _TABLE_KEYS,
    REORDERING: (*_TABLE_KEYS, "type", "default-scores"),
    LANGUAGE_MODEL: ("path", "factor", "order", "oov-feature", "load", "lazyken"),
    OPERATIONS: ("path", "input-factor", "output-factor", "support-features", "load"),
    DISTORTION: (),
    WORD_PENALTY: (),
    PHRASE_PENALTY: (),
    UNKNOWN_PENALTY: (),
}


@dataclass(frozen=True)
class Feature:
    type: str
    name: str
    entry: Entry
    size: int  # the number of scores
    tuneable: bool
    start: int = 0  # its first column in a feature vector
    path: Path = Path()  # of its file, if its type has one
    input: Factors = (0,)
    output: Factors = (0,)  # for a language model, the factor that it scores
    table_limit: int = 20  # 0 for none
    reordering: ReorderingType | None = None
    default_scores: tuple[float, ...] = ()

    @property
    def columns(self) -> slice:
        return slice(self.start, self.start + self.size)

    def require_file(self) -> None:
        file = self.path / on_disk.FACTS if self.type == ON_DISK else self.path
        if "path" not in _KEYS[self.type] or file.is_file():
            return
        if any(Path(f"{self.path}{suffix}").exists() for suffix in BINARY_SUFFIXES):
            raise _binary_error(self.name, self.entry, self.path.name)
        raise self.entry.error(f"{self.name} needs {file}, which is missing; correct path=")


def read_feature(line: FeatureLine, ini: MosesIni) -> Feature:
    kind = LANGUAGE_MODEL if line.type in OTHER_TOOLKITS else line.type
    _check_support(kind, line, ini)
    tuneable = _flag(line, "tuneable", default=kind != UNKNOWN_PENALTY)
    feature = Feature(kind, line.name, line.entry, 1, tuneable)
    if "path" in _KEYS[kind]:
        feature = replace(feature, path=ini.file_of(required(line, "path")))
    if kind in (TABLE, ON_DISK, GENERATION):
        feature = as_table(feature, line)
    elif kind == REORDERING:
        feature = _as_reordering(feature, line)
    elif kind == LANGUAGE_MODEL:
        size = 1 + _flag(line, "oov-feature", default=False)
        feature = replace(feature, size=size, output=factors_of(line, "factor")[:1])
    elif kind == OPERATIONS:
        size = 1 if line.arguments.get("support-features") == "no" else 5
        feature = replace(_with_first_factors(feature, line), size=size)
    declared = line.arguments.get("num-features", str(feature.size))
    if parse_integer(declared, line.entry, "num-features") != feature.size:
        raise line.entry.error(
            f"{line.name} has {feature.size} score(s) but num-features={declared}; fix it"
        )
    return feature


def _check_support(kind: str, line: FeatureLine, ini: MosesIni) -> None:
    place = line.entry.place
    if line.is_table and (kind not in _KEYS or (kind == ON_DISK and not ini.is_chart)):
        raise _binary_error(f"{line.name} ({kind})", line.entry, line.arguments.get("path", "it"))
    if kind not in _KEYS:
        raise NeedsMoses(f"{place}: the feature {kind} is not supported; use: {', '.join(_KEYS)}")
    known = (*_COMMON_KEYS, *_KEYS[kind])
    for key in line.arguments.keys() - known:
        remedy = suggest(key, known)
        error = line.entry.error(f"{kind} does not support the key '{key}'; {remedy}")
        raise error if remedy.endswith("?") else NeedsMoses(str(error))


def _binary_error(name: str, entry: Entry, path: str) -> NeedsMoses:
    return NeedsMoses(
        f"{entry.place}: {name} is a binary table, which only Moses reads; name instead the text "
        f"table that {path} was made from (a phrase table as {TABLE})"
    )


def as_table(feature: Feature, line: FeatureLine) -> Feature:
    size = parse_integer(required(line, "num-features"), line.entry, "num-features")
    if size > _MAX_SCORES:
        raise line.entry.error(f"num-features={size}, but the limit is {_MAX_SCORES}")
    limit = line.arguments.get("table-limit", str(feature.table_limit))
    return replace(
        feature,
        size=size,
        input=factors_of(line, "input-factor"),
        output=factors_of(line, "output-factor"),
        table_limit=parse_integer(limit, line.entry, "table-limit"),
    )


def _as_reordering(feature: Feature, line: FeatureLine) -> Feature:
    try:
        kind = ReorderingType.parse(required(line, "type"))
    except InputError as error:
        raise line.entry.error(str(error)) from None
    defaults = line.arguments.get("default-scores", "").replace(",", " ").split()
    scores = tuple(parse_number(word, line.entry, "default-scores") for word in defaults)
    if scores and (len(scores) != kind.score_count or min(scores) < 0):
        raise line.entry.error(
            f"{feature.name} has {kind.score_count} scores but {len(scores)} default-scores; "
            "give one probability for each"
        )
    feature = _with_first_factors(feature, line)
    return replace(feature, size=kind.score_count, reordering=kind, default_scores=scores)


def _with_first_factors(feature: Feature, line: FeatureLine) -> Feature:
    """Moses reads only the first of a list in these features."""
    given, made = (factors_of(line, f"{side}-factor")[:1] for side in ("input", "output"))
    return replace(feature, input=given, output=made)


def required(line: FeatureLine, key: str) -> str:
    if key not in line.arguments:
        raise line.entry.error(f"{line.name} has no {key}=; add it")
    return line.arguments[key]


def factors_of(line: FeatureLine, key: str) -> Factors:
    return tuple(parse_factor(word, line.entry) for word in line.arguments.get(key, "0").split(","))


def parse_factor(word: str, entry: Entry) -> int:
    factor = parse_integer(word, entry, "a factor")
    if factor >= MAX_FACTORS:
        raise entry.error(f"factor {factor} is past the limit; use 0 to {MAX_FACTORS - 1}")
    return factor


def _flag(line: FeatureLine, key: str, default: bool) -> bool:
    return parse_switch(line.arguments[key], line.entry, key) if key in line.arguments else default


def parse_switch(word: str, entry: Entry, role: str) -> bool:
    if word.lower() not in ("1", "true", "yes", "y", "0", "false", "no", "n"):
        raise entry.error(f"{role} is '{word}'; give true or false")
    return word.lower() in ("1", "true", "yes", "y")
