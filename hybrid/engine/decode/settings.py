"""The sections of an ini, or flags, that steer decoding."""

import math
from dataclasses import dataclass
from difflib import get_close_matches

from hybrid.core.errors import ModelError, NeedsMoses, suggest
from hybrid.engine.decode.beams import OPTIMISM, UNLIMITED, Beam
from hybrid.engine.decode.feature import parse_factor, parse_switch
from hybrid.formats.factors import Factors
from hybrid.formats.ini_entries import Entry, Section, parse_integer, parse_number
from hybrid.formats.moses_ini import MosesIni

MAX_DISTORTION = 63  # coverage beyond the first gap is held in one machine word
XML_MODES = ("pass-through", "ignore", "inclusive", "exclusive", "constraint")
CHART_SEARCH = TREE_INPUT = 3  # tree input reads plain sentences too
RULE_SPAN = 20  # Moses's default for the words that a rule may cover
_MISSPELT = 0.85  # a name less like ours than this may be one of Moses's many others

SEARCH_SECTIONS = ("search-algorithm", "stack", "beam-threshold", "cube-pruning-pop-limit")
_SECTIONS = (
    *SEARCH_SECTIONS,
    *("feature", "weight", "weight-overwrite", "mapping", "decoding-graph-backoff"),
    *("input-factors", "output-factors", "report-all-factors", "inputtype", "xml-input"),
    *("distortion-limit", "max-phrase-length", "max-trans-opt-per-coverage"),
    *("monotone-at-punctuation", "drop-unknown", "mark-unknown"),
    *("early-distortion-cost", "weight-file"),
    *("non-terminals", "max-chart-span", "unknown-lhs", "rule-limit"),
    # These concern only Moses's own use of memory.
    *("use-persistent-cache", "persistent-cache-size", "clean-lm-cache", "use-alignment-info"),
    *("minphr-memory", "minlexr-memory"),
    # The rest concern only a run from the command line.
    *("config", "input-file", "threads", "effort", "verbose", "show-weights"),
    *("report-segmentation", "print-alignment-info", "alignment-output-file"),
    *("n-best-list", "n-best-factor"),
    *("include-segmentation-in-n-best", "print-alignment-info-in-n-best"),
)


@dataclass(frozen=True)
class DecoderSettings:
    beam: Beam | None  # None asks for the fast search, which depends on the weights
    effort: float  # of the fast search; 1 as it is
    distortion_limit: int
    early_distortion: bool  # pay for the jump back when jumping ahead (Moore and Quirk, 2007)
    max_phrase_length: int
    max_options: int  # for each span; 0 for no limit
    input_factors: Factors
    output_factors: Factors
    all_factors: bool  # print every factor, whatever `output_factors` says
    xml_input: str
    reads_trees: bool
    monotone_at_punctuation: bool
    drop_unknown: bool
    mark_unknown: bool

    @classmethod
    def read(cls, ini: MosesIni) -> DecoderSettings:
        _check_sections(ini)
        limit = integer_of(ini, "distortion-limit", -1, lowest=-1)
        return cls(
            beam=_beam_of(ini),
            effort=_effort_of(ini),
            distortion_limit=limit if 0 <= limit < MAX_DISTORTION else MAX_DISTORTION,
            early_distortion=switch_of(ini, "early-distortion-cost"),
            max_phrase_length=integer_of(ini, "max-phrase-length", 20, lowest=1),
            max_options=integer_of(ini, "max-trans-opt-per-coverage", 5000),
            input_factors=input_factors_of(ini),
            output_factors=output_factors_of(ini),
            all_factors=switch_of(ini, "report-all-factors"),
            xml_input=xml_mode_of(ini),
            reads_trees=reads_trees(ini),
            monotone_at_punctuation=switch_of(ini, "monotone-at-punctuation"),
            drop_unknown=switch_of(ini, "drop-unknown"),
            mark_unknown=switch_of(ini, "mark-unknown"),
        )


