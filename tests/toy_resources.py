"""A tiny WordNet, SemCor and tagger of our own, in the formats of the real ones."""

from collections import Counter

import numpy as np

from hybrid.formats.text import write_lines

# name, part of speech, lexicographer file, lemmas, hypernym, definition, Spanish lemmas
SYNSETS = [
    ("animal", "n", 5, "animal", "", "a living creature with fur", "animal"),
    ("device", "n", 6, "device", "", "a machine with buttons", "aparato"),
    ("rodent", "n", 5, "mouse", "animal", "a small animal that eats cheese", "ratón"),
    ("pointer", "n", 6, "mouse computer_mouse", "device", "a device to click on a screen", "ratón"),
    ("cat", "n", 5, "cat kitty", "animal", "an animal that hunts", "minino gato"),
    ("dog", "n", 5, "dog hound", "animal", "an animal that barks", "can perro"),
    ("cheese", "n", 13, "cheese", "", "food that a small animal eats", "queso"),
    ("screen", "n", 6, "screen", "device", "a device that shows pictures", "pantalla"),
    ("car", "n", 6, "car automobile", "device", "a machine with wheels", "coche"),
    ("eat", "v", 34, "eat", "", "take in food", "comer"),
    ("click", "v", 35, "click", "", "press buttons", "pulsar"),
    ("red", "a", 0, "red(a)", "", "of the colour of blood", "rojo"),
    ("quickly", "r", 2, "quickly", "", "with speed", ""),
]
NAMES = {row[0]: f"{at + 1:08}-{row[1]}" for at, row in enumerate(SYNSETS)}
RODENT, POINTER = "mouse%1:05:00::", "mouse%1:06:00::"
_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_TOPICS = (
    "animal living creature fur small eat eats cheese food hunts cat dog",
    "device machine buttons button click screen pictures press computer",
)
TAGS = {
    "DET": "the a el un",
    "NOUN": "cat dog book car tree mouse cheese screen kitty hound zebra computer "
    "gato perro libro coche árbol",
    "ADJ": "red small old new rojo pequeño viejo nuevo",
    "VERB": "sees wants finds looks eats click ve quiere encuentra busca",
    "ADP": "for on",
    "PUNCT": ".",
}


def write_all(folder):
    write_wordnet(folder / "dict")
    rows = [(NAMES[row[0]], lemma) for row in SYNSETS for lemma in row[6].split()]
    write_lines(folder / "wn-data-spa.tab", [f"{name}\tspa:lemma\t{word}" for name, word in rows])
    write_semcor(folder / "semcor" / "brown1" / "tagfiles")
    for language in "en", "es":
        write_tagger(folder / f"tagger-{language}", language)
    return folder


def write_wordnet(folder):
    folder.mkdir()
    data, index, ranks = {name: ["  1 A licence."] for name in _FILES.values()}, [], Counter()
    for name, part, file, lemmas, above, definition, _ in SYNSETS:
        offset, words = NAMES[name][:8], lemmas.split()
        links = [f"@ {NAMES[above][:8]} n 0000"] if above else []
        links += [f"~ {NAMES[row[0]][:8]} n 0000" for row in SYNSETS if row[4] == name]
        fields = [offset, f"{file:02}", part, f"{len(words):02x}", *(f"{w} 0" for w in words)]
        data[_FILES[part]].append(" ".join([*fields, f"{len(links):03}", *links, "|", definition]))
        for word in (word.removesuffix("(a)") for word in words):
            ranks[word] += 1
            key = f"{word}%{'nvar'.index(part) + 1}:{file:02}:00::"
            index.append(f"{key} {offset} {ranks[word]} {3 - ranks[word]}")
    for name, lines in data.items():
        write_lines(folder / f"data.{name}", lines)
    write_lines(folder / "index.sense", sorted(index))


def write_semcor(folder):
    folder.mkdir(parents=True)
    uses = {"hungry": RODENT, "wireless": POINTER}
    sentences = [
        f'<s><wf pos="JJ">{word}</wf><wf pos="NN" lemma="mouse" lexsn="{key[6:]}">mouse</wf></s>'
        for word, key in uses.items()
    ]
    for name in "br-a01.xml", "br-a02.xml":
        write_lines(folder / name, ["<contextfile>", *sentences * 15, "</contextfile>"])


def write_tagger(folder, language):
    """A spaCy model that looks tags up, with vectors in two clusters."""
    import spacy

    nlp, generator = spacy.blank(language), np.random.default_rng(0)
    ruler = nlp.add_pipe("attribute_ruler")
    for tag, words in TAGS.items():
        for word in words.split():
            lemma = word.removesuffix("s")
            ruler.add([[{"LOWER": {"IN": [word, f"{word}s"]}}]], {"POS": tag, "LEMMA": lemma})
    for axis, words in enumerate(_TOPICS):
        for word in words.split():
            nlp.vocab.set_vector(word, np.eye(8)[axis] + generator.normal(0, 0.1, 8))
    nlp.to_disk(folder)


def write_raganato(path, *sentences):
    """Each sentence, a text of its own, is of content words. `mouse` is to be tagged."""
    lines = ['<corpus lang="en">']
    for number, sentence in enumerate(sentences):
        lines.append(f'<text id="d{number}"><sentence id="d{number}.s0">')
        for word in sentence.split():
            tag = {"eat": "VERB", "click": "VERB", "wireless": "ADJ", "hungry": "ADJ"}.get(word)
            name, label = ("instance", f' id="d{number}"') if word == "mouse" else ("wf", "")
            lines.append(f'<{name}{label} lemma="{word}" pos="{tag or "NOUN"}">{word}</{name}>')
        lines.append("</sentence></text>")
    write_lines(path, [*lines, "</corpus>"])
    return path


def conllu(*sentences):
    """Each word is form/lemma/tag/head/relation/features, or a prefix. A range is 1-2/form."""
    lines = []
    for sentence in sentences:
        number = 0
        for fields in (word.split("/") for word in sentence.split()):
            if "-" in fields[0] and fields[0][0].isdigit():
                lines.append("\t".join([*fields, *"_" * 8]))
                continue
            number += 1
            form, lemma, tag, head, relation, features = [*fields, *"_____"][:6]
            row = [str(number), form, lemma, tag, "_", features, head, relation, *"__"]
            lines.append("\t".join(row))
        lines.append("")
    return lines
