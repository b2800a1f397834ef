"""Options that several commands share."""

import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter

from hybrid.core.errors import InputError

Source = Annotated[str, Parameter(alias="-s", help="Source language code, such as en.")]
Target = Annotated[str, Parameter(alias="-t", help="Target language code.")]
OwnSource = Annotated[
    str | None, Parameter(alias="-s", help="Source language of a bare moses.ini.")
]
OwnTarget = Annotated[
    str | None, Parameter(alias="-t", help="Target language of a bare moses.ini.")
]
Tokenized = Annotated[bool, Parameter(help="The text is already prepared and escaped.")]
Encoding = Annotated[str, Parameter(help="Encoding of the input text.")]
Threads = Annotated[int | None, Parameter(help="Cores to use; by default all that are allowed.")]
Memory = Annotated[
    str | None,
    Parameter(help="Memory to stay within, such as 8G; by default most of what is free."),
]
Output = Annotated[Path, Parameter(alias="-o")]
OptionalOutput = Annotated[Path | None, Parameter(alias="-o", help="By default standard output.")]
Language = Annotated[str, Parameter(alias="-l", help="Language code, such as en.")]
Alignment = Annotated[
    Path | None, Parameter(help="Word links in Pharaoh format. By default they are computed.")
]
Factors = str | None
Moses = Annotated[Path | None, Parameter(help="Use the Moses installed in this folder.")]

SecondSystems = Annotated[
    list[str] | None,
    Parameter(
        name="--second-system",
        allow_leading_hyphen=True,
        help="A shell command that translates the source lines. Repeat the option for several.",
    ),
]
Timeout = Annotated[float | None, Parameter(help="Seconds that a second system may take.")]
Glossary = Annotated[Path | None, Parameter(help="A TSV, CSV or TBX file of terms to force.")]
Wordnets = Annotated[
    list[str] | None,
    Parameter(
        help="LANGUAGE=SOURCE, in place of the imported one: a WordNet folder, an OMW tab file, a "
        "WN-LMF file, or wn: and a lexicon of wn's database."
    ),
]

Style = Literal["table", "json", "csv", "markdown", "latex"]
Json = Annotated[bool, Parameter(help="Print JSON.")]
Outputs = Annotated[
    list[Path] | None,
    Parameter(
        alias="-i",
        consume_multiple=True,
        help="Files of detokenised output. NAME=FILE names one; NAME=FILE,FILE gives tuning runs.",
    ),
]
Metrics = Annotated[
    list[str] | None,
    Parameter(
        alias="-m",
        consume_multiple=True,
        help="bleu chrf ter (the default), chrf++, nist, meteor, f-measure, length-ratio, "
        "unknown-rate, term-accuracy, all, or an installed one.",
    ),
]


def parse_factors(text: Factors) -> tuple[int, ...] | None:
    if text is not None and not re.fullmatch(r"\d\d?(,\d\d?)*", text, re.ASCII):
        raise InputError(f"cannot read the factors '{text}'; write them like 0,2")
    return tuple(map(int, text.split(","))) if text else None


def parse_wordnets(given: Wordnets) -> dict[str, str]:
    for each in given or ():
        if "=" not in each:
            raise InputError(f"--wordnet is '{each}'; put its language first, as in en={each}")
    return dict(each.split("=", 1) for each in given or ())


@dataclass(kw_only=True)
class Flags:
    """Settings whose defaults belong to the library. None means that one was not given."""

    def given(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value is not None}


@Parameter(name="*", group="Model")
@dataclass(kw_only=True)
class LoadFlags(Flags):
    source: OwnSource = None
    target: OwnTarget = None
    second_system: SecondSystems = None
    timeout: Timeout = None
    glossary: Glossary = None
    memory: Memory = None
    threads: Threads = None


@Parameter(name="*", group="Alignment")
@dataclass(kw_only=True)
class AlignmentFlags(Flags):
    symmetrization: str | None = None
    "grow-diag-final-and (default), grow-diag-final, grow-diag, intersection, union..."
    alignment_samplers: int | None = None
    "Independent samplers to average."
    alignment_effort: float | None = None
    "Sampling iterations, relative to eflomal's default."
    alignment_null_prior: float | None = None
    "The chance that a word has no partner."
    alignment_stem_length: int | None = None
    "Align words by this many first letters; 0 for whole words."


@Parameter(name="*", group="Tuning")
@dataclass(kw_only=True)
class TuningFlags(Flags):
    optimizer: Literal["mira", "mert", "pro"] | None = None
    "By default mira."
    tuning_iterations: int | None = None
    "At most this many; by default 10."
    n_best: int | None = None
    "Translations of each dev sentence in each iteration; by default 100."
    seed: int | None = None
    "By default 1."


Preset = Annotated[
    Literal["moses", "best", "max"],
    Parameter(
        help="The stock Moses recipe; our best without downloads; or with parsers and PyTorch too."
    ),
]


def given(*groups: Flags | None) -> dict[str, Any]:
    return {key: value for flags in groups if flags for key, value in flags.given().items()}
