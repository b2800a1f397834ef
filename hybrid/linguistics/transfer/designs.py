"""What each choice of transfer looks at. Plain names are columns of the source node."""

from hybrid.linguistics.transfer.chooser import Design
from hybrid.linguistics.transfer.tree import (
    ARTICLE,
    AUXILIARY,
    CLITIC,
    INFINITIVE,
    LATER_AUXILIARIES,
    MARKER,
    NEGATION,
)

LEXEME, GRAMMATEMES, CASING = "lexeme", "grammatemes", "casing"

_CONTEXT = [
    *("tag", "relation", "marker", "article", "casing", "auxiliary", "form"),
    *("head.lemma", "head.tag relation", "before", "after", "second_before", "second_after"),
    *("previous.lemma", "next.lemma", "object.lemma", "subject.lemma", "modifier.lemma"),
    *("first.link", "last.link", "last.lemma"),
]
_PLACE = [
    "relation tag",
    "relation head.tag",
    "lemma",
    "lemma relation",
    "head.lemma relation",
    "before",
    "after",
    "before second_before",
    "tag previous.tag next.tag",
    "casing relation head.casing",
    "marker infinitive relation",
    "auxiliary auxiliaries tag",
    "article tag relation",
]
_CLAUSE = [
    "subject.lemma tag auxiliary",
    "subject.tag tag relation",
    "head.auxiliary head.subject.tag head.tag relation",
    "head.marker head.infinitive head.relation relation tag",
    "first.link last.link tag",
    "object.tag negation tag",
]
_TRANSLATED = [
    "target.lemma",
    "target.lemma relation",
    "target.head.lemma relation",
    "target.marker",
]


def _function(role: str, keys: list[str]) -> Design:
    with_own = [f"{role} {each}" for each in ("lemma", "head.lemma", "tag", "relation", "before")]
    target = [f"{role} target.grammatemes", f"{role} target.marker target.lemma"]
    return Design(keys, [role, *with_own, *_PLACE, *_CLAUSE, *_TRANSLATED, *target], width=6)


DESIGNS = {
    LEXEME: Design(
        ["form", "lemma word_class", "lemma"],
        [
            "lemma",
            *(f"lemma {each}" for each in _CONTEXT),
            "lemma before after",
            *(
                "relation tag",
                "casing tag",
                "casing previous.casing next.casing",
                "before",
                "after",
            ),
            *("head.lemma relation", "shape relation head.casing"),
        ],
        width=10,
    ),
    MARKER: Design(
        ["marker infinitive relation", "marker word_class", "marker head.lemma"],
        [
            *(f"marker {each}" for each in [*_CONTEXT, "lemma", "lemma head.lemma"]),
            *("marker infinitive head.lemma relation", "marker relation side"),
            *("marker relation modifier.relation head.modifier.lemma", "marker relation size"),
            *_PLACE,
        ],
    ),
    GRAMMATEMES: Design(
        ["tag relation", "word.lemma", "word.lemma tag"],
        [
            *("form", "word.lemma", "word.lemma tag", "word.suffix tag", "word.is_copy tag"),
            *("grammatemes", "target.marker tag", "target.subject.lemma tag auxiliary"),
            *("determiner.lemma tag", "head.Number relation"),
            *_PLACE,
            *_CLAUSE,
        ],
        width=5,
    ),
    CASING: Design(
        ["casing word.is_copy"],
        [
            *("word.lemma", "casing word.lemma", "casing word.is_copy opens", "casing tag opens"),
            *("casing before", "casing after", "casing relation side head.casing"),
            "casing previous.casing next.casing opens",
            "casing relation modifier.casing first.casing",
            "casing relation head.relation head.head.casing word.is_copy",
            *("casing head.lemma", "casing lemma opens", "casing target.marker relation"),
            "casing target.modifier.marker modifier.casing",
        ],
    ),
    ARTICLE: _function(ARTICLE, ["article relation", "article word_class"]),
    INFINITIVE: _function(INFINITIVE, ["infinitive marker word_class"]),
    NEGATION: _function(NEGATION, ["negation word_class"]),
    AUXILIARY: _function(AUXILIARY, ["auxiliary auxiliaries tag", "auxiliary"]),
    LATER_AUXILIARIES: _function(LATER_AUXILIARIES, ["auxiliary auxiliaries tag"]),
    CLITIC: _function(CLITIC, ["clitic auxiliary tag", "lemma"]),
}
