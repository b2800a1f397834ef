"""`hybrid explain`: why a system chose its translation of a sentence."""

import math
from dataclasses import dataclass, replace
from typing import Any

from hybrid.core.errors import InputError
from hybrid.core.names import Name
from hybrid.core.translation import Phrase, Translation
from hybrid.engine.decode.decoder import Decoder
from hybrid.engine.decode.source import Input, read_line
from hybrid.formats.rescoring import Weights, corrected
from hybrid.system.fired import rules_used, without_glue
from hybrid.system.translator import Translator, load
lazy from hybrid.plugins.transfer.system import TransferSystem


@dataclass(frozen=True)
class Row:
    table: str  # the feature's name
    file: str
    line: int
    probabilities: list[float]


@dataclass(frozen=True)
class Choice:
    span: tuple[int, int]  # its first and last source token, from 0
    source: str
    target: str
    origin: str  # a table's name, "xml" or "unknown"
    rows: list[Row]  # one from each phrase table of its path
    rule: str = ""  # in a chart system, whose derivation lists each rule before those in its gaps
    depth: int = 0


@dataclass(frozen=True)
class Rule:
    """One with gaps, or one that moved words before decoding."""

    rule: str
    origin: str
    times: int  # that it fired
    source: str  # the first words that it applied to
    target: str
    frequency: float | None  # in training, if the model knows
    example: str  # from training


@dataclass(frozen=True)
class Contribution:
    values: list[float]
    weights: list[float]
    total: float


@dataclass(frozen=True)
class Candidate:
    text: str
    score: float  # the sum of the contributions
    phrases: list[Choice]  # in target order
    features: dict[str, Contribution]


@dataclass(frozen=True)
class Explanation:
    prepared: str  # the decoder's input
    best: Candidate
    runners_up: list[Candidate]
    rules: list[Rule]  # of the best


def explain(
    model: Name,
    sentence: str,
    *,
    runners_up: int = 4,
    tokenized: bool = False,
    **options: Any,
) -> Explanation:
    """Translate a sentence, and say where each phrase came from. `options` are those of `load`."""
    return explanation(load(model, **options), sentence, runners_up, tokenized)


def explanation(
    translator: Translator | TransferSystem, sentence: str, runners_up: int, tokenized: bool
) -> Explanation:
    if runners_up < 0 or "\n" in sentence:
        raise InputError("give a sentence on one line, and 0 or more runners-up")
    if not isinstance(translator, Translator):
        raise InputError("the model is a transfer system; use `hybrid transfer show`")
    ini = translator.folder.ini
    if not isinstance(translator.decoder, Decoder):
        raise InputError(f"{ini.path}: only Moses can run it, and explain needs its text tables")
    given = Input([sentence], "the sentence")
    with translator.search(given, tokenized, phrases=True) as search:
        decoder, (prepared,), ((best, *_),) = search.decoder, search.prepared.lines, search.lists
        assert isinstance(decoder, Decoder)
        (found,) = translator.lists(decoder, search.prepared, search.passages, runners_up + 1, True)
    weights = decoder.weights
    for name, further in translator.rescorer.weights.items() if translator.rescorer else ():
        weights[name] = corrected(weights.get(name, ()), further)
    words = read_line(decoder.model, search.prepared, 0).words

    def candidate(translation: Translation) -> Candidate:
        (notes,) = search.request.notes
        # Only the best's rules are shown.
        own = notes if translation is best else replace(notes, rules=[])
        (text,) = translator.finish(
            search._replace(request=search.request._replace(notes=[own])), [translation]
        )
        translation = replace(translation, words=tuple(notes.shown(translation.words)))
        choices = [
            _choice(decoder, words, translation, each)
            for each in without_glue(ini, translation.phrases)
        ]
        return Candidate(text, translation.score, choices, _contributions(weights, translation))

    others = [each for each in found if each.words != best.words][:runners_up]
    candidates = list(map(candidate, [best, *others]))
    rules = [
        Rule(times=times, **rule._asdict())
        for rule, times in rules_used(ini, [words], [best], search.request.notes)
    ]
    return Explanation(prepared, candidates[0], candidates[1:], rules)


def _choice(decoder: Decoder, words: list[str], whole: Translation, phrase: Phrase) -> Choice:
    source, target = phrase.source, phrase.target
    rows = [
        Row(
            table,
            str(decoder.model.features.by_name[table].path),
            line,
            [float(f"{math.exp(score):.5g}") for score in scores],
        )
        for table, line, scores, _ in phrase.entries
    ]
    texts = words[source.start : source.stop], whole.words[target.start : target.stop]
    return Choice(
        (source.start, source.stop - 1),
        " ".join(texts[0]),
        " ".join(texts[1]),
        phrase.origin,
        rows,
        phrase.rule,
        phrase.depth,
    )


def _contributions(weights: Weights, translation: Translation) -> dict[str, Contribution]:
    return {
        name: Contribution(
            list(values),
            list(weights[name]),
            sum(map(float.__mul__, values, weights[name], strict=True)),
        )
        for name, values in translation.features.items()
    }
