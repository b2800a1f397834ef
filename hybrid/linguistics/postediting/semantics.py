"""From a deep tree to RMRS-style predications. Only quantifiers take scope."""

from collections.abc import Sequence
from itertools import count

from hybrid.formats.conllu import ROOT, Word, top_down
from hybrid.formats.mrs import Predication, Structure, word_predicate
from hybrid.formats.sentence_breaks import SENTENCE_END, sentence_spans
from hybrid.linguistics.transfer.tree import (
    ARTICLE,
    AUXILIARY,
    INFINITIVE,
    MARKER,
    NEGATION,
    WORD,
    Node,
    Tree,
)

_PARTS = {"n": "n", "v": "v", "adj": "a", "adv": "r", "det": "d"}
_ARGUMENTS = {"nsubj": "ARG1", "csubj": "ARG1", "nsubj:pass": "ARG2", "obj": "ARG2", "iobj": "ARG3"}
_ARGUMENTS |= {"xcomp": "ARG3", "ccomp": "ARG2"}
_MODIFIERS = ("amod", "advmod", "nummod", "det", "cc")
_LINKS = {"nmod:poss": "poss", "compound": "compound", "conj": "conj", "acl:relcl": "relative"}
_VALUES = {
    "Number=Sing": ("NUM", "sg"),
    "Number=Plur": ("NUM", "pl"),
    "Tense=Pres": ("TENSE", "pres"),
    "Tense=Past": ("TENSE", "past"),
    "Definite=Def": ("DEF", "+"),
    **{f"Person={n}": ("PERS", n) for n in "123"},
    **{f"VerbForm={form}": ("VFORM", form.lower()) for form in ("Fin", "Inf", "Part", "Ger")},
}


def structures_of(tree: Tree, words: Sequence[Word]) -> list[Structure]:
    """Return one for each sentence. Anchors are positions in `words`."""
    builder = _Builder(tree, words)
    order = top_down(node.head for node in tree)
    sentence_of = [at for at, span in enumerate(builder.sentences) for _ in span]
    by_sentence: list[list[int]] = [[] for _ in builder.sentences]
    for at in order:
        by_sentence[sentence_of[tree[at].written[WORD].position]].append(at)
    return [
        builder.structure(nodes, words[span[-1]].form)
        for nodes, span in zip(by_sentence, builder.sentences, strict=True)
        if nodes
    ]


