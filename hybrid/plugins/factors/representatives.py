"""The target lemma that stands for each synset (Simov et al., 2016, sections 3 and 5)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from hybrid.core.sentences import Sentences
from hybrid.linguistics.vectors import learn_vectors, unit
from hybrid.linguistics.wordnet.model import Vocabulary
from hybrid.plugins.factors.columns import as_factor

_CLOSE = 0.01  # cosines with the centroid that differ by less are a tie
_LEAST_LINKS = 2


def members_of(vocabulary: Vocabulary) -> dict[str, list[str]]:
    """Return each synset's lemmas, with a domain's terms first."""
    members = defaultdict(list)
    for sense in np.argsort(-vocabulary.frequencies, kind="stable").tolist():
        name = vocabulary.wordnet.names[vocabulary.synsets[sense]]
        members[name].append(as_factor(vocabulary.lemmas[sense].lower()))
    return members


def by_frequency(members: dict[str, list[str]], lemmas: Sentences) -> dict[str, str]:
    """The member that is commonest in the lemmatised target text."""
    totals = np.bincount(lemmas.tokens, minlength=len(lemmas.words)).tolist()
    counts = Counter(dict(zip(lemmas.words, totals, strict=True)))
    return {synset: max(each, key=counts.__getitem__) for synset, each in members.items()}


def by_centroid(members: dict[str, list[str]], lemmas: Sentences) -> dict[str, str]:
    """The member whose vector is nearest to the members' mean. Frequency breaks ties."""
    vectors = learn_vectors(lemmas)

    def nearest(candidates: list[str]) -> Iterator[str]:
        rows = vectors.of(candidates)
        cosines = rows @ unit(rows.sum(axis=0))
        return (
            each for each, x in zip(candidates, cosines, strict=True) if x >= cosines.max() - _CLOSE
        )

    return by_frequency({synset: list(nearest(each)) for synset, each in members.items()}, lemmas)


def by_alignment(links: Iterable[tuple[str, str]]) -> dict[str, str]:
    """The lemma that a synset is linked to most, whether or not a wordnet has it."""
    counts = Counter(links).most_common()
    return {synset: lemma for (synset, lemma), count in reversed(counts) if count >= _LEAST_LINKS}
