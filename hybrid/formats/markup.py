"""Moses's XML input: translations offered for spans, zones, walls and the labels of trees."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from hybrid.core.errors import InputError
from hybrid.core.sentences import split_words

_TAG = re.compile(r"<(/?)([A-Za-z][^\s/<>]*+)([^<>]*)>")
_ATTRIBUTE = re.compile(r'\s*([\w:-]+)\s*=\s*"((?:\\"|[^"])*)"\s*')
_OFFERS = re.compile(r'(?<= translation=")[^"]*')
_SPAN = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")
_UNSUPPORTED_TAGS = ("ne", "update", "weight-overwrite", "coord", "dlt")


class Offer(NamedTuple):
    start: int
    end: int  # exclusive
    words: list[str]
    probability: float
    label: str = ""  # of its target side, in chart decoding


class Constituent(NamedTuple):
    start: int
    end: int  # exclusive
    label: str


@dataclass
class Markup:
    words: list[str] = field(default_factory=list)
    offers: list[Offer] = field(default_factory=list)
    zones: list[tuple[int, int]] = field(default_factory=list)  # start, exclusive end
    walls: list[int] = field(default_factory=list)  # each stands after the word at this position
    constituents: list[Constituent] = field(default_factory=list)  # innermost first


class _Element(NamedTuple):
    name: str
    attributes: dict[str, str]
    start: int
    end: int = -1


def parse_markup(line: str, place: str) -> Markup:
    markup = Markup()
    try:
        for element in _read_elements(line, markup.words):
            _apply(element, markup)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    return markup


def _runs(line: str) -> Iterator[tuple[list[str], re.Match[str] | None]]:
    """Yield each run of words with the tag that ends it. The last run has none."""
    at = 0
    for tag in _TAG.finditer(line):
        yield split_words(line[at : tag.start()]), tag
        at = tag.end()
    yield split_words(line[at:]), None


def _nesting(tag: re.Match[str]) -> int:
    """Return 1 for a tag that opens, -1 for one that closes, and 0 for an empty one."""
    return -1 if tag[1] else int(not tag[3].endswith("/"))


def map_words(line: str, respell: Callable[[str], str]) -> str:
    """Respell the words of a line, in order, and leave its tags."""
    parts: list[str] = []
    for words, tag in _runs(line):
        parts += map(respell, words)
        if tag:
            parts.append(tag[0])
    return " ".join(parts)


def with_constituents(line: str, constituents: Iterable[Constituent]) -> str:
    """Add labels as empty tags that name their spans, so that they cross no other markup."""
    tags = (
        f'<tree label="{label}" span="{start}-{end - 1}"/>' for start, end, label in constituents
    )
    return " ".join([line, *tags])


def has_constituents(line: str) -> bool:
    return any("label=" in rest and "translation=" not in rest for *_, rest in _TAG.findall(line))


def reordered(line: str, order: Sequence[int]) -> tuple[str, list[int]]:
    """Put the words in this order, but those inside a tag together, where the first one goes.

    Return the line, and the order that it has.
    """
    parts: list[list[str]] = [[]]  # by word: what moves with it
    owners: list[int] = []  # by word: the one that it moves with
    depth = owner = 0
    for words, tag in _runs(line):
        for word in words:
            owner = owner if depth else len(owners)
            parts[owner].append(word)
            parts.append([])
            owners.append(owner)
        if tag:
            owner = owner if depth else len(owners)
            parts[owner].append(tag[0])
            depth += _nesting(tag)
    places = {word: place for place, word in enumerate(order)}
    final = sorted(range(len(owners)), key=lambda word: places[owners[word]])
    return " ".join([part for word in [*order, -1] for part in parts[word]]), final


def words_outside_tags(line: str) -> list[str]:
    return split_words(_TAG.sub(" ", line))


def map_free_runs(line: str, mark_up: Callable[[list[str], int], Iterable[str]]) -> str:
    """Replace each run of words that no tag encloses. `mark_up` is also told where it starts."""
    parts: list[str] = []
    depth = count = 0
    for words, tag in _runs(line):
        parts += words if depth else mark_up(words, count)
        count += len(words)
        if tag:
            parts.append(tag[0])
            depth += _nesting(tag)
    return " ".join(parts)


def rewritten(
    line: str, replacements: Mapping[int, str], cuts: Iterable[int]
) -> tuple[list[str], list[list[int]]]:
    """Replace or remove words, and cut the line before others, or after the tag around them.

    A tag around a replaced word goes. Return the pieces, and where each one's words were.
    """
    items: list[tuple[str, int]] = []  # a word with its position, or a tag with -1
    opened: list[int] = []
    dropped: set[int] = set()
    count = 0
    for words, tag in _runs(line):
        for word in words:
            items.append((replacements.get(count, word), count))
            dropped.update(opened if count in replacements else ())
            count += 1
        if tag:
            if tag[1] and opened and opened.pop() in dropped:
                dropped.add(len(items))
            opened += [len(items)] * (_nesting(tag) > 0)
            items.append((tag[0], -1))
    pieces: list[list[str]] = [[]]
    positions: list[list[int]] = [[]]
    waiting, depth, count = sorted(cuts, reverse=True), 0, 0
    for number, (text, position) in enumerate(items):
        if waiting and waiting[-1] <= count and not depth:
            while waiting and waiting[-1] <= count:
                waiting.pop()
            pieces.append([])
            positions.append([])
        count += position >= 0
        if text and number not in dropped:
            pieces[-1].append(text)
            positions[-1] += [position] * (position >= 0)
            depth += 0 if position >= 0 or text.endswith("/>") else -1 if text[1] == "/" else 1
    return list(map(" ".join, pieces)), positions


def offered(name: str, words: str, chances: Mapping[str, float]) -> str:
    """Wrap words in a tag that offers translations, if there are any."""
    ranked = sorted(chances, key=lambda each: -chances[each])
    texts, numbers = "||".join(ranked), "||".join(f"{chances[each]:g}" for each in ranked)
    return f'<{name} translation="{texts}" prob="{numbers}"> {words} </{name}>' if ranked else words


def with_offers_respelt(line: str, respell: Callable[[str], str]) -> str:
    """Pass each offered word through `respell`."""

    def respelt(text: str) -> str:
        return " ".join(map(respell, split_words(text)))

    return _OFFERS.sub(lambda offers: "||".join(map(respelt, offers[0].split("||"))), line)


def _read_elements(line: str, words: list[str]) -> list[_Element]:
    """Append the line's words to `words`, and return its elements, innermost first."""
    opened: list[_Element] = []
    closed = []
    at = 0
    for tag in _TAG.finditer(line):
        words += split_words(line[at : tag.start()])
        at = tag.end()
        closing, name, rest = tag[1], tag[2], tag[3].strip()
        if not closing:
            opened.append(_Element(name, _attributes(name, rest.removesuffix("/")), len(words)))
        if closing or rest.endswith("/"):
            if not opened or opened[-1].name != name:
                raise InputError(f"</{name}> does not close the innermost open tag; nest the tags")
            closed.append(opened.pop()._replace(end=len(words)))
    words += split_words(line[at:])
    if opened:
        raise InputError(f"<{opened[-1].name}> is never closed; close it, or escape < as &lt;")
    return closed


