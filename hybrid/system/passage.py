"""One line of ordinary text on its way through the decoder.

Plugins see the whole line. The decoder gets its sentences one by one, without inline tags, and with
a name that no table knows for each placeholder or address.
"""

import html
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from hybrid.core.translation import Translation
from hybrid.engine.prepare.detokenizer import Detokenizer
from hybrid.engine.prepare.hiding import Hiding
from hybrid.engine.prepare.inline_tags import Element, Placer, elements_of
from hybrid.engine.prepare.tokenizer import normalize
from hybrid.formats.factors import escape
from hybrid.formats.markup import has_constituents, rewritten, words_outside_tags
from hybrid.formats.placeholders import (
    ADDRESS,
    ENTITY,
    PLACEHOLDER,
    TAG,
    UNNUMBERED,
    Span,
    TokenizedLine,
    any_of,
    merged,
)
from hybrid.formats.sentence_breaks import cuts_of
from hybrid.plugins.annotation import typed_words
from hybrid.system.joining import joined

_SPECIAL = any_of(TAG, ADDRESS, ENTITY, PLACEHOLDER)
_MAY_BE_SPECIAL = re.compile(r"[<&%{$@/\\]|www\.")


def _special_spans(line: str, typed: list[str]) -> tuple[list[Span], list[Element]]:
    """Return the spans in order, and the pairs of tags among them."""
    found = TokenizedLine(line, typed).matches(_SPECIAL)
    elements = elements_of(line, [each for each in found if TAG.fullmatch(line, *each[1:])])
    paired = {tag for element in elements for tag in element.tags()}
    others = merged([each for each in found if each not in paired])
    return sorted([*paired, *others], key=lambda span: span.start), elements


def truecased(line: str, tokens: str, truecase: Callable[[str], str]) -> str:
    """A sentence that starts inside a tag starts all the same."""
    elements = _special_spans(normalize(line), typed_words(tokens))[1] if "</" in line else ()
    if not elements:
        return truecase(tokens)
    skipped = {at for element in elements for tag in element.tags() for at in tag.tokens}
    words = tokens.split()
    cased = iter(truecase(" ".join(w for at, w in enumerate(words) if at not in skipped)).split())
    return " ".join(word if at in skipped else next(cased) for at, word in enumerate(words))


class Passage:
    """Prepared text goes to the decoder as it is."""

    def __init__(self, prepared: str) -> None:
        self.pieces = [prepared]
        self.hidden: dict[str, str] = {}

    def joined(self, lists: Sequence[list[Translation]], size: int) -> list[Translation]:
        """Return the line's best translations, given those of its pieces."""
        return lists[0]

    def finished(self, translation: Translation, detokenizer: Callable[[], Detokenizer]) -> str:
        return translation.text


