"""What the report shows of how a system came by its translations."""

import html
from collections import Counter
from collections.abc import Sequence
from typing import Any

from hybrid.core.plugin import Request
from hybrid.core.sentences import split_words
from hybrid.core.translation import Phrase, Translation
from hybrid.formats.factors import surface_of
from hybrid.formats.markup import words_outside_tags
from hybrid.formats.moses_ini import MosesIni
from hybrid.system.fired import has_gaps, rules_used, without_glue

_MOST_RULES = 100
_ORIGINS = {"unknown": "unknown words, copied", "xml": "markup"}


def trace(ini: MosesIni, request: Request, translations: list[Translation]) -> dict[str, Any]:
    """Return the use of each table and rule, and each line's words, links and derivation."""
    files = {line.name: f"{line.name} ({line.arguments.get('path')})" for line in ini.features()}
    origins = Counter(phrase.origin for each in translations for phrase in each.phrases)
    sources = list(map(html.unescape, surface_of(request.tokens)))
    targets = [
        " ".join(notes.shown(map(html.unescape, split_words(line))))
        for line, notes in zip(
            surface_of([one.text for one in translations]), request.notes, strict=True
        )
    ]
    given = list(map(words_outside_tags, request.prepared))

    def drawing(at: int, translation: Translation) -> list[Any] | None:
        if "<" in request.tokens[at] or not translation.links:
            return None
        order = request.notes[at].order or range(len(given[at]))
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
        for rule, times in rules_used(ini, given, translations, request.notes)[:_MOST_RULES]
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
