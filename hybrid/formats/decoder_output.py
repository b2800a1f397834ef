"""The lines that Moses prints: best translations, n-best lists and weights."""

from collections.abc import Collection, Iterable, Sequence

from hybrid.core.sentences import split_words
from hybrid.core.translation import Translation


def best_line(best: Translation, *, segmentation: bool = False, links: bool = False) -> str:
    line = _spaced(best.words)
    if segmentation:
        line = "".join(
            _spaced([*best.words[target.start : target.stop], f"|{source[0]}-{source[-1]}|"])
            for source, target, *_ in best.phrases
            if target
        )
    return f"{line}||| {links_line(best)}" if links else line


def links_line(translation: Translation) -> str:
    return _spaced(f"{source}-{target}" for source, target in translation.links)


def listed_features(translation: Translation, hidden: Collection[str] = ()) -> str:
    return " ".join(
        f"{name}= {' '.join([f'{value:g}' for value in values])}"
        for name, values in translation.features.items()
        if name not in hidden and name.partition("_")[0] not in hidden
    )


def n_best_line(
    sentence: int,
    translation: Translation,
    hidden: Collection[str] = (),
    *,
    segmentation: bool = False,
    links: bool = False,
) -> str:
    """`hidden` names the features that count towards the total but are not listed."""
    fields = [
        str(sentence),
        _spaced(translation.words),
        listed_features(translation, hidden),
        f"{translation.score:g}",
    ]
    if segmentation:
        spans = (f"{_span(phrase.source)}={_span(phrase.target)}" for phrase in translation.phrases)
        fields.append(" ".join(spans))
    if links:
        fields.append(links_line(translation))
    return " ||| ".join(fields)


def parse_n_best_line(line: str) -> tuple[int, Translation]:
    sentence, words, listed, total, *_ = line.split("||| ")
    features: dict[str, tuple[float, ...]] = {}
    name = ""
    for word in split_words(listed):
        if word.endswith("="):
            name = word[:-1]
        else:
            features[name] = (*features.get(name, ()), float(word))
    return int(sentence), Translation(tuple(split_words(words)), float(total), features)


def shown_weights_line(name: str, weights: Sequence[float], tuneable: bool) -> str:
    if not tuneable:
        return f"{name} UNTUNEABLE"
    return f"{name}= {' '.join(f'{weight:.6f}' for weight in weights)}"


def _spaced(words: Iterable[str]) -> str:
    return "".join([f"{word} " for word in words])


def _span(span: range) -> str:
    return f"{span.start}-{span[-1]}" if len(span) > 1 else str(span.start)
