"""`hybrid suite`: the share of each phenomenon's instances that a system gets right.

As in Oele (2018, 4.3.2), instances are counted in the source, and then in the output.
"""

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import Field

from hybrid.core.errors import InputError, suggest
from hybrid.core.names import Name
from hybrid.core.validation import Settings, validated
from hybrid.evaluation.files import Paths, named_files, read_outputs
from hybrid.evaluation.significance import mcnemar
from hybrid.formats.languages import base_language
from hybrid.formats.text import UTF8, read_lines, require_same_length
from hybrid.formats.toml_file import read_toml

_ANY_LANGUAGE = "any"


class _SuiteFile(Settings):
    sentences: list[str] = Field([])
    check: list[dict[str, Any]] = Field(min_length=1)


class _CheckTable(Settings):
    phenomenon: str
    source: str
    must: str | dict[str, str] = Field({})  # a pattern, or one for each target language
    must_not: str | dict[str, str] = Field({})


class Check(NamedTuple):
    phenomenon: str
    source: re.Pattern[str]
    must: re.Pattern[str] | None
    must_not: re.Pattern[str] | None

    def passed(self, instances: int, output: str) -> int:
        right = len(self.must.findall(output)) if self.must else instances * bool(output.strip())
        wrong = len(self.must_not.findall(output)) if self.must_not else 0
        return max(0, min(right, instances) - wrong)


class Suite(NamedTuple):
    sentences: list[str]
    checks: list[Check]


def read_suite(suite: Name, target: str | None = None) -> Suite:
    """Read a TOML file, or one of ours by name, with the checks for a target language."""
    ours = {path.stem: path for path in Path(__file__).parent.glob("*.toml")}
    path = ours.get(str(suite), Path(suite))
    if not path.exists():
        raise InputError(f"{suite}: no such suite; name a TOML file, or {suggest('', ours)}")
    file = validated(_SuiteFile, read_toml(path), str(path))
    checks = []
    for number, values in enumerate(file.check, 1):
        place = f"{path}: check {number}"
        table = validated(_CheckTable, values, place)
        if not (table.must or table.must_not):
            raise InputError(f"{place}: nothing to check; give `must` or `must_not`")
        texts = [_in_language(each, target) for each in (table.must, table.must_not)]
        try:
            patterns = [re.compile(text) if text else None for text in texts]
            checks += [Check(table.phenomenon, re.compile(table.source), *patterns)] * any(texts)
        except re.error as error:
            raise InputError(
                f"{place}: {error} of {error.pattern!r}; correct the pattern"
            ) from None
    return Suite(file.sentences, checks)


def _in_language(pattern: str | dict[str, str], language: str | None) -> str | None:
    if isinstance(pattern, str):
        return pattern
    return pattern.get(base_language(language or ""), pattern.get(_ANY_LANGUAGE))


def run_suite(
    suite: Name,
    hypotheses: Paths | Mapping[str, Paths],
    *,
    target: str | None = None,
    source: Name | None = None,
    encoding: str = UTF8,
) -> dict[str, Any]:
    """Check translations of the suite's own sentences, or of any `source` text.

    Return the "instances" of each phenomenon; and for each of the "systems" its "accuracy", its
    "p_values" against the best by McNemar's test, and its "failures".
    """
    sentences, checks = read_suite(suite, target)
    if source:
        sentences, systems = read_outputs(source, hypotheses, encoding)
    else:
        systems = {
            name: read_lines(paths[0], encoding) for name, paths in named_files(hypotheses).items()
        }
    for name, lines in systems.items():
        require_same_length(name, len(lines), f"the suite {suite}", len(sentences))
    cases = [
        (at, check, count)
        for check in checks
        for at, sentence in enumerate(sentences)
        if (count := len(check.source.findall(sentence)))
    ]
    if not (cases and systems):
        raise InputError(f"no check of {suite} applies; give outputs, and their language with -t")
    instances: Counter[str] = Counter()
    for _, check, count in cases:
        instances[check.phenomenon] += count
    passed = {
        name: [check.passed(n, lines[at]) for at, check, n in cases]
        for name, lines in systems.items()
    }
    results: dict[str, Any] = {name: {"accuracy": {}, "p_values": {}} for name in systems}
    for phenomenon, total in [*instances.items(), ("all", instances.total())]:
        chosen = [at for at, case in enumerate(cases) if phenomenon in (case[1].phenomenon, "all")]
        counts = {name: [each[at] for at in chosen] for name, each in passed.items()}
        best = max(counts.values(), key=sum)
        for name, own in counts.items():
            gaps = [theirs - ours for theirs, ours in zip(best, own, strict=True)]
            results[name]["accuracy"][phenomenon] = 100 * sum(own) / total
            results[name]["p_values"][phenomenon] = mcnemar(
                sum(g > 0 for g in gaps), sum(g < 0 for g in gaps)
            )
    for name, lines in systems.items():
        results[name]["failures"] = [
            {
                "line": at + 1,
                "phenomenon": check.phenomenon,
                "source": sentences[at],
                "output": lines[at],
            }
            for (at, check, count), right in zip(cases, passed[name], strict=True)
            if right < count
        ]
    return {"instances": {**instances, "all": instances.total()}, "systems": results}
