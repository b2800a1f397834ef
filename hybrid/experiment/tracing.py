"""What the report shows of how a system came by its translations."""

import html
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from hybrid.core.plugin import Notes
from hybrid.core.sentences import split_words
from hybrid.core.translation import Phrase, Translation
from hybrid.formats.factors import surface_of
from hybrid.formats.markup import words_outside_tags
from hybrid.formats.moses_ini import MosesIni
from hybrid.system.fired import has_gaps, rules_used, without_glue

_MOST_RULES = 100
_ORIGINS = {"unknown": "unknown words, copied", "xml": "markup"}


class Traced(NamedTuple):
    """One line's way through a system."""

    tokens: str
    prepared: str
    notes: Notes
    translation: Translation
    output: str


def trace(ini: MosesIni, done: Sequence[Traced]) -> dict[str, Any]:
    """Return the use of each table and rule, and each line's words, links and derivation."""
    tokens, prepared, all_notes, translations, _ = map(list, zip(*done, strict=True))
    files = {line.name: f"{line.name} ({line.arguments.get('path')})" for line in ini.features()}
    origins = Counter(phrase.origin for each in translations for phrase in each.phrases)
    sources = list(map(html.unescape, surface_of(tokens)))
    targets = [
        " ".join(notes.shown(map(html.unescape, split_words(line))))
        for line, notes in zip(
            surface_of([one.text for one in translations]), all_notes, strict=True
        )
    ]
    given = list(map(words_outside_tags, prepared))

    def drawing(at: int, translation: Translation) -> list[Any] | None:
        if "<" in tokens[at] or not translation.links:
            return None
        order = all_notes[at].order or range(len(given[at]))
        links = " ".join(f"{order[source]}-{target}" for source, target in translation.links)
        if not ini.is_chart:
            return [sources[at], targets[at], links]
        phrases = list(without_glue(ini, translation.phrases))
        return [
            sources[at],
            targets[at],
            links,
            _nested(phrases, given[at], split_words(targets[at])),
        ]

    lines = [drawing(at, each) for at, each in enumerate(translations)]
    rules = [
        [
            html.unescape(text)
            for text in (rule.rule, f"{rule.source} -> {rule.target}", rule.example)
        ]
        + [times, rule.frequency]
        for rule, times in rules_used(ini, given, translations, all_notes)[:_MOST_RULES]
    ]
    usage = {(files | _ORIGINS)[name]: count for name, count in origins.most_common() if name}
    return {"usage": usage, "links": lines, "rules": rules}


def _nested(phrases: Sequence[Phrase], source: list[str], target: list[str]) -> list[Any]:
    """Return a list of words and boxes. A box is a caption, followed by such a list."""
    boxes: list[tuple[list[Any], int]] = [([], len(target))]  # open ones, and where each ends
    done = 0
    for phrase in [*phrases, None]:
        while len(boxes) > 1 + (phrase.depth if phrase else 0):
            box, end = boxes.pop()
            box += target[done:end]
            done = end
        start = phrase.target.start if phrase else len(target)
        boxes[-1][0].extend(target[done:start])
        if phrase:
            words = " ".join(source[phrase.source.start : phrase.source.stop])
            box = [html.unescape(phrase.rule if has_gaps(phrase) else words)]
            boxes[-1][0].append(box)
            boxes.append((box, phrase.target.stop))
            done = start
    return boxes[0][0]
