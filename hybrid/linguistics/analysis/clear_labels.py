"""From the ClearNLP trees of spaCy's English models to Universal Dependencies."""

from hybrid.formats.conllu import ROOT, Word
from hybrid.linguistics.analysis.rewiring import NOMINALS, Tree

_RENAMED = {
    "acomp": "xcomp",
    "agent": "obl",
    "attr": "xcomp",
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dative": "iobj",
    "dobj": "obj",
    "intj": "discourse",
    "meta": "dep",
    "neg": "advmod",
    "npadvmod": "obl:unmarked",
    "nsubjpass": "nsubj:pass",
    "oprd": "xcomp",
    "pcomp": "advcl",
    "pobj": "obl",
    "poss": "nmod:poss",
    "preconj": "cc:preconj",
    "predet": "det:predet",
    "prt": "compound:prt",
    "quantmod": "advmod",
    "relcl": "acl:relcl",
}


def to_ud(words: list[Word]) -> list[Word]:
    tree = Tree(words)
    for at in reversed(tree.top_down()):
        _demote_preposition(tree, at)
    for at in tree.top_down():
        if words[at].lemma == "be":
            _demote_copula(tree, at)
        _flatten_name(tree, at)
    tree.flatten_conjuncts()
    return tree.finished([_label(tree, at) for at in range(len(words))])


def _demote_preposition(tree: Tree, at: int) -> None:
    for complement in tree.children(at, ("pobj", "pcomp"))[:1]:
        is_clause = tree.labels[complement] == "pcomp" and tree.tags[complement] not in NOMINALS
        if tree.labels[at] in ("prep", "dative", "agent"):
            tree.labels[at] = "prep-clause" if is_clause else "prep"
        tree.promote(complement, "mark" if is_clause else "case")


def _demote_copula(tree: Tree, at: int) -> None:
    if tree.children(at, ["expl"]):  # in "there is", the verb stays the head
        for subject in tree.children(at, ["attr"]):
            tree.labels[subject] = "nsubj"
        return
    phrases = [child for child in tree.children(at, ["prep"]) if child > at]
    for predicate in (tree.children(at, ("attr", "acomp")) or phrases)[:1]:
        for phrase in phrases:
            tree.labels[phrase] = "obl"  # it modifies the clause, even if its new head is a noun
        tree.promote(predicate, "cop")


def _flatten_name(tree: Tree, at: int) -> None:
    if tree.words[at].entity == "I-PERSON":
        for part in tree.children(at, ["compound"]):
            for inner in [*tree.children(part, ["compound"]), part]:
                tree.attach(inner, at, "flat")
        tree.head_first(at, "flat")


def _label(tree: Tree, at: int) -> str:
    label, head = tree.labels[at], tree.heads[at]
    modifies_noun = head != ROOT and tree.tags[head] in NOMINALS
    if label == "prep":
        return "nmod" if modifies_noun else "obl"
    if label == "prep-clause":
        return "acl" if modifies_noun else "advcl"
    if label == "aux" and tree.words[at].xpos == "TO":
        return "mark"
    if label == "nmod":
        return "compound"
    return _RENAMED.get(label, label)