class _Builder:
    def __init__(self, tree: Tree, words: Sequence[Word]) -> None:
        self._tree, self._words, self._numbers = tree, words, count()
        self.sentences = sentence_spans([word.form for word in words])
        self._starts = {span.start for span in self.sentences}
        self._with_subjects = {
            n.head for n in tree if n.relation.partition(":")[0].endswith("subj")
        }
        self._made: dict[int, Predication] = {}
        self._found: list[Predication] = []

    def _new(self, kind: str) -> str:
        return f"{kind}{next(self._numbers)}"

    def structure(self, nodes: list[int], last_word: str) -> Structure:
        """`nodes` are a sentence's, each after its head."""
        self._found = []
        for at in nodes:
            node = self._tree[at]
            if node.head == ROOT or node.word_class != "p":
                self._add(at, last_word)
            else:
                self._made[at] = self._made[node.head]
        root, top = self._made[nodes[0]], self._new("h")
        constraints = [(top, root.label)]
        for at in nodes:
            own = self._made[at]
            if own.variable[0] == "x" and own.anchor[0] == self._tree[at].written[WORD].position:
                constraints.append((self._quantify(self._tree[at], own), own.label))
        return Structure(top, root.variable, self._found, constraints)

    def _add(self, at: int, last_word: str) -> None:
        node = self._tree[at]
        is_other = node.word_class == "x" and node.relation not in _MODIFIERS
        is_nominal = node.word_class in ("n", "pron") or is_other or bool(node.given)
        is_nominal |= node.word_class == "num" and node.relation != "nummod"
        head = self._made.get(node.head)
        label = head.label if head and not is_nominal else self._new("h")
        predicate, constant = self._predicate(node)
        variable = self._new("x" if is_nominal else "e")
        own = Predication(
            predicate, [node.written[WORD].position], label, variable, constant=constant
        )
        own.properties = dict(
            _VALUES[each] for each in node.grammatemes.split("|") if each in _VALUES
        )
        if node.folded.get(ARTICLE):
            own.properties["DEF"] = "+" if node.folded[ARTICLE].startswith("def") else "-"
        if node.word_class == "v":
            own.properties["SF"] = self._force(at, head, last_word)
        self._made[at] = own
        self._found.append(own)
        if head:
            self._link(node, own, head)
        for role, predicate in (NEGATION, "neg"), (INFINITIVE, "infinitive"), (AUXILIARY, ""):
            if role in node.folded:
                name = (
                    predicate or word_predicate(node.folded[role].partition("|")[0], "v") + "_aux"
                )
                self._relate(name, _anchor(node, role), own)

    def _predicate(self, node: Node) -> tuple[str, str]:
        form, position = node.written[WORD]
        if node.given:
            return "literal", node.given
        if node.word_class == "pron":
            return "pron", form
        if node.word_class == "num":
            return "card", form
        has_capital = form != form.lower() or (node.casing and position not in self._starts)
        if has_capital and node.word_class in ("n", "x"):
            return "named", self._words[position].form
        return word_predicate(node.lemma, _PARTS.get(node.word_class, "u")), ""

    def _force(self, at: int, head: Predication | None, last_word: str) -> str:
        """A bare verb is a command in a sentence, but names an action in a heading."""
        node = self._tree[at]
        if last_word == "?":
            return "ques"
        features = node.grammatemes.split("|")
        is_bare = "VerbForm=Inf" in features and not (
            at in self._with_subjects or {MARKER, INFINITIVE} & node.folded.keys()
        )
        is_modal = AUXILIARY in node.folded and NEGATION not in node.folded
        is_main = not head or (
            node.relation in ("conj", "dep", "parataxis", "ccomp")
            and head.properties.get("SF") != "prop"
        )
        is_command = is_bare and is_main and not is_modal and last_word in SENTENCE_END
        return "comm" if is_command or "Mood=Imp" in features else "prop"

    def _link(self, node: Node, own: Predication, head: Predication) -> None:
        role = _ARGUMENTS.get(node.relation) or _ARGUMENTS.get(node.relation.partition(":")[0])
        if MARKER in node.folded and node.relation != "nmod:poss":
            part = "p" if own.variable[0] == "x" else "x"
            self._relate(
                word_predicate(node.folded[MARKER], part), _anchor(node, MARKER), head, own
            )
        elif role and role not in head.arguments:
            head.arguments[role] = own.variable
        elif node.relation in _MODIFIERS and own.variable[0] == "e":
            own.arguments["ARG1"] = head.variable
        else:
            is_possessive = "Poss=Yes" in self._words[own.anchor[0]].features
            name = "poss" if is_possessive else _LINKS.get(node.relation)
            self._relate(name or node.relation.partition(":")[0] or "dep", [], head, own)

    def _relate(self, predicate: str, anchor: Sequence[int], *related: Predication) -> None:
        arguments = {f"ARG{at}": each.variable for at, each in enumerate(related, 1)}
        self._found.append(
            Predication(predicate, anchor, related[0].label, self._new("e"), {}, arguments)
        )

    def _quantify(self, node: Node, own: Predication) -> str:
        """Return the hole of the quantifier's restriction."""
        name = {"+": "def_q", "-": "indef_q"}.get(own.properties.get("DEF", ""), "udef_q")
        holes = {"RSTR": self._new("h"), "BODY": self._new("h")}
        self._found.append(
            Predication(name, _anchor(node, ARTICLE), self._new("h"), own.variable, {}, holes)
        )
        return holes["RSTR"]


def _anchor(node: Node, role: str) -> Sequence[int]:
    if role not in node.written:
        return []
    form, position = node.written[role]
    return range(position, position + form.count(" ") + 1)