def _attributes(name: str, text: str) -> dict[str, str]:
    attributes, at = {}, 0
    while match := _ATTRIBUTE.match(text, at):
        attributes[match[1]], at = match[2], match.end()
    if text[at:].strip():
        raise InputError(f'cannot read {text[at:][:40]} in <{name}>; write name="value"')
    return attributes


def _apply(element: _Element, markup: Markup) -> None:
    name, attributes, start, end = element
    if "span" in attributes:
        span = _SPAN.fullmatch(attributes["span"])
        start, end = (int(span[1]), int(span[2] or span[1]) + 1) if span else (0, 0)
        if not start < end <= len(markup.words):
            raise InputError(f'span="{attributes["span"]}" is outside the sentence; count from 0')
    translations = "||".join(filter(None, map(attributes.get, ("translation", "english"))))
    if name in _UNSUPPORTED_TAGS:
        raise InputError(f"the tag <{name}> is not supported; remove it")
    if name == "wall":
        markup.walls += range(max(start - 1, 0), end)
    elif start == end and (name == "zone" or translations):
        raise InputError(f"<{name}> holds no words; put it around the words that it is for")
    elif name == "zone":
        markup.zones.append((start, end))
    elif translations:
        alternatives = [split_words(text) for text in translations.split("||")]
        chances = _probabilities(attributes.get("prob"), len(alternatives), name)
        labels = attributes.get("label", "").split("||") + [""] * len(chances)
        markup.offers += [
            Offer(start, end, *each) for each in zip(alternatives, chances, labels, strict=False)
        ]
    elif start < end and attributes.get("label"):
        markup.constituents.append(Constituent(start, end, attributes["label"]))


def _probabilities(text: str | None, count: int, name: str) -> list[float]:
    try:
        values = [float(word) for word in text.split("||")] if text else [1.0] * count
    except ValueError:
        values = [math.nan]
    if not all(0 <= value < math.inf for value in values):
        raise InputError(f'prob="{text}" in <{name}> is not a list of probabilities; correct it')
    if len(values) != count:
        raise InputError(
            f"<{name}> has {count} translation(s) but {len(values)} probabilities; give one each"
        )
    return values
