"""A Transformer of the system's own corpus as a second system."""

from pathlib import Path

from hybrid.core.plugin import Plan
from hybrid.core.step import File, Job, Step
from hybrid.engine.prepare.detokenizer import Detokenizer
from hybrid.engine.prepare.preparer import Preparer
from hybrid.engine.prepare.tokenizer import tokenizer_for
from hybrid.formats.factors import surface_of
from hybrid.formats.text import read_lines, write_lines
from hybrid.plugins.chimera.steps import TRANSLATIONS
lazy from hybrid.engine.neural.translation import NeuralTranslation

TRANSFORMER = "chimera-transformer.npz"


def transformer_output(plan: Plan, model: File, text: str) -> File:
    """`text` names one of the plan's."""
    step = Step(
        f"Transformer on {text}",
        translate_by_transformer,
        model=model,
        source=plan.texts[text],
        encoding=plan.encoding,
        languages=None if plan.tokenized else [plan.source, plan.target],
        truecaser=plan.truecasers["source"],
    )
    return step / TRANSLATIONS


def translate_by_transformer(
    job: Job, model: Path, source: Path, encoding: str, languages: list[str] | None, truecaser: Path
) -> None:
    lines = read_lines(source, encoding)
    prepared = Preparer.load(languages[0], truecaser).prepare(lines) if languages else lines
    output = translated(NeuralTranslation.load(model), lines, prepared, languages, job.threads)
    write_lines(job.out / TRANSLATIONS, output)


def translated(
    network: NeuralTranslation,
    lines: list[str],
    prepared: list[str],
    languages: list[str] | None,
    threads: int,
) -> list[str]:
    """Return text like the input, as any second system does: raw if there are `languages`."""
    output = network.translate(surface_of(prepared), threads)
    if not languages:
        return output
    tokens = map(tokenizer_for(languages[0]).tokenize, lines)
    return list(map(Detokenizer(languages[1]).detokenize, output, lines, tokens, strict=True))
