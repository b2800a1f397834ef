"""Joining lexicons into arrays: by the name of a synset, or else by its interlingual id."""

from collections.abc import Sequence

import numpy as np

from hybrid.core.arrays import Array, offsets_of
from hybrid.core.cache import pack_lines
from hybrid.core.errors import InputError
from hybrid.formats.lexicon import Lexicon, Sense, Synset

_LEAST_JOINED = 0.5  # share of another language's synsets that the first wordnet must know


def join(lexicons: Sequence[Lexicon]) -> dict[str, Array]:
    """The first lexicon's synsets keep their order, and those that others add follow."""
    synsets: list[Synset] = []
    numbers: dict[str, int] = {}
    interlingual: dict[str, int] = {}
    for lexicon in lexicons:
        before = len(synsets)
        for name, synset in lexicon.synsets.items():
            number = numbers.get(name, interlingual.get(synset.interlingual, len(synsets)))
            numbers[name] = number
            if number == len(synsets):
                synsets.append(synset)
                interlingual |= {synset.interlingual: number} if synset.interlingual else {}
        _check_joined(lexicon, lexicons[0], len(synsets) - before)
    links = {
        (numbers[name], numbers[target], kind)
        for lexicon in lexicons
        for name, synset in lexicon.synsets.items()
        for kind, target in synset.relations
        if target in numbers
    }
    kinds = {kind: at for at, kind in enumerate(sorted({link[2] for link in links}))}
    rows = sorted((source, target, kinds[kind]) for source, target, kind in links)
    arrays = {
        "names": pack_lines(synset.name for synset in synsets),
        "interlingual": pack_lines(synset.interlingual for synset in synsets),
        "supersenses": pack_lines(synset.supersense for synset in synsets),
        "relation_kinds": pack_lines(kinds),
        "relations": np.array(rows, np.int32).reshape(-1, 3),
    }
    for language in dict.fromkeys(lexicon.language for lexicon in lexicons):
        own = [lexicon for lexicon in lexicons if lexicon.language == language]
        part = _senses(own, numbers) | _glosses(own, numbers, len(synsets))
        arrays |= {f"{language}.{name}": array for name, array in part.items()}
    return arrays


def _check_joined(lexicon: Lexicon, first: Lexicon, added: int) -> None:
    """A lexicon with no relations of its own means nothing unless its synsets are known."""
    is_bare = lexicon is not first and not any(s.relations for s in lexicon.synsets.values())
    if is_bare and added > _LEAST_JOINED * len(lexicon.synsets):
        raise InputError(
            f"{lexicon.origin}: {added} of its {len(lexicon.synsets)} synsets are not in "
            f"{first.origin}; use the English wordnet that it was made for, usually WordNet 3.0"
        )


def _senses(lexicons: list[Lexicon], numbers: dict[str, int]) -> dict[str, Array]:
    """An entry is a lemma in lower case with a part of speech. Later lexicons' senses lead."""
    entries: dict[str, dict[int, Sense]] = {}
    for sense in (sense for lexicon in reversed(lexicons) for sense in lexicon.senses):
        entry = entries.setdefault(f"{sense.lemma.lower()} {sense.synset[-1]}", {})
        known = entry.setdefault(numbers[sense.synset], sense)
        if sense.key and not known.key:
            entry[numbers[sense.synset]] = known._replace(key=sense.key)
    ordered = [entries[name] for name in sorted(entries)]
    senses = [sense for entry in ordered for sense in entry.values()]
    return {
        "entries": pack_lines(sorted(entries)),
        "offsets": offsets_of([len(entry) for entry in ordered]),
        "synsets": np.array([number for entry in ordered for number in entry], np.int32),
        "frequencies": np.array([sense.frequency for sense in senses], np.float32),
        "lemmas": pack_lines(sense.lemma for sense in senses),
        "keys": pack_lines(sense.key for sense in senses),
    }


def _glosses(lexicons: list[Lexicon], numbers: dict[str, int], size: int) -> dict[str, Array]:
    definitions, examples = [""] * size, [""] * size
    for lexicon in lexicons:
        for name, synset in lexicon.synsets.items():
            definitions[numbers[name]] += f" {synset.definition}"
            examples[numbers[name]] += f" {'; '.join(synset.examples)}"
    return {
        "definitions": pack_lines(" ".join(text.split()) for text in definitions),
        "examples": pack_lines(" ".join(text.split()) for text in examples),
    }
