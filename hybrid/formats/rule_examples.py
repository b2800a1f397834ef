"""The file beside an on-disk table that has what the table cannot hold.

A line is `source ||| target ||| links ||| count ||| source example ||| target example`.
"""

from collections.abc import Collection
from pathlib import Path

from hybrid.core.errors import ModelError
from hybrid.core.sentences import split_words
from hybrid.formats.rules import GAP, kind_of_symbol, rule_text
from hybrid.formats.text import byte_blocks


def find_examples(path: Path, rules: Collection[str]) -> dict[str, tuple[float, str]]:
    """Return the count and the example of those `rules` that it has, by their `rule_text`."""
    wanted = {_words_of(rule.partition(" -> ")[0].partition(": ")[2]) for rule in rules}
    found = {}
    lines = (
        line for block in byte_blocks(path) for line in block.decode(errors="replace").split("\n")
    )
    for line in lines:
        if _words_of(line.partition(" ||| ")[0]) in wanted and line:
            try:
                source, target, links, count, given, made = line.split(" ||| ")
                found[_text(split_words(source), split_words(target), links)] = (
                    float(count),
                    f"{given} -> {made}",
                )
            except ValueError, LookupError:
                raise ModelError(f"{path}: is damaged at '{line[:60]}'; remove the file") from None
    return {rule: found[rule] for rule in rules if rule in found}


def _words_of(side: str) -> tuple[str, ...]:
    return tuple([word for word in side.split(" ") if word[:1] != "["])


def _text(source: list[str], target: list[str], links: str) -> str:
    gaps = [at for at, symbol in enumerate(source) if kind_of_symbol(symbol) == GAP]
    made = list(range(len(source), len(source) + len(target)))
    for given, place in (map(int, link.split("-")) for link in links.split()):
        if given in gaps:
            made[place] = ~gaps.index(given)
    return rule_text(source + target, list(range(len(source))), made)
