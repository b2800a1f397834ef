"""From the TIGER trees of spaCy's German models to Universal Dependencies."""

from hybrid.formats.conllu import ROOT, Word
from hybrid.linguistics.analysis.rewiring import NOMINALS, Tree

_RENAMED = {
    "ac": "case",
    "adc": "flat",
    "ag": "nmod",
    "ams": "obl",
    "app": "appos",
    "avc": "advmod",
    "cm": "case",
    "cp": "mark",
    "cvc": "obl",
    "da": "iobj",
    "dm": "discourse",
    "ep": "expl",
    "ju": "cc",
    "ng": "advmod",
    "nmc": "compound",
    "oa": "obj",
    "og": "obj",
    "par": "parataxis",
    "pd": "xcomp",
    "ph": "expl",
    "pm": "mark",
    "pnc": "flat",
    "rc": "acl:relcl",
    "re": "ccomp",
    "rs": "ccomp",
    "svp": "compound:prt",
    "uc": "flat",
    "vo": "vocative",
}
_MODIFIERS = frozenset(["mo", "mnr", "op", "pg", "sbp", "cc"])
_IN_NOUN_PHRASE = {"DET": "det", "PRON": "det", "ADJ": "amod", "ADV": "amod", "NUM": "nummod"}
_VERBS = ("VERB", "AUX")


def to_ud(words: list[Word]) -> list[Word]:
    tree = Tree(words)
    for at, label in enumerate(tree.labels):
        tree.labels[at] = "mo" if label == "cc" else label  # in TIGER, a comparison
    for at in tree.top_down():
        _demote_conjunction(tree, at)
    for at in reversed(tree.top_down()):
        if tree.tags[at] == "ADP":
            _demote_preposition(tree, at)
        elif words[at].xpos[:2] in ("VA", "VM"):
            _demote_auxiliary(tree, at)
    for at in tree.top_down():
        tree.head_first(at, "pnc")
    tree.flatten_conjuncts()
    return tree.finished([_label(tree, at) for at in range(len(words))])


def _demote_conjunction(tree: Tree, at: int) -> None:
    if tree.labels[at] == "cj":
        tree.labels[at] = "conj"
    elif tree.labels[at] == "cd":
        tree.labels[at] = "cc"
        for child in tree.children(at):
            tree.attach(child, tree.heads[at])


def _demote_preposition(tree: Tree, at: int) -> None:
    inside = tree.children(at, ["nk"])
    nouns = [child for child in inside if tree.tags[child] in ("NOUN", "PROPN")]
    for complement in (nouns or inside[::-1])[:1]:
        tree.promote(complement, "case")


def _demote_auxiliary(tree: Tree, at: int) -> None:
    lemma = tree.words[at].lemma
    verbs = [v for v in tree.children(at, ["oc"]) if not _is_finite(tree, v)]
    for verb in verbs[:1]:
        is_passive = lemma == "werden" and tree.words[verb].xpos.endswith("PP")
        tree.promote(verb, "aux:pass" if is_passive else "aux")
    if not verbs and lemma == "sein":
        for predicate in tree.children(at, ["pd"])[:1]:
            tree.promote(predicate, "cop")


def _is_finite(tree: Tree, at: int) -> bool:
    """Whether the word heads a clause that has its own subject."""
    return bool(tree.children(at, ["sb"])) or tree.words[at].xpos.endswith("FIN")


def _label(tree: Tree, at: int) -> str:
    label, tag, head = tree.labels[at], tree.tags[at], tree.heads[at]
    modifies_noun = head != ROOT and tree.tags[head] in NOMINALS
    if label in _MODIFIERS:
        if tag in _VERBS:
            return "acl" if modifies_noun else "advcl"
        if tag in NOMINALS or tree.children(at, ["case"]):
            return "nmod" if modifies_noun and label != "mo" else "obl"
        return "advmod"
    if label == "nk":
        return _IN_NOUN_PHRASE.get(tag, "appos")
    if label == "sb":
        subject = "csubj" if tag in _VERBS else "nsubj"
        return subject + ":pass" * bool(tree.children(head, ["aux:pass"]))
    if label == "oc":
        return "acl" if modifies_noun else "ccomp" if _is_finite(tree, at) else "xcomp"
    return _RENAMED.get(label, label)
