"""Small made-up corpora. Adjectives follow their nouns in the target, so order must be learned."""

import random
from pathlib import Path

import hybrid
from hybrid.core.sentences import Sentences
from hybrid.formats.pharaoh import parse_links
from hybrid.formats.text import read_lines, write_lines

NOUNS = {"cat": "gato", "dog": "perro", "book": "libro", "car": "coche", "tree": "árbol"}
ADJECTIVES = {"red": "rojo", "small": "pequeño", "old": "viejo", "new": "nuevo"}
VERBS = {"sees": "ve", "wants": "quiere", "finds": "encuentra", "looks for": "busca"}


def sentence_pair(rng):
    def noun_phrase():
        words = [rng.choice([("the", "el"), ("a", "un")]), rng.choice(list(NOUNS.items()))]
        source, target = (list(side) for side in zip(*words, strict=True))
        if rng.random() < 0.6:
            adjective = rng.choice(list(ADJECTIVES))
            source.insert(1, adjective)
            target.append(ADJECTIVES[adjective])
        return " ".join(source), " ".join(target)

    parts = [noun_phrase(), rng.choice(list(VERBS.items())), noun_phrase()]
    return [" ".join(side).capitalize() + "." for side in zip(*parts, strict=True)]


def write_corpus(stem, size, seed):
    rng = random.Random(seed)
    source, target = zip(*(sentence_pair(rng) for _ in range(size)), strict=True)
    write_lines(Path(f"{stem}.en"), source)
    write_lines(Path(f"{stem}.es"), target)


def write_true_links(stem, path):
    """For tests of exact translations, since the word aligner takes no seed."""
    words = NOUNS | ADJECTIVES | VERBS | {"the": "el", "a": "un", ".": "."}
    words |= {"looks": "busca", "for": "busca"}
    sides = (read_lines(Path(f"{stem}.{code}")) for code in ("en", "es"))
    rows = []
    for pair in zip(*sides, strict=True):
        source, target = (line.lower().replace(".", " .").split() for line in pair)
        nearest = (
            min((abs(e - f), e) for e, other in enumerate(target) if other == words[word])[1]
            for f, word in enumerate(source)
        )
        rows.append(" ".join(f"{f}-{e}" for f, e in enumerate(nearest)))
    write_lines(path, rows)
    return path


def write_factored(raw_stem, stem):
    """Write a toy corpus prepared, as form|stem|last letter."""
    for language in "en", "es":
        lines = Path(f"{raw_stem}.{language}").read_text("utf-8").lower().replace(".", " .")
        rows = [[f"{w}|{w[:3]}|{w[-1]}" for w in line.split()] for line in lines.splitlines()]
        write_lines(Path(f"{stem}.{language}"), map(" ".join, rows))


def write_experiment(folder, corpus, systems, **keys):
    """`systems` is TOML text; `keys` replace or add to those of [corpus], also as TOML.

    The corpus's true links are used, unless a key names other links or other training text.
    """
    stems = {name: f"'{corpus / name}'" for name in ("train", "dev", "test")}
    if "train" not in keys and (corpus / "links").exists():
        stems["alignment"] = f"'{corpus / 'links'}'"
    section = {"source": "'en'", "target": "'es'", **stems, **keys}
    lines = [f"{key} = {value}" for key, value in section.items() if value]
    write_lines(folder / "experiment.toml", ["[corpus]", *lines, systems])
    return folder / "experiment.toml"


def random_aligned_corpus(seed, size=12):
    """Return source word lists, target word lists and link sets, some of them empty."""
    rng = random.Random(seed)
    sources = [rng.choices(["a", "b", "a-b", "é"], k=rng.randint(0, 6)) for _ in range(size)]
    targets = [rng.choices(["x", "y", "~"], k=rng.randint(0, 6)) for _ in range(size)]
    links = [
        {(f, e) for f in range(len(source)) for e in range(len(target)) if rng.random() < 0.22}
        for source, target in zip(sources, targets, strict=True)
    ]
    return sources, targets, links


def as_links(link_sets):
    return parse_links([" ".join(f"{f}-{e}" for f, e in links) for links in link_sets], "links")


def as_sentences(word_lists):
    return Sentences.encode(map(" ".join, word_lists))


BUILD_INI = """# My build
[input-factors]
0

[mapping]
0 T 0  # the only path

[distortion-limit]
6

[feature]
UnknownWordPenalty
WordPenalty
PhrasePenalty
PhraseDictionaryMemory name=TM num-features=4 path=phrases input-factor=0 output-factor=0
LexicalReordering name=Order type=wbe-msd-bidirectional-fe-allff input-factor=0 output-factor=0 \
num-features=6 path=reordering
Distortion
KENLM name=LM factor=0 path=lm.arpa

# tuned last week
[weight]
UnknownWordPenalty0= 1
WordPenalty0= -0.3
PhrasePenalty0= 0.1
TM= 0.5 0.4 0.6 0.3
Order= 0.3 0.3 0.3 0.3 0.3 0.3
Distortion0= 0.3
LM= 0.1
"""
BUILD_PAIRS = {"the": "el", "cat": "gato", "dog": "perro", "red": "rojo", "red cat": "gato rojo"}


def write_build(folder):
    """A bare Moses build that is small enough to reason about. Return its ini."""
    folder.mkdir(exist_ok=True)
    pairs = sorted(f"{source} ||| {target} |||" for source, target in BUILD_PAIRS.items())
    write_lines(folder / "phrases", (f"{pair} 0.5 0.5 0.5 0.5 ||| 0-0 ||| 4 4 2" for pair in pairs))
    write_lines(folder / "reordering", (f"{pair} 0.6 0.2 0.2 0.6 0.2 0.2" for pair in pairs))
    write_lines(folder / "text", ["el gato rojo", "el perro", "el minino", "el can"])
    hybrid.train_lm(folder / "text", order=2, arpa=folder / "lm.arpa")
    (folder / "text").unlink()
    (folder / "moses.ini").write_text(BUILD_INI)
    return folder / "moses.ini"


def write_new_domain(corpus, folder):
    """Write dev and test sets that speak of zebras instead of trees."""
    for name in "dev", "test":
        for language, old, new in ("en", "tree", "zebra"), ("es", "árbol", "cebra"):
            lines = [line.replace(old, new) for line in read_lines(corpus / f"{name}.{language}")]
            write_lines(folder / f"{name}.{language}", lines)


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
