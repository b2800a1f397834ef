"""From a dependency parse to a deep tree (Oele, 2018, 3.2.1). Labels are those of UD."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise

from hybrid.formats.conllu import ROOT, Word, top_down
from hybrid.linguistics.transfer.language import Language
from hybrid.linguistics.transfer.tree import (
    ARTICLE,
    AUXILIARY,
    CLITIC,
    COMMA_AFTER,
    COMMA_BEFORE,
    INFINITIVE,
    JOINT,
    LATER_AUXILIARIES,
    MARKER,
    NEGATION,
    PARTICLE,
    WORD,
    Node,
    Surroundings,
    Tree,
    Written,
    uncased,
)

MOST_CHILDREN = 20  # of a node; further ones hang on each other
_CLASSES = {"NOUN": "n", "PROPN": "n", "VERB": "v", "AUX": "v", "ADJ": "adj", "ADV": "adv"}
_CLASSES |= {"PRON": "pron", "DET": "det", "NUM": "num", "PUNCT": "p"}
_MARKING = frozenset(["ADP", "SCONJ", "PART"])
_MEANINGFUL = frozenset(["Aspect", "Case", "Definite", "Degree", "Mood", "Tense", "VerbForm"])
_AGREEING = frozenset(["Gender", "Number", "Person"])
_AGREES_WITH_HEAD = frozenset(["amod", "det"])
_COMMA = "comma"
_SEVERAL_WORDS = (MARKER, LATER_AUXILIARIES, CLITIC)


def analyse(
    words: Sequence[Word],
    language: Language,
    given: Mapping[int, str] = {},
    terms: Iterable[int] = (),
) -> Tree:
    """Words that have a `given` translation, or are `terms`, become nodes whatever they are."""
    owners, roles = _fold(words, language, {*given, *terms})
    index = {at: number for number, at in enumerate(a for a, r in enumerate(roles) if r == WORD)}
    subjects = {owners[word.head] for word in words if word.relation.startswith("nsubj")}
    forms = ["", "", *(word.form.lower() for word in words), "", ""]
    tree = []
    for at in index:
        word = words[at]
        form, casing = (word.form, "") if at in given else uncased(word.form)
        agrees = at in subjects or word.relation.partition(":")[0] in _AGREES_WITH_HEAD
        node = Node(
            _lemma(word, form, language) if at not in given else form,
            "punct:opening" if word.relation == "punct" and at < word.head else word.relation,
            ROOT if word.head == ROOT else index[owners[word.head]],
            _grammatemes(word.upos, word.features, agrees),
            casing,
            written={WORD: Written(form, at)},
            agreement=_gender(word.features),
            surroundings=Surroundings(
                word.xpos or word.upos, *forms[at : at + 2], *forms[at + 3 : at + 5]
            ),
            given=given.get(at, ""),
        )
        tree.append(node)
    for at, role in enumerate(roles):
        if role not in (WORD, _COMMA):
            _add(tree[index[owners[at]]], role, words[at], at, owners[at] in subjects, language)
    _limit_children(tree)
    place_commas(tree, (at for at, role in enumerate(roles) if role == _COMMA))
    return tree


def _fold(
    words: Sequence[Word], language: Language, given: set[int]
) -> tuple[list[int], list[str]]:
    """Return the content word that each word belongs to, and its role there."""
    owners, roles = list(range(len(words))), [WORD] * len(words)
    for at in top_down(word.head for word in words):
        word = words[at]
        if word.head != ROOT and at not in given:
            roles[at] = _role(word, roles[word.head], language)
            owners[at] = at if roles[at] == WORD else owners[word.head]
    last: dict[tuple[int, str], int] = {}
    for at, role in enumerate(roles):  # a role holds one run of words; others stay nodes
        if role == AUXILIARY and (owners[at], role) in last:
            role = LATER_AUXILIARIES
        if role not in (WORD, _COMMA):
            before = last.get((owners[at], role))
            is_free = before is None or (before == at - 1 and role in _SEVERAL_WORDS)
            if is_free and not (role == PARTICLE and owners[at] in given):
                last[owners[at], role] = at
            else:
                role, owners[at] = WORD, at
        roles[at] = role
    return owners, roles


def _role(word: Word, role_of_head: str, language: Language) -> str:
    form, relation = word.form.lower(), word.relation.partition(":")[0]
    if form == ",":
        return _COMMA
    if form in language.infinitive and relation in ("mark", "aux"):
        return INFINITIVE
    if relation in ("case", "mark") and word.upos in _MARKING:
        return MARKER
    if relation == "fixed" and role_of_head == MARKER and form.isalpha():
        return MARKER
    if relation == "det" and "Definite=" in word.features:
        return ARTICLE
    if relation in ("aux", "cop") and word.upos == "AUX":
        return AUXILIARY
    if relation == "advmod" and (form in language.negation or "Polarity=Neg" in word.features):
        return NEGATION
    if word.relation == "compound:prt" and form.isalpha():
        return PARTICLE
    return CLITIC if relation == "expl" else WORD


def _add(node: Node, role: str, word: Word, at: int, has_subject: bool, language: Language) -> None:
    form = word.form.lower()
    earlier = node.written.get(role)
    node.written[role] = (
        Written(f"{earlier.form} {form}", earlier.position) if earlier else Written(form, at)
    )
    if role == PARTICLE:
        if not node.lemma.startswith(form):
            node.lemma = language.particle_verb.format(verb=node.lemma, particle=form)
        own = node.written[WORD]
        node.written[WORD] = own._replace(form=f"{own.form} {form}")
    elif role == ARTICLE:
        node.folded[role] = (
            f"{word.features.partition('Definite=')[2].partition('|')[0].lower()}|det"
        )
    elif role == AUXILIARY:
        grammatemes = _grammatemes(word.upos, word.features, has_subject)
        node.folded[role] = f"{language.lemma(form, word.lemma)}|{grammatemes}"
    else:
        node.folded[role] = node.written[role].form


def _lemma(word: Word, form: str, language: Language) -> str:
    is_bare_name = word.upos == "PROPN" and word.form != form and "Number=" not in word.features
    if (
        word.upos == "PRON"
        or is_bare_name
        or not (form.islower() and form[0] != JOINT and form[-1].isalpha())
    ):
        return form
    if word.relation == "det" and form in language.determiners:
        return language.determiners[form]
    return language.lemma(form, word.lemma)


@cache
def _grammatemes(tag: str, features: str, agrees: bool) -> str:
    """What a word takes from another by agreement is left to generation."""
    word_class = _CLASSES.get(tag, "x")
    own = {"Number"} if word_class == "n" else set() if agrees else _AGREEING
    kept = (each for each in features.split("|") if each.partition("=")[0] in _MEANINGFUL | own)
    return "|".join([word_class, *kept])


@cache
def _gender(features: str) -> str:
    return features.partition("Gender=")[2].partition("|")[0]


def _limit_children(tree: Tree) -> None:
    """Lists and formulas give a word very many. Ordering them all at once would be slow."""
    children: dict[int, list[int]] = {}
    for at, node in enumerate(tree if len(tree) > MOST_CHILDREN else ()):
        children.setdefault(node.head, []).append(at)
    for head, own in children.items():
        if head != ROOT and len(own) > MOST_CHILDREN:
            for side in [at for at in own if at < head][::-1], [at for at in own if at > head]:
                for nearer, at in pairwise(side[1:-1]):
                    tree[at].head = nearer


def spans_of(tree: Tree) -> list[tuple[int, int] | None]:
    """Return the first and the last position that is written under each node."""
    spans: list[tuple[int, int] | None] = [None] * len(tree)
    for at in reversed(top_down(node.head for node in tree)):
        node = tree[at]
        places = list(spans[at] or ())
        for role, (form, position) in node.written.items():
            places += position, position + (form.count(" ") if role != WORD else 0)
        if places:
            spans[at] = min(places), max(places)
            if node.head != ROOT:
                places += spans[node.head] or ()
                spans[node.head] = min(places), max(places)
    return spans


def place_commas(tree: Tree, positions: Iterable[int]) -> None:
    """Give each comma to the largest subtree that it sets off from its head."""
    if not (commas := list(positions)):
        return
    spans = spans_of(tree)
    starting: dict[int, Node] = {}
    ending: dict[int, Node] = {}
    for at in top_down(node.head for node in tree):
        node = tree[at]
        if (span := spans[at]) and node.head != ROOT:
            starting.setdefault(span[0] - 1, node)
            ending.setdefault(span[1] + 1, node)
    for position in commas:
        following, preceding = starting.get(position), ending.get(position)
        head = following and tree[following.head].written.get(WORD)
        if following and (not preceding or (head and head.position < position)):
            following.folded[COMMA_BEFORE] = ","
        elif preceding:
            preceding.folded[COMMA_AFTER] = ","
