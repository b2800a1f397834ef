"""Deep trees: a node for each content word, into which its function words are folded."""

from dataclasses import dataclass, field
from typing import NamedTuple

from hybrid.formats.conllu import ROOT

# The roles that written words have in a node.
WORD = "word"
MARKER = "marker"  # an adposition or a subordinator
INFINITIVE = "infinitive"  # the particle that marks one
ARTICLE, NEGATION = "article", "negation"
AUXILIARY, LATER_AUXILIARIES = "auxiliary", "auxiliaries"
CLITIC = "clitic"  # a reflexive or an expletive, or a word that only a translation has
COMMA_BEFORE, COMMA_AFTER = "comma_before", "comma_after"  # around the node's whole subtree
PARTICLE = "particle"  # of a verb; its letters are part of the verb's form
LEAD, TRAIL = "lead", "trail"  # further words of a translation, such as "clic" in "hacer clic"

FUNCTION_ROLES = (INFINITIVE, ARTICLE, NEGATION, AUXILIARY, LATER_AUXILIARIES, CLITIC)
INFLECTED = (ARTICLE, AUXILIARY)  # folded as `lemma|grammatemes`; other roles as they are written
COMMAS = (COMMA_BEFORE, COMMA_AFTER)
TIED = (LEAD, TRAIL, PARTICLE)  # chosen along with the word

JOINT = "\x01"  # starts a marker that joins the parts of a compound; preparation removes it
TITLE, UPPER = "title", "upper"


class Written(NamedTuple):
    form: str  # several words have spaces between them
    position: int  # of its first word in the line


class Surroundings(NamedTuple):
    """A word as the parser met it. Only a source tree's is ever read."""

    tag: str = ""
    second_before: str = ""
    before: str = ""
    after: str = ""
    second_after: str = ""


@dataclass(slots=True)
class Node:
    lemma: str  # empty in a translation that has no word for this node
    relation: str
    head: int = ROOT  # an index into the same tree
    grammatemes: str = ""  # a word class and features, such as n|Number=Plur
    casing: str = ""
    folded: dict[str, str] = field(default_factory=dict)  # by role
    written: dict[str, Written] = field(default_factory=dict)  # by role; empty before generation
    agreement: str = ""  # a noun's gender as tagged, which is no grammateme: it is learned
    surroundings: Surroundings = Surroundings()  # noqa: RUF009
    origin: Node | None = None  # the source node that it translates
    given: str = ""  # a translation that the user or the protection of text has fixed

    @property
    def word_class(self) -> str:
        return self.grammatemes.partition("|")[0]

    @property
    def formeme(self) -> str:
        """How the node hangs on its head, such as `n:op+obl`."""
        marker = self.folded.get(MARKER, "").replace(JOINT, "~").replace(" ", "_")
        return f"{self.word_class}:{marker}{'+' * bool(marker)}{self.relation}"


type Tree = list[Node]  # of a line: it has a root for each sentence


def cased(form: str, casing: str) -> str:
    if casing == TITLE:
        return form[:1].upper() + form[1:]
    return form.upper() if casing == UPPER else form


def uncased(form: str) -> tuple[str, str]:
    """Return a form without its casing, and that casing. One such as "iCloud" stays as it is."""
    lower = form.lower()
    if lower != form:
        for casing in TITLE, UPPER:
            if cased(lower, casing) == form:
                return lower, casing
    return form, ""


def abstracted(tree: Tree) -> Tree:
    """Return the tree without what generation must supply: forms, positions and commas."""
    return [
        Node(
            node.lemma,
            node.relation,
            node.head,
            node.grammatemes,
            node.casing,
            {role: value for role, value in node.folded.items() if role not in COMMAS},
            given=node.given,
        )
        for node in tree
    ]
