"""The plugin protocol. docs/writing-plugins.md has a worked example."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from hybrid.core.errors import InputError
from hybrid.core.lists import Scorer
from hybrid.core.step import File
from hybrid.core.translation import FiredRule, Translation
from hybrid.core.validation import Settings


class PhraseTable(NamedTuple):
    """A phrase table that the decoder may use instead of the system's own."""

    file: str  # a key of `Plan.files`
    score_count: int = 4
    input_factors: tuple[int, ...] = (0,)
    output_factors: tuple[int, ...] = (0,)
    # Reordering tables for its pairs, by type. Without one, its pairs get typical scores.
    reordering: Mapping[str, File] = {}


class RuleTable(NamedTuple):
    """Rules for the chart decoder. The system's phrase pairs then become flat rules."""

    file: str  # a key of `Plan.files`, or the folder of those that form an on-disk table
    score_count: int
    max_span: int = 20  # words
    weight: float | None = None  # of each score, before tuning; by default like the phrases'


class LanguageModel(NamedTuple):
    file: str  # a key of `Plan.files`; ARPA or probing binary
    order: int
    factor: int = 0


@dataclass
class Plan:
    """One system before any work is done. A plugin changes it by naming files of its own steps.

    It holds no reference translation, so none can reach a model through a plugin.
    """

    source: str  # language codes
    target: str
    tokenized: bool  # whether the user's text is already prepared
    encoding: str  # of the user's text
    folder: Path  # what paths in the experiment file are relative to
    texts: dict[str, Path]  # the user's source text of "dev" and of each test set
    recipe: dict[str, Any]  # the system's settings, with its preset filled in
    # The prepared training corpus. Replace a side to add factors; keep its tokens in place.
    corpus: dict[str, File]  # "source" and "target"; empty if the system is an existing build
    truecasers: dict[str, File]  # "source" and "target"
    # The rest of the training data, likewise absent from an existing build.
    tokens: dict[str, File] = field(default_factory=dict)  # each side, not truecased
    prepared: dict[str, File] = field(default_factory=dict)  # the corpus before any plugin
    conllu: dict[str, Path] = field(default_factory=dict)  # the user's, for sides that have one
    links: File | None = None  # in Pharaoh format; replace them if you add lines to the corpus
    model_text: File | None = None  # for the language models, if not the corpus's target
    chosen: frozenset[str] = frozenset()  # the keys of `recipe` that the user or the preset set
    trees: dict[str, File] = field(default_factory=dict)  # for a hierarchical model, in markup
    phrase_pairs: File | None = None  # spans that count as phrase pairs, whatever the links say
    # To read: what the system has before this plugin.
    own_tables: list[File] = field(default_factory=list)  # its text phrase tables
    reordering_types: list[str] = field(default_factory=list)
    files: dict[str, File] = field(default_factory=dict)  # to put in the model folder, by name
    tables: list[PhraseTable] = field(default_factory=list)
    rule_tables: list[RuleTable] = field(default_factory=list)
    language_models: list[LanguageModel] = field(default_factory=list)


@dataclass
class Notes:
    """What plugins did to a line, for `explain` and the report."""

    order: Sequence[int] = ()  # if they moved tokens: where each of the decoder's stood before
    rules: list[FiredRule] = field(default_factory=list)
    # The placeholders and addresses, by the names that a translation has for them until the end.
    hidden: Mapping[str, str] = field(default_factory=dict)

    def shown(self, words: Iterable[str]) -> list[str]:
        return [self.hidden.get(word, word).replace(" ", "\N{OPEN BOX}") or "·" for word in words]


class Request(NamedTuple):
    """Lines on their way through a trained system."""

    model: Path  # its folder
    ini: Path
    tables: list[Path]  # its text phrase tables
    languages: tuple[str | None, str | None]  # those of a bare build may be unknown
    name: str  # of the input, for messages
    lines: list[str]  # as the user gave them
    tokens: list[str]  # the same, tokenised but not yet truecased
    tokenized: bool  # whether the user's text is already prepared
    prepare: Callable[[Iterable[str], int], list[str]]  # for source (0) or target (1) lines
    threads: int
    conllu: Path | None = None  # the user's annotation of the lines
    prepared: Sequence[str] = ()  # the decoder's input, once every plugin has annotated it
    notes: Sequence[Notes] = ()  # one for each line


class Plugin:
    """Subclass this, override what you need, and register it in the `hybrid.plugins` group."""

    Options: ClassVar[type[Settings]] = Settings
    n_best: ClassVar[int] = 1  # how many translations of each line `choose` needs
    adapts: bool = False  # whether `adapt` is to be called
    xml_input: str | None = None  # the decoder's mode, if `annotate` writes markup
    needs_its_xml_mode: ClassVar[bool] = True  # else another plugin's will do
    turn: ClassVar[int] = 0  # one with a higher number comes later, and leaves earlier markup
    # It labels or moves the tokens. So it comes after the other plugins, and a system has only one.
    uses_trees: ClassVar[bool] = False
    # It works on the corpus and the input as all other plugins leave them, so it comes last.
    comes_last: ClassVar[bool] = False

    def __init__(self, options: Any) -> None:
        self.options = options

    # The training half.

    def plan(self, plan: Plan) -> None:
        """Check the options against the data, and add steps. It runs on dry runs too."""

    def stored_options(self) -> dict[str, Any] | None:
        """Return the options that the translation half needs, or None if there is no such half.

        They are saved in the model, which others may load: never store a command.
        """
        return None

    # The translation half.

    def annotate(self, request: Request, prepared: list[str]) -> list[str]:
        """Add factors or markup to the decoder's input, in tuning too."""
        return prepared

    def annotate_references(self, model: Path, references: list[str]) -> list[str]:
        """Spell tuning's references as the decoder's output is before `revise`."""
        return references

    def adapt(self, request: Request, ini: list[str], folder: Path) -> list[str]:
        """Change the ini's lines for this input alone. New files go into `folder`."""
        return ini

    def scorer(self, model: Path) -> Scorer | None:
        """Return further scores for n-best lists. Tuning finds their weights."""
        return None

    def choose(self, request: Request, lists: list[list[Translation]]) -> list[list[Translation]]:
        """Reorder each line's n-best list. The first is used."""
        return lists

    def revise(self, request: Request, translations: list[Translation]) -> list[Translation]:
        """Change the words of the chosen translations, and keep their links true."""
        return translations

    def post_edit(self, request: Request, translations: list[str]) -> list[str]:
        return translations


def in_order(plugins: Iterable[Plugin]) -> list[Plugin]:
    return sorted(plugins, key=lambda plugin: (plugin.comes_last, plugin.uses_trees, plugin.turn))


def xml_mode(plugins: Sequence[Plugin]) -> str | None:
    """Return the decoder's mode for the markup of all the plugins. It has only one."""
    modes = {type(each).__name__: each.xml_input for each in plugins if each.xml_input}
    needed = {type(each).__name__ for each in plugins if each.xml_input and each.needs_its_xml_mode}
    if len({modes[name] for name in needed}) > 1:
        raise InputError(
            f"the plugins {' and '.join(sorted(needed))} need different modes of markup, and the "
            'decoder has one; set mode = "force" for each'
        )
    return next((modes[name] for name in [*needed, *modes]), None)
