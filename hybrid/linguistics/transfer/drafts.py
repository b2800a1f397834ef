"""What generation starts from: a deep tree, with the alternatives that transfer left open."""

from collections.abc import Sequence
from typing import NamedTuple

from hybrid.linguistics.transfer.chooser import Ranked
from hybrid.linguistics.transfer.forest import Forest
from hybrid.linguistics.transfer.tree import LEAD, TRAIL, Node, Tree


class Weights(NamedTuple):
    """Of each model's natural logarithm in the search. They were chosen on dev sets."""

    lemma: float = 1.0
    dropping: float = 1.5  # the price of giving a node no word
    marker: float = 1.0
    tree_lemma: float = 0.05
    tree_marker: float = 0.3
    form: float = 0.8
    casing: float = 1.0
    function: float = 1.0
    comma: float = 0.5
    order: float = 0.8
    language_model: float = 0.3
    word: float = 1.4  # for each one, against the language model's liking for few


class Reading(NamedTuple):
    """One lexeme that a node may have."""

    lexeme: str
    score: float
    grammatemes: Ranked
    casings: Ranked
    is_verbatim: bool = False
    is_term: bool = False  # so that its words stay together


class Draft(NamedTuple):
    forest: Forest  # with the best of everything
    readings: list[list[Reading]]  # by node
    folded: list[dict[str, Ranked]]  # by node and role, with weighted scores

    @classmethod
    def certain(cls, trees: Sequence[Tree]) -> Draft:
        forest = Forest(trees)
        return cls(
            forest,
            [[_only_reading(node)] for node in forest.nodes],
            [
                {
                    role: [(value, 0)]
                    for role, value in node.folded.items()
                    if role not in (LEAD, TRAIL)
                }
                for node in forest.nodes
            ],
        )


def _only_reading(node: Node) -> Reading:
    described: tuple[Ranked, Ranked] = [(node.grammatemes, 0)], [(node.casing, 0)]
    return Reading(node.given or lexeme_of(node), 0, *described, bool(node.given), is_term=True)


def lexeme(lemma: str, lead: str, trail: str) -> str:
    """Return a lemma with the words that go before and after it, as one string."""
    return f"{lemma}\t{lead}\t{trail}" if lead or trail else lemma


def lexeme_of(node: Node) -> str:
    return lexeme(node.lemma, node.folded.get(LEAD, ""), node.folded.get(TRAIL, ""))


def parts_of(lexeme: str) -> list[str]:
    return lexeme.split("\t") if "\t" in lexeme else [lexeme, "", ""]


def phrase_as_lexeme(words: Sequence[str], head_first: bool) -> str:
    if head_first:
        return lexeme(words[0], "", " ".join(words[1:]))
    return lexeme(words[-1], " ".join(words[:-1]), "")


def set_lexeme(node: Node, lexeme: str) -> None:
    node.lemma, lead, trail = parts_of(lexeme)
    node.folded |= {role: words for role, words in ((LEAD, lead), (TRAIL, trail)) if words}
