"""Lexical choice: which lemma of a synset to use (Oele, 2018, 7.3.1 and 8.3)."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np

from hybrid.core.arrays import Array
from hybrid.linguistics.transfer.chooser import Ranked
from hybrid.linguistics.transfer.designs import LEXEME
from hybrid.linguistics.transfer.drafts import parts_of, phrase_as_lexeme
from hybrid.linguistics.transfer.forest import NO_NODE, Forest, hashed
from hybrid.linguistics.transfer.transfer import Transfer
from hybrid.linguistics.transfer.tree_model import IMPOSSIBLE, States, TreeModel, tree_viterbi
from hybrid.linguistics.wordnet.model import Vocabulary

Method = Literal["first", "frequent", "triples", "tree"]

_MOST_MEMBERS = 12
_UNTAGGED = 2.0  # uses, for which the wordnet alone speaks


def members_of(
    synset: int, source: Vocabulary, target: Vocabulary, transfer: Transfer, head_first: bool
) -> Ranked:
    """Return a synset's lexemes, each with the logarithm of the synset's chance given it.

    Few languages have text tagged with senses. Here a target lemma counts as having a sense as
    often as it translates a source lemma that has it.
    """
    tagged = Counter[str]()
    for sense in source.senses_of(synset):
        linked = transfer.choosers[LEXEME].dictionary.counts_under(
            "lemma", source.lemmas[sense].lower()
        )
        tagged.update({each: count * source.share_of(sense) for each, count in linked.items()})
    senses = target.senses_of(synset)[:_MOST_MEMBERS]
    lexemes = [
        phrase_as_lexeme(target.lemmas[each].replace("_", " ").split(), head_first)
        for each in senses
    ]
    totals = transfer.tree_model.frequencies(hashed(parts_of(each)[0] for each in lexemes))
    return [
        (each, math.log((tagged[each] + _UNTAGGED * target.share_of(sense)) / (total + _UNTAGGED)))
        for each, sense, total in zip(lexemes, senses, totals.tolist(), strict=True)
    ]


def choose_lexemes(
    forest: Forest,
    lexemes: Sequence[str],
    markers: Sequence[str],
    members: Mapping[int, Ranked],
    model: TreeModel,
    method: Method,
) -> dict[int, str]:
    """Choose among the `members` of some nodes. The others have their `lexemes`."""
    lists = [members.get(at) or [(each, 0)] for at, each in enumerate(lexemes)]
    lemmas = States.of([[(parts_of(each)[0], score) for each, score in own] for own in lists])
    formemes = States.of([[(each, 0)] for each in markers])
    is_phrase = (
        States.of([[("", float("\t" in each)) for each, _ in own] for own in lists]).scores > 0
    )
    # A phrase is rarer than the word that heads it; how much so, the model does not know.
    scores = np.log(model.chances(lemmas.hashes)) - np.log(1000) * is_phrase
    scores[lemmas.scores == IMPOSSIBLE] = IMPOSSIBLE
    if method == "first":
        scores = np.zeros_like(scores)
    elif method == "triples":
        seen = model.triples(forest, lemmas, formemes)[..., 0] > 0
        scores -= IMPOSSIBLE / 100 * _attested(forest, seen, scores.argmax(axis=1))
    elif method == "tree":
        edges = sum(model.transitions(forest, lemmas, formemes), np.zeros(1))
        scores = tree_viterbi(forest, scores + lemmas.scores, edges)[..., 0]
    best = scores.argmax(axis=1).tolist()
    return {at: own[best[at]][0] for at, own in members.items() if own}


def _attested(forest: Forest, seen: Array, usual: Array) -> Array:
    """Count each lemma's edges that were `seen`, if its neighbours have their `usual` lemmas."""
    nodes = np.flatnonzero(forest.heads != NO_NODE)
    counts = np.zeros(seen.shape[:2])
    counts[nodes] = seen[nodes, usual[forest.heads[nodes]]]
    np.add.at(counts, forest.heads[nodes], seen[nodes, :, usual[nodes]])
    return counts
