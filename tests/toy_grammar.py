"""A made-up parsed corpus with agreement, articles, a preposition and an ambiguous noun.

`key` is a tecla if it is pressed, and a clave otherwise. What one `watches` takes "a", and "a el"
is written "al".
"""

import random

from hybrid.formats.conllu import ROOT, Sentence, Word, format_conllu
from hybrid.formats.text import write_lines

NOUNS = {"cat": "gato", "dog": "perro", "car": "coche", "house": "casa", "table": "mesa"}
NOUNS |= {"door": "puerta", "book": "libro", "key": "clave"}
FEMININE = ("casa", "mesa", "puerta", "clave", "tecla")
ADJECTIVES = {"red": "roj", "small": "pequeñ", "old": "viej", "new": "nuev"}
VERBS = {"want": "desea", "press": "pulsa", "watch": "mira"}
ONLY_SINGULAR = "book"  # in training


def _number(plural):
    return f"Number={'Plur' if plural else 'Sing'}"


def english_phrase(relation, noun, plural=False, adjective=None):
    """Return words whose heads are those of their own list, or None for the verb."""
    head = 1 + bool(adjective)
    words = [Word("the", "the", "DET", "DT", "Definite=Def", head, "det")]
    words += [Word(adjective, adjective, "ADJ", "JJ", "", head, "amod")] * bool(adjective)
    tag = "NN" + "S" * plural
    return [*words, Word(noun + "s" * plural, noun, "NOUN", tag, _number(plural), None, relation)]


def spanish_phrase(relation, verb, noun, plural=False, adjective=None):
    lemma = "tecla" if (verb, noun, relation) == ("press", "key", "obj") else NOUNS[noun]
    feminine = lemma in FEMININE
    features = f"Gender={'Fem' if feminine else 'Masc'}|{_number(plural)}"
    article = ["el", "la", "los", "las"][feminine + 2 * plural]
    words = [Word(article, "el", "DET", "", f"Definite=Def|{features}", 1, "det")]
    if (verb, relation) == ("watch", "obj"):
        words = [Word("a", "a", "ADP", "", "", 2, "case"), words[0]._replace(head=2)]
        words = [words[0]._replace(form="al", head=1)] if article == "el" else words
    head = len(words)
    words.append(Word(lemma + "s" * plural, lemma, "NOUN", "", features, None, relation))
    if adjective:
        stem = ADJECTIVES[adjective]
        form = stem + "oa"[feminine] + "s" * plural
        words.append(Word(form, stem + "o", "ADJ", "", features, head, "amod"))
    return words


def clause(subject, verb, other):
    def placed(words, start):
        return [w._replace(head=len(subject) if w.head is None else w.head + start) for w in words]

    stop = Word(".", ".", "PUNCT", ".", "", len(subject), "punct")
    words = [*placed(subject, 0), verb, *placed(other, len(subject) + 1), stop]
    return Sentence([words[0]._replace(form=words[0].form.capitalize()), *words[1:]])


def english(subject, verb, other):
    """A phrase is a noun, whether it is plural, and an adjective."""
    form = verb if subject[1:2] == (True,) else verb + ("s" if verb == "want" else "es")
    own = Word(form, verb, "VERB", "VB", "Tense=Pres|VerbForm=Fin", ROOT, "root")
    return clause(english_phrase("nsubj", *subject), own, english_phrase("obj", *other))


def spanish(subject, verb, other):
    features = f"{_number(subject[1])}|Person=3|Tense=Pres|VerbForm=Fin"
    own = Word(
        VERBS[verb] + "n" * subject[1], VERBS[verb] + "r", "VERB", "", features, ROOT, "root"
    )
    return clause(spanish_phrase("nsubj", verb, *subject), own, spanish_phrase("obj", verb, *other))


def text_of(sentence):
    return " ".join(word.form for word in sentence.words).replace(" .", ".")


def write_parsed(path, sentences):
    """Write a text, and its CoNLL-U beside it."""
    lines = list(map(text_of, sentences))
    write_lines(path, lines)
    write_lines(path.with_name(f"{path.name}.conllu"), format_conllu(sentences, lines))
    return path


def _links(source, target):
    def places(sentence):
        words = sentence.words
        return {
            (words[word.head].relation if word.head != ROOT else "", word.relation): at
            for at, word in enumerate(words)
        }

    first, second = places(source), places(target)
    return " ".join(f"{at}-{second[key]}" for key, at in first.items() if key in second)


def write_grammar_corpus(folder):
    """Write train, dev and test in en and es with their parses, and `links`."""
    for seed, (name, size) in enumerate({"dev": 30, "test": 30, "train": 600}.items()):
        rng = random.Random(seed)

        def phrase(rng=rng):
            noun = rng.choice(list(NOUNS))
            plural = rng.random() < 0.4 and noun != ONLY_SINGULAR
            return noun, plural, rng.choice([None, None, *ADJECTIVES])

        plans = [(phrase(), rng.choice(list(VERBS)), phrase()) for _ in range(size)]
        sides = [[make(*plan) for plan in plans] for make in (english, spanish)]
        write_parsed(folder / f"{name}.en", sides[0])
        write_parsed(folder / f"{name}.es", sides[1])
    write_lines(folder / "links", map(_links, *sides, strict=True))
    return folder
