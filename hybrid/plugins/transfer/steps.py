"""A transfer system as steps of an experiment."""

from pathlib import Path
from typing import Any

from hybrid.core.plugin import Plan
from hybrid.core.step import File, Job, Step
from hybrid.engine.decode.source import Input
from hybrid.formats.conllu import conllu_beside
from hybrid.formats.json_file import write_json
from hybrid.formats.text import read_lines, write_lines
from hybrid.linguistics.wordnet.loading import load_wordnet
from hybrid.plugins.transfer.files import CHOSEN, LEARNED, TransferOptions
from hybrid.plugins.transfer.learning import learn_transfer
from hybrid.plugins.transfer.stored import read_model
from hybrid.plugins.transfer.system import TransferSystem
from hybrid.plugins.trees.parsed import parse_step, parser_for

OUTPUT = "output"
_SIDES = "source", "target"


def plan_transfer(plan: Plan, options: TransferOptions) -> dict[str, File]:
    """Return the system's files, by name."""
    parses = [parse_step(plan, side, "chimera") for side in _SIDES]
    chosen = options.resolved(plan.folder, [plan.source, plan.target])
    learning = Step(
        "train transfer",
        learn_transfer,
        languages=[plan.source, plan.target],
        tokens=[plan.tokens[side] for side in _SIDES],
        parses=parses,
        links=plan.links,
    )
    choosing = Step("configure transfer", configure_transfer, chosen=chosen.model_dump())
    return {LEARNED: learning / LEARNED, CHOSEN: choosing / CHOSEN}


def translation_step(
    plan: Plan, options: TransferOptions, files: dict[str, File], text: str
) -> Step:
    """`text` names one of the plan's."""
    conllu = conllu_beside(plan.texts[text])
    return Step(
        f"transfer {text}",
        translate_by_transfer,
        files=files,
        source=plan.texts[text],
        conllu=conllu,
        tokenized=plan.tokenized,
        encoding=plan.encoding,
        resources=[
            None if conllu else parser_for(plan.source).version,
            options.lexical_choice and load_wordnet([plan.source, plan.target]).version,
        ],
    )


def configure_transfer(job: Job, chosen: dict[str, Any]) -> None:
    write_json(job.out / CHOSEN, chosen)


def translate_by_transfer(
    job: Job,
    files: dict[str, Path],
    source: Path,
    conllu: Path | None,
    tokenized: bool,
    encoding: str,
    resources: list[str | None],
) -> None:
    """The versions of the `resources` are an argument only so that new ones run it again."""
    system = TransferSystem(*read_model(files[LEARNED], files[CHOSEN]), job.threads)
    given = Input(read_lines(source, encoding), str(source), conllu=conllu)
    write_lines(job.out / OUTPUT, system.translate_input(given, tokenized))
