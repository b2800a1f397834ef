"""The tuning loop: decode the dev set, add to the pool, optimise, and again."""

import logging
import math
from typing import NamedTuple

import numpy as np

from hybrid.core import progress
from hybrid.core.arrays import Array, run_offsets
from hybrid.core.sentences import Sentences
from hybrid.core.strings import extend_key, hash_words
from hybrid.engine.decode.decoder import Decoded, Decoder
from hybrid.engine.decode.source import Input
from hybrid.engine.tune import mert, mira, pro
from hybrid.engine.tune.bleu import Words, bleu, statistics
from hybrid.engine.tune.pool import Hypotheses, Pool
from hybrid.engine.tune.settings import TuningSettings
from hybrid.engine.tune.space import WeightSpace
from hybrid.formats.factors import select_factors
from hybrid.formats.ini_editing import with_weights
from hybrid.formats.moses_ini import MosesIni
from hybrid.formats.rescoring import Weights, with_rescoring_weights

_OPTIMIZERS = {"mira": mira.optimize, "mert": mert.optimize, "pro": pro.optimize}
# A pool says little about weights far from those that filled it: on a small dev set the first one's
# optimum can have a negative language model. So the sum of each step's absolute changes is bounded.
_LONGEST_STEP = 0.3
_SETBACK = 1.0  # BLEU points; after losing more, the next step starts from the best weights

log = logging.getLogger(__name__)


class Tuned(NamedTuple):
    weights: dict[str, tuple[float, ...]]  # of the tuneable features: the best on the dev set
    dev_bleu: list[float]  # on prepared text: of the starting weights, then of each iteration's
    rescoring: Weights | None = None  # if the system rescores its n-best lists
    rescored_bleu: float | None = None

    def applied_to(self, ini: MosesIni) -> MosesIni:
        ini = with_weights(ini, self.weights)
        return with_rescoring_weights(ini, self.rescoring) if self.rescoring else ini


def tune_weights(
    decoder: Decoder, source: Input, references: Input, settings: TuningSettings
) -> Tuned:
    """Tune on prepared text. The decoder's own weights are the start, and are not changed."""
    rng = np.random.default_rng(settings.seed)
    wanted = reference_words(references, decoder.model.printed_factors)
    space = WeightSpace(decoder.model)
    tried = [space.start]
    scores: list[float] = []
    kept: list[Hypotheses] = []
    has_arrived = False
    with progress.task("tuning", settings.tuning_iterations + 1) as advance:
        while True:
            is_last = len(scores) == settings.tuning_iterations
            size = 1 if is_last else settings.n_best
            found = _decode(decoder, source, wanted, space, tried[-1], size)
            best = found.statistics[:, run_offsets(found.sentence)[:-1]]
            scores.append(100 * float(bleu(best.sum(axis=1, dtype=np.float64))))
            log.info("  iteration %d: dev BLEU %.2f", len(scores) - 1, scores[-1])
            advance(1)
            if is_last:
                break
            known = sum(len(part.keys) for part in kept)
            kept = [Hypotheses.join([*kept, found]).distinct()]
            if len(kept[0].keys) == known and has_arrived:
                break
            start = tried[int(np.argmax(scores)) if scores[-1] < max(scores) - _SETBACK else -1]
            goal = _improve(kept[0], _normalized(start), settings, rng, decoder.threads)
            # MERT leaps between unrelated optima, and halfway to one is no better than nowhere.
            longest = math.inf if settings.optimizer == "mert" else _LONGEST_STEP
            point, has_arrived = _step_towards(_normalized(start), goal, longest)
            tried.append(point)
    return Tuned(space.named(tried[int(np.argmax(scores))]), scores)


def prepared_bleu(outputs: list[str], references: list[str]) -> float:
    """Return BLEU as tuning counts it: on tokens as they are."""
    found, wanted = (
        Words(hash_words(text.words)[text.tokens], text.offsets)
        for text in map(Sentences.encode, (outputs, references))
    )
    measured = statistics(found, np.arange(len(outputs)), wanted)
    return 100 * float(bleu(measured.sum(axis=1, dtype=np.float64)))


def reference_words(references: Input, factors: tuple[int, ...]) -> Words:
    """Hash the references' words as the decoder hashes those that it prints."""
    text = Sentences.encode(references.lines)
    columns = (select_factors(text, [factor], references.name) for factor in factors)
    keys, *others = (hash_words(column.words)[column.tokens] for column in columns)
    for other in others:
        keys = extend_key(keys, other)
    return Words(keys, text.offsets)


def _decode(
    decoder: Decoder, source: Input, references: Words, space: WeightSpace, point: Array, size: int
) -> Hypotheses:
    def measure(batch: Decoded, lines_before: int) -> Hypotheses:
        sentence = batch.derivations.sentence + lines_before
        measured = statistics(Words(*batch.word_keys()), sentence, references)
        return Hypotheses.of(sentence, space.features_of(batch), measured)

    weights = space.weights_at(point)
    batches = decoder.map_batches(measure, source, size, weights=weights, for_tuning=True)
    return Hypotheses.join(list(batches))


def _improve(
    hypotheses: Hypotheses,
    weights: Array,
    settings: TuningSettings,
    rng: np.random.Generator,
    threads: int,
) -> Array:
    """Return better weights, with absolute values that sum to 1."""
    pool, varying = Pool.of(hypotheses)
    weights = weights.copy()
    if varying.any():
        weights[varying] = _OPTIMIZERS[settings.optimizer](pool, weights[varying], rng, threads)
    return _normalized(weights)


def _step_towards(start: Array, goal: Array, longest: float) -> tuple[Array, bool]:
    """Return the weights reached, rounded as an ini has them, and whether they are the goal."""
    distance = float(np.abs(goal - start).sum())
    point = goal if distance <= longest else start + (goal - start) * longest / distance
    return np.array([float(f"{weight:g}") for weight in _normalized(point)]), distance <= longest


def _normalized(weights: Array) -> Array:
    return weights / (np.abs(weights).sum() or 1)
