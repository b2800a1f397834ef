"""The words of jokes, with their lemmas and the senses that they could have."""

from collections.abc import Sequence

from hybrid.formats.conllu import Word
from hybrid.formats.puns import Joke
from hybrid.formats.sense_corpora import PARTS, Item
from hybrid.linguistics.analysis.analyser import Analyser
from hybrid.linguistics.wordnet.model import Vocabulary

_CLITICS = frozenset(["t", "s", "re", "ve", "ll", "d", "m"])
_PARTICLE_REACH = 3  # words
_FUNCTION_WORD = Word("'", upos="PART")
# WordNet's rules of detachment, by part of speech.
_ENDINGS = {
    "n": {"s": "", "es": "", "ies": "y", "men": "man"},
    "v": {"s": "", "es": "", "ies": "y", "ied": "y", "d": "", "ed": "", "ing": ""},
    "a": {"er": "", "est": "", "r": "", "st": ""},
    "r": {},
}


def tag(jokes: Sequence[Joke], threads: int) -> list[list[Word]]:
    """The task cuts "isn ' t" in three, which a tagger has never seen."""
    glued = [_glued(joke.forms) for joke in jokes]
    lines = [[form for form in forms if form] for forms in glued]
    found = []
    for forms, sentence in zip(
        glued, Analyser.find("en").analyse(lines, "tags", threads), strict=True
    ):
        words = iter(sentence.words)
        found.append([next(words) if form else _FUNCTION_WORD for form in forms])
    return found


def _glued(forms: list[str]) -> list[str]:
    glued = list(forms)
    for at in range(1, len(forms) - 1):
        if forms[at] in "'’" and forms[at + 1].lower() in _CLITICS and forms[at - 1].isalpha():
            glued[at : at + 2] = "", f"'{forms[at + 1]}"
    return glued


def item_of(word: Word) -> Item:
    part = PARTS.get(word.upos, "")
    return Item(word.form, word.lemma or word.form, part, part and "target")


def readings(words: Sequence[Word], at: int, vocabulary: Vocabulary) -> list[Item]:
    """Return every entry that a word could belong to, since a pun often plays on two."""
    word, found = words[at], dict[range, Item]()
    for part in _ENDINGS:
        for stem in _stems(word, part):
            for lemma in stem, *_phrases(words, at, stem):
                if senses := vocabulary.senses(lemma, part):
                    found.setdefault(senses, Item(word.form, lemma, part, "target"))
    return list(found.values())


def _stems(word: Word, part: str) -> list[str]:
    form, endings = word.form.lower(), _ENDINGS[part].items()
    stems = [form.removesuffix(old) + new for old, new in endings if form.endswith(old)]
    if part == "v" and form.endswith(("ing", "ed")):
        stem = form.removesuffix("ing" if form.endswith("ing") else "ed")
        stems += [f"{stem}e", *[stem[:-1]] * (stem[-2:-1] == stem[-1:])]
    return list(dict.fromkeys([form, *[word.base] * (PARTS.get(word.upos) == part), *stems]))


def _phrases(words: Sequence[Word], at: int, stem: str) -> list[str]:
    """Compounds that it may end, and phrasal verbs that it may start."""
    before = [f"{each}_{stem}" for word in words[:at][-1:] for each in (word.token, word.base)]
    return before + [f"{stem}_{word.token}" for word in words[at + 1 : at + 1 + _PARTICLE_REACH]]
