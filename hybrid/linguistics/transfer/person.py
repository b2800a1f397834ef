"""The one grammateme that is carried by rule: documentation has too little "I" to learn it from."""

from hybrid.linguistics.transfer.chooser import Ranked
from hybrid.linguistics.transfer.drafts import Draft
from hybrid.linguistics.transfer.forest import Forest
from hybrid.linguistics.transfer.tree import AUXILIARY, Node

_PERSONAL = ("Number=", "Person=")


def speaking_subjects(source: Forest) -> list[int]:
    return [
        at
        for at, node in enumerate(source.nodes)
        if node.relation.startswith("nsubj")
        and node.word_class == "pron"
        and "Person=1" in node.grammatemes
    ]


def carry_person(subject: Node, draft: Draft, verb: int) -> None:
    """Give the finite forms of a verb the person and number of a subject that is not written."""
    own = [each for each in subject.grammatemes.split("|") if each.startswith(_PERSONAL)]

    def personal(ranked: Ranked, heading: int) -> Ranked:
        """`heading` counts the fields before the features."""
        changed = []
        for value, score in ranked:
            fields = value.split("|")
            if "VerbForm=Fin" in fields:
                kept = (each for each in fields[heading:] if not each.startswith(_PERSONAL))
                value = "|".join([*fields[:heading], *sorted([*kept, *own])])
            changed.append((value, score))
        return changed

    draft.readings[verb] = [
        each._replace(grammatemes=personal(each.grammatemes, 1)) for each in draft.readings[verb]
    ]
    if AUXILIARY in draft.folded[verb]:
        draft.folded[verb][AUXILIARY] = personal(draft.folded[verb][AUXILIARY], 2)
