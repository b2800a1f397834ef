"""Made-up parallel treebanks. The target puts adjectives after their nouns."""

import random

from hybrid.formats.conllu import read_conllu
from hybrid.formats.text import write_lines
from tests.toy import ADJECTIVES, NOUNS
from tests.toy_resources import conllu

VERBS = {"sees": "ve", "wants": "quiere", "breaks": "rompe"}


def random_tree(seed):
    rng = random.Random(seed)
    size = rng.randint(1, 9)
    order = rng.sample(range(1, size + 1), size)
    heads = {at: rng.choice(order[:place]) if place else 0 for place, at in enumerate(order)}
    relations = "nsubj obj case cop mark det punct".split()
    tags = "NOUN VERB ADJ ADP".split()
    return conllu(
        " ".join(
            f"w{at}/w/{rng.choice(tags)}/{heads[at]}/{rng.choice(relations)}"
            for at in sorted(heads)
        )
    )


def sentence_pair(rng):
    """Return both sides with their roles, and Pharaoh links. What `breaks` is an ARG1."""
    verb = rng.choice(list(VERBS))
    has_object = verb != "breaks"
    subject, other = ([rng.choice(list(each)) for each in (ADJECTIVES, NOUNS)] for _ in range(2))
    first = "ARG0" if has_object else "ARG1"
    source = [(subject[0], "ADJ/2/amod", "_"), (subject[1], "NOUN/3/nsubj", first)]
    source += [
        (verb, "VERB/0/root", "V"),
        (other[0], "ADJ/5/amod", "_"),
        (other[1], "NOUN/3/obj", "ARG1"),
    ]
    target = [(subject[1], "NOUN/3/nsubj", first), (subject[0], "ADJ/1/amod", "_")]
    target += [
        (verb, "VERB/0/root", "V"),
        (other[1], "NOUN/3/obj", "ARG1"),
        (other[0], "ADJ/4/amod", "_"),
    ]
    size, spanish = 5 if has_object else 3, ADJECTIVES | NOUNS | VERBS
    sides = []
    for words in source[:size], [(spanish[word], *rest) for word, *rest in target[:size]]:
        lines = conllu(" ".join(f"{word}/{word}/{parse}" for word, parse, _ in words))
        roles = (f"\t{f'{verb}.01' if role == 'V' else '_'}\t{role}" for *_, role in words)
        sides.append([*map(str.__add__, lines, roles, strict=False), ""])
    return *sides, " ".join(["0-1", "1-0", "2-2", "3-4", "4-3"][:size])


def write_treebanks(folder, size, seed):
    """Write en.up and es.up, the same without roles as en.conllu and es.conllu, and links."""
    rng = random.Random(seed)
    source, target, links = zip(*(sentence_pair(rng) for _ in range(size)), strict=True)
    for code, sentences in ("en", source), ("es", target):
        lines = [line for sentence in sentences for line in sentence]
        write_lines(folder / f"{code}.up", lines)
        write_lines(folder / f"{code}.conllu", ("\t".join(line.split("\t")[:10]) for line in lines))
    write_lines(folder / "links", links)
    return folder


def write_parsed_corpus(folder):
    """Write train, dev and test sets in en and es, the CoNLL-U that they need, and `links`."""
    for seed, (name, size) in enumerate({"test": 20, "dev": 20, "train": 150}.items()):
        write_treebanks(folder, size, seed)
        for code in "en", "es":
            parses = (folder / f"{code}.conllu").replace(folder / f"{name}.{code}.conllu")
            lines = (" ".join(word.form for word in each.words) for each in read_conllu(parses))
            if code == "es" and name != "train":  # references, in the case that output has
                lines = [line.capitalize() for line in lines]
                parses.unlink()
            write_lines(folder / f"{name}.{code}", lines)
    return folder
