"""Options from XML markup, and the table options that the markup rules out."""

from bisect import bisect_left

import numpy as np

from hybrid.core.arrays import Array
from hybrid.engine.decode.compiling import floored_log
from hybrid.engine.decode.feature import ON_DISK, TABLE
from hybrid.engine.decode.features import FeatureSet
from hybrid.engine.decode.model import Model
from hybrid.engine.decode.options import FROM_XML, Options
from hybrid.engine.decode.source import SourceBatch


def offered_options(model: Model, source: SourceBatch) -> Options:
    """Return an option for each of `source.offers`, in order."""
    offers = source.offers
    groups = np.array([source.span_group[each.start, each.end - each.start - 1] for each in offers])
    options = Options.blank(model, groups, np.array([len(each.words) for each in offers]), FROM_XML)
    for row, offer in enumerate(offers):
        for position, word in enumerate(offer.words):
            fields = word.split("|")[: model.factor_count]
            options.words[row, position, : len(fields)] = source.learn(fields)
    chances = np.array([offer.probability for offer in offers])
    return options._replace(features=offer_scores(model.features, chances))


def offer_scores(features: FeatureSet, chances: Array) -> Array:
    """Return a feature vector for each offer: the first table's scores share its probability."""
    first, scores = (
        features.of_type(TABLE, ON_DISK)[0],
        np.zeros((len(chances), features.size), "f4"),
    )
    scores[:, first.columns] = floored_log(chances)[:, None] / max(first.size, 1)
    return scores


def allowed_by_offers(model: Model, source: SourceBatch, offered: Options, found: Options) -> Array:
    """Mark the table options `found` that may compete with the `offered` ones."""
    touching = source.group_touches_offer[found.group]
    if model.settings.xml_input != "constraint":
        return ~touching | (model.settings.xml_input == "inclusive")
    by_start = sorted((offer.start, index) for index, offer in enumerate(source.offers))
    allowed = ~touching
    for row in np.flatnonzero(touching).tolist():
        start = int(source.group_start[found.group[row]])
        end = start + int(source.group_length[found.group[row]])
        reach = start - model.settings.max_phrase_length
        nearby = by_start[bisect_left(by_start, (reach,)) : bisect_left(by_start, (end,))]
        # As in Moses, the first offer that the span touches decides.
        index = min(index for _, index in nearby if source.offers[index].end > start)
        offer = source.offers[index]
        covers = start <= offer.start and offer.end <= end
        allowed[row] = covers and _contains(_surface(found, row), _surface(offered, index))
    return allowed


def _surface(options: Options, row: int) -> list[int]:
    return options.words[row, : options.length[row], 0].tolist()


def _contains(words: list[int], part: list[int]) -> bool:
    return any(words[at : at + len(part)] == part for at in range(len(words) - len(part) + 1))
