"""Training the joint models together, and scoring lists with them."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from hybrid.core.arrays import Array
from hybrid.core.lists import Lists
from hybrid.core.sentences import AlignedCorpus, Links, Sentences
from hybrid.core.threads import map_in_threads
from hybrid.engine.joint.network import Network, Trainer
from hybrid.engine.joint.pairs import MARKS, Pairs
from hybrid.engine.joint.vocabulary import Vocabulary, coded
from hybrid.engine.joint.word_choice import WordChoice
from hybrid.engine.joint.word_order import WordOrder

FORMAT_VERSION = 1
_BLOCK = 10_000  # pairs whose events are in memory together
_SURVEYED = 200_000  # pairs, at most, from which the rivals of each word are drawn


class JointModels(NamedTuple):
    format: int
    source: Vocabulary
    target: Vocabulary
    networks: dict[str, Network]

    def as_type(self, kind: type) -> JointModels:
        networks = {name: each.as_type(kind) for name, each in self.networks.items()}
        return self._replace(networks=networks)

    def scores(self, lists: Lists) -> dict[str, Array]:
        sources = lists.sources.take(lists.sentence)
        pairs = _Coder(self, sources, lists.targets).pairs(sources, lists.targets, lists.links)
        tasks = _tasks(self.source)
        return {
            name: network.score(tasks[name].events(pairs), len(lists.sentence))
            for name, network in self.networks.items()
        }


def _tasks(source: Vocabulary) -> dict[str, WordChoice | WordOrder]:
    return {
        "JointForward": WordChoice((-1, -2, -3, -4), range(-3, 4)),
        "JointBackward": WordChoice((1, 2, 3, 4), range(-3, 4)),
        "JointInverse": WordChoice((-1, -2, -3, 1, 2, 3), range(-2, 3), is_inverse=True),
        "JointOrder": WordOrder(source.coarse),
    }


class _Coder:
    """For any sentences that have the words of these two."""

    def __init__(self, models: JointModels, source: Sentences, target: Sentences) -> None:
        self._parts = models.source.parts_of(source.words), models.target.parts_of(target.words)
        self._sizes = models.source.size, models.target.size

    def pairs(self, source: Sentences, target: Sentences, links: Links) -> Pairs:
        given, made = map(coded, (source, target), self._parts, strict=True)
        return Pairs(given, made, links, self._sizes)


def train_joint_models(
    corpus: AlignedCorpus,
    classes: Sequence[Mapping[str, int]],
    epochs: int,
    threads: int,
) -> JointModels:
    """`classes` has those of each side's lower-case words, except the words seen only once."""
    source, target, links = corpus
    vocabularies = Vocabulary.of(source.words, classes[0]), Vocabulary.of(target.words, classes[1])
    models = JointModels(FORMAT_VERSION, *vocabularies, {})
    coder, tasks = _Coder(models, source, target), _tasks(models.source)
    lines, step = np.flatnonzero(np.diff(links.offsets)), math.ceil(len(source.lengths) / _SURVEYED)
    sample = coder.pairs(*corpus.take(np.arange(0, len(source.lengths), step)))

    def train(task: WordChoice | WordOrder) -> Network:
        rng = np.random.default_rng(0)
        network = Network.random(sum(sample.sizes) + MARKS, *task.shape(sample), rng)
        trainer, lessons = Trainer(network, rng), task.lessons(sample, rng)
        count = math.ceil(len(lines) / _BLOCK)
        blocks = [
            each for _ in range(epochs) for each in np.array_split(rng.permutation(lines), count)
        ]
        for done, block in enumerate(blocks):
            pairs = coder.pairs(*corpus.take(block))
            trainer.learn(*lessons(pairs), (done / len(blocks), (done + 1) / len(blocks)))
        return network

    with threadpool_limits(1):  # each network has a thread, and its matrices are small
        trained = list(map_in_threads(train, tasks.values(), threads))
    return models._replace(networks=dict(zip(tasks, trained, strict=True)))
