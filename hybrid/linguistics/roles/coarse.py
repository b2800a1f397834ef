"""Coarse roles from dependencies, for a language that has no trained labeller."""

from functools import cache
from pathlib import Path

from hybrid.formats.toml_file import read_toml
from hybrid.formats.trees.model import Predicate, Role, Tree

_RULES = read_toml(Path(__file__).with_name("coarse.toml"))
_ROLES = {relation: role for role, relations in _RULES["roles"].items() for relation in relations}


@cache
def _role_of(relation: str) -> str | None:
    return _ROLES.get(relation) or _ROLES.get(relation.partition(":")[0].partition("_")[0])


def label(tree: Tree, given_predicates: bool = False) -> Tree:
    """The predicates are the main verbs, unless they are given."""
    words = tree.words
    dependents: list[list[int]] = [[] for _ in range(len(words) + 1)]
    for at, word in enumerate(words):
        dependents[word.head].append(at)

    def is_main_verb(at: int) -> bool:
        verbal = (words[each].relation for each in dependents[at] if words[each].upos == "VERB")
        is_helper = words[at].relation.startswith(("aux", "cop"))
        return (
            words[at].upos == "VERB"
            and not is_helper
            and not set(verbal) & {*_RULES["auxiliary_complements"]}
        )

    def subjects(at: int) -> list[int]:
        return [
            each
            for each in dependents[at]
            if words[each].relation.partition(":")[0] in _RULES["subjects"]
        ]

    def roles(verb: int) -> list[Role]:
        holder = verb
        while (
            not subjects(holder)
            and words[holder].relation in _RULES["shares_subject"]
            and words[holder].head >= 0
        ):
            holder = words[holder].head
        heads = sorted({*dependents[verb], *subjects(holder)})
        return [Role(role, at) for at in heads if (role := _role_of(words[at].relation))]

    found = [Predicate(at, f"{words[at].base}.01") for at in range(len(words)) if is_main_verb(at)]
    predicates = tree.predicates or () if given_predicates else found
    return tree._replace(predicates=[each._replace(roles=roles(each.word)) for each in predicates])