class RawPassage(Passage):
    def __init__(self, line: str, tokens: str, prepared: str, order: Sequence[int]) -> None:
        """`order` has the place of each of the decoder's words, if any were moved or split."""
        self._line, self._tokens = line, tokens
        self._hiding: Hiding | None = None
        self._elements: list[Element] = []
        self.hidden = {}
        words = words_outside_tags(prepared)
        self._order = order or range(len(words))
        replacements = self._hide(words, prepared) if _MAY_BE_SPECIAL.search(line) else {}
        cuts = [] if has_constituents(prepared) else self._cuts(words, replacements)
        self.pieces, self._positions = [prepared], [list(range(len(words)))]
        if cuts or replacements:
            self.pieces, self._positions = rewritten(prepared, replacements, cuts)

    def _hide(self, words: list[str], prepared: str) -> dict[int, str]:
        """Return what replaces some of the decoder's words."""
        line, typed = normalize(self._line), typed_words(self._tokens)
        spans, elements = _special_spans(line, typed)
        if not spans or len(typed) != len(set(self._order)):  # a plugin has changed the tokens
            return {}
        tags = {tag for element in elements for tag in element.tags()}
        self._elements, self._hiding = elements, Hiding(line, typed, spans, tags)
        # Labels of a tree count the words, so there none may go.
        self._filler = self._hiding.hide("") if has_constituents(prepared) else ""
        names = {at: self._filler for span in spans for at in span.tokens}
        names |= {span.tokens.start: name for span, name in self._hiding.names.items()}
        self.hidden, self._normalized = self._hiding.texts, line
        starts = {token: at for at, token in reversed(list(enumerate(self._order)))}
        return {
            at: names[token] * (starts[token] == at)
            and "|".join([names[token]] * len(words[at].split("|")))
            for at, token in enumerate(self._order)
            if token in names
        }

    def _cuts(self, words: list[str], replacements: dict[int, str]) -> list[int]:
        """Unnumbered placeholders go into different pieces, so that they stay in order."""
        kept = [at for at in range(len(words)) if replacements.get(at, True)]
        forms = [html.unescape(replacements.get(at, words[at]).partition("|")[0]) for at in kept]
        unnumbered = {name for name, text in self.hidden.items() if UNNUMBERED.search(text)}
        ordered = [at for at, form in enumerate(forms) if form in unnumbered]
        cuts = {*cuts_of(forms), *(at + 1 for at in ordered[:-1])}
        return [kept[at] for at in sorted(cuts)]

    def joined(self, lists: Sequence[list[Translation]], size: int) -> list[Translation]:
        if len(lists) == 1 and not self._hiding:
            return lists[0]
        found = joined(lists, self._positions, size)
        if not self._hiding:
            return found
        return [replace(each, words=tuple(self._hiding.completed(each.words))) for each in found]

    def finished(self, translation: Translation, detokenizer: Callable[[], Detokenizer]) -> str:
        hiding = self._hiding
        if not hiding:
            return detokenizer().detokenize(translation.text, self._line, self._tokens)
        words = ["" if word == self._filler else word for word in translation.words]
        text = detokenizer().detokenize(
            " ".join(words), hiding.line, escape(" ".join(hiding.tokens))
        )
        if self._elements:
            parts, last = [], 0
            for offset, tag in self._tags(translation, _bounds(text, words)):
                parts += [text[last : (last := max(last, offset))], hiding.hide(tag)]
            text = "".join([*parts, text[last:]])
        if (self._elements or ENTITY.search(self._line)) and not re.search("[<&]", hiding.line):
            text = text.replace("&", "&amp;").replace("<", "&lt;")  # the line is XML
        return hiding.restored(text)

    def _tags(
        self, translation: Translation, bounds: list[tuple[int, int]]
    ) -> Iterator[tuple[int, str]]:
        """Yield each paired tag with its offset in the text, whose words have these `bounds`."""
        targets = defaultdict(list)
        for phrase in translation.phrases:
            is_bare = not (phrase.links or phrase.rule)  # its table has no word links
            every = ((source, target) for source in phrase.source for target in phrase.target)
            for source, target in every if is_bare else phrase.links:
                targets[self._order[source]].append(target)
        tags = {at for element in self._elements for tag in element.tags() for at in tag.tokens}
        words = [at for at in range(len(set(self._order))) if at not in tags]
        placer = Placer({at: own for at, own in targets.items() if at not in tags}, words)
        for at, tag, opens in placer.places(self._elements, range(len(bounds)), len(words)):
            offset = bounds[at][0] if opens else bounds[at - 1][1] if at else 0
            yield offset, self._normalized[tag.start : tag.end]


def _bounds(text: str, words: Sequence[str]) -> list[tuple[int, int]]:
    """Detokenising has changed only spaces and capitals, and added opening marks."""
    folded, found, end = "".join(letter.lower()[0] for letter in text), [], 0
    for word in ("".join(letter.lower()[0] for letter in html.unescape(each)) for each in words):
        start = folded.find(word, end, end + len(word) + 4)
        found.append((end, end) if start < 0 else (start, end := start + len(word)))
    return found
