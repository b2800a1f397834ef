"""The rules behind translations, as `explain` and the report show them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from hybrid.core.plugin import Notes
from hybrid.core.translation import FiredRule, Phrase, Translation
from hybrid.engine.edit.outline import is_glue
from hybrid.formats.moses_ini import MosesIni
from hybrid.formats.on_disk import examples_name
from hybrid.formats.rule_examples import find_examples


class RuleUse(NamedTuple):
    first: FiredRule
    times: int


def has_gaps(phrase: Phrase) -> bool:
    return ",1]" in phrase.rule  # its first; brackets in words are escaped


def without_glue(ini: MosesIni, phrases: Iterable[Phrase]) -> Iterator[Phrase]:
    """Glue only sets things side by side, in chains that would bury the other rules."""
    glue = {
        line.name for line in ini.features() if line.is_table and is_glue(line) and ini.is_chart
    }
    kept: list[int] = []  # the depths of the rules above that are not glue
    for phrase in phrases:
        kept = [depth for depth in kept if depth < phrase.depth]
        if phrase.origin not in glue:
            yield phrase._replace(depth=len(kept))
            kept.append(phrase.depth)


def rules_used(
    ini: MosesIni,
    sources: Sequence[Sequence[str]],
    translations: Sequence[Translation],
    notes: Sequence[Notes],
) -> list[RuleUse]:
    """Return the rules of plugins and those with gaps, most used first."""
    fired = [rule for each in notes for rule in each.rules]
    for words, translation in zip(sources, translations, strict=True):
        for phrase in without_glue(ini, translation.phrases) if ini.is_chart else ():
            if has_gaps(phrase):
                given = " ".join(words[phrase.source.start : phrase.source.stop])
                made = " ".join(translation.words[phrase.target.start : phrase.target.stop])
                fired.append(
                    FiredRule(phrase.rule, phrase.origin, given, made, phrase.entries[0].frequency)
                )
    uses: dict[tuple[str, str], list[FiredRule]] = {}
    for rule in fired:
        uses.setdefault((rule.origin, rule.rule), []).append(rule)
    for line in (line for line in ini.features() if line.is_table and "path" in line.arguments):
        wanted = {rule for origin, rule in uses if origin == line.name}
        file = ini.resolve(examples_name(line.arguments["path"]))
        for text, (count, example) in (
            find_examples(file, wanted).items() if wanted and file.is_file() else ()
        ):
            own = uses[line.name, text]
            own[0] = own[0]._replace(frequency=count, example=example)
    return sorted(
        (RuleUse(each[0], len(each)) for each in uses.values()), key=lambda use: -use.times
    )