def value_of(ini: MosesIni, name: str) -> Entry | None:
    """Return the single value of a section, if the section is there."""
    if name not in ini.sections:
        return None
    if len(ini.entries(name)) != 1:
        count = len(ini.entries(name))
        raise ModelError(f"{ini.sections[name].place}: {name} has {count} values; give one")
    return ini.entries(name)[0]


def integer_of(ini: MosesIni, name: str, default: int, lowest: int = 0) -> int:
    entry = value_of(ini, name)
    return parse_integer(entry.text, entry, name, lowest) if entry else default


def switch_of(ini: MosesIni, name: str) -> bool:
    entry = value_of(ini, name) if ini.entries(name) else None
    return parse_switch(entry.text, entry, name) if entry else name in ini.sections


def check_section(name: str, section: Section) -> None:
    if name not in _SECTIONS:
        problem = f"{section.place}: the setting '{name}' is not supported"
        for meant in get_close_matches(name, _SECTIONS, n=1, cutoff=_MISSPELT):
            raise ModelError(f"{problem}; did you mean '{meant}'?")
        raise NeedsMoses(f"{problem}; remove it")


def _check_sections(ini: MosesIni) -> None:
    inputs = (0, TREE_INPUT) if ini.is_chart else (0,)
    for name, supported in ("search-algorithm", (0, 1, CHART_SEARCH)), ("inputtype", inputs):
        if (value := integer_of(ini, name, 0)) not in supported:
            raise NeedsMoses(
                f"{ini.sections[name].place}: {name} {value} is not supported; "
                f"use {' or '.join(map(str, supported))}"
            )
    for name, section in ini.sections.items():
        check_section(name, section)


def names_limits(ini: MosesIni) -> bool:
    """A chart system must name its algorithm, so there that is no choice of limits."""
    return any(name in ini.sections for name in SEARCH_SECTIONS[ini.is_chart :])


def reads_trees(ini: MosesIni) -> bool:
    return integer_of(ini, "inputtype", 0) == TREE_INPUT


def _beam_of(ini: MosesIni) -> Beam | None:
    if not names_limits(ini):
        return None
    entry = value_of(ini, "beam-threshold")
    threshold = parse_number(entry.text, entry, "beam-threshold") if entry else 0.00001
    if entry and not 0 <= threshold <= 1:
        raise entry.error(f"beam-threshold is {entry.text}; give a ratio from 0 to 1")
    stack_size = integer_of(ini, "stack", 200) or UNLIMITED
    beam = Beam(stack_size, -math.log(threshold) if threshold else math.inf)
    if integer_of(ini, "search-algorithm", 0) == 0:
        return beam
    pop_limit = integer_of(ini, "cube-pruning-pop-limit", 1000, lowest=1)
    return beam._replace(pop_limit=pop_limit, optimism=OPTIMISM)


def _effort_of(ini: MosesIni) -> float:
    if not (entry := value_of(ini, "effort")):
        return 1.0
    if names_limits(ini):
        raise entry.error("effort scales the default search, but limits are named; remove either")
    if not 0 < (effort := parse_number(entry.text, entry, "effort")) <= 100:
        raise entry.error(f"effort is {entry.text}; give a number above 0, up to 100")
    return effort


def input_factors_of(ini: MosesIni) -> Factors:
    return _factors_of(ini, "input-factors")


def output_factors_of(ini: MosesIni) -> Factors:
    return _factors_of(ini, "output-factors")


def _factors_of(ini: MosesIni, name: str) -> Factors:
    words = [(word, entry) for entry in ini.entries(name) for word in entry.text.split()]
    return tuple(parse_factor(word, entry) for word, entry in words) or (0,)


def xml_mode_of(ini: MosesIni) -> str:
    entry = value_of(ini, "xml-input")
    if entry and entry.text not in XML_MODES:
        raise entry.error(f"xml-input is '{entry.text}'; {suggest(entry.text, XML_MODES)}")
    return entry.text if entry else XML_MODES[0]
