"""Anchoring the source's predications in the translation, through an enriched alignment."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import NamedTuple

from hybrid.formats.mrs import Predication
from hybrid.linguistics.postediting.lexicon import Analysis, Lexicon


@dataclass(eq=False)
class Token:
    """A word of the translation."""

    form: str
    sources: set[int] = field(default_factory=set)  # the source words that it is linked to
    parts: Sequence[str] = ()  # of speech, that its predication allows; empty for any
    is_unknown: bool = False  # whether the decoder copied it for want of a translation
    is_fixed: bool = False  # whether it stands for a placeholder or an address, and must stay
    links: list[int] = field(default_factory=list)  # the decoder's own, by its input words

    def analyses(self, lexicon: Lexicon) -> list[Analysis]:
        found = lexicon.analyses(self.form.lower())
        return [each for each in found if not self.parts or not each.tags.isdisjoint(self.parts)]


class PhraseLink(NamedTuple):
    source: Sequence[int]  # positions of words
    target: Sequence[int]


def anchors_of(
    predications: Iterable[Predication],
    tokens: Sequence[Token],
    phrases: Iterable[PhraseLink],
    parts: Mapping[str, list[str]],
    lexicon: Lexicon,
) -> dict[Predication, Token]:
    """Return the one word that stands for each predication, where the tags leave one.

    Its candidates are the words linked to it, or else the unlinked words of its phrase. `parts`
    has the parts of speech that may translate each kind of predicate.
    """
    linked: dict[int, list[Token]] = {}
    for token in tokens:
        for source in token.sources:
            linked.setdefault(source, []).append(token)
    free = {
        source: [tokens[at] for at in phrase.target if not tokens[at].sources]
        for phrase in phrases
        for source in phrase.source
    }
    anchors, taken = {}, set()
    for each in (each for each in predications if each.anchor):
        allowed = next(
            (own for glob, own in parts.items() if fnmatchcase(each.predicate, glob)), []
        )
        source = each.anchor[0]
        candidates = linked.get(source) or free.get(source, [])
        ranked = [
            (_fitness(token, allowed, lexicon), len(token.form), -at)
            for at, token in enumerate(candidates)
        ]
        if ranked and (best := max(ranked))[0] > (source not in linked):
            token = anchors[each] = candidates[-best[2]]
            token.sources.add(source)
            if token not in taken:
                token.parts = allowed
                taken.add(token)
    return anchors


def _fitness(token: Token, allowed: Sequence[str], lexicon: Lexicon) -> int:
    """Return 2 if the lexicon has the word with such a tag, 0 if only without, and else 1."""
    analyses = lexicon.analyses(token.form.lower())
    if not allowed:
        return 1
    if not analyses:
        return int(token.form[0].isalnum())
    return 2 * any(not each.tags.isdisjoint(allowed) for each in analyses)
