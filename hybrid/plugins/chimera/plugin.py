"""Adding the second table to a system's plan, or to its ini for one input."""

import logging
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from hybrid.core.errors import InputError
from hybrid.core.plugin import LanguageModel, PhraseTable, Plan, Plugin, Request
from hybrid.core.step import File, Step
from hybrid.core.validation import OneOrMore, Settings
from hybrid.engine.decode.source import Input
from hybrid.engine.edit.classes import with_classes_for
from hybrid.engine.edit.companions import reordering_models, with_reordering_for
from hybrid.engine.edit.extending import Addition, extend
from hybrid.formats.factors import surface_of
from hybrid.formats.ini_editing import file_names, name_in, with_paths
from hybrid.formats.languages import base_language
from hybrid.formats.moses_ini import MosesIni
from hybrid.formats.text import UTF8, read_lines, require_same_length
from hybrid.linguistics.resources import catalogue
from hybrid.plugins.chimera import evidence, steps
from hybrid.plugins.chimera.second_system import run_second_system
from hybrid.plugins.chimera.steps import MODEL, SYNTHETIC, TABLE, TRANSLATIONS
from hybrid.plugins.chimera.synthetic import MODEL_ORDER, Synthetic, punctuated
from hybrid.plugins.chimera.transformer import TRANSFORMER, transformer_output, translated
from hybrid.plugins.transfer.files import TransferOptions
lazy from hybrid.engine.neural.translation import NeuralTranslation
lazy from hybrid.plugins.neural import neural_model
lazy from hybrid.plugins.transfer.steps import OUTPUT, plan_transfer, translation_step
lazy from hybrid.plugins.transfer.system import load_transfer

log = logging.getLogger(__name__)


class ChimeraOptions(Settings):
    command: OneOrMore[str] = Field(
        []
    )  # for the shell: reads source lines, writes as many translations
    function: OneOrMore[str | Callable] = Field(
        []
    )  # or "module:name": a list of lines in, and one out
    translations: OneOrMore[dict[str, str]] = Field([])  # a file for "dev" and for each test set
    language_model: bool = True  # whether the translations also become one
    timeout: float | None = Field(None, gt=0)  # seconds for each text
    # The options of deep transfer, which is the default. "if-possible" leaves it out for a
    # language that has no parser.
    transfer: TransferOptions | Literal["if-possible"] | None = None
    transformer: bool = False  # whether to train one on the corpus

    @property
    def built_in(self) -> TransferOptions | None:
        has_another = self.command or self.function or self.translations or self.transformer
        if has_another and not self.transfer:
            return None
        # The decoder is only offered the result, so it loses nothing by a translated menu.
        chosen = self.transfer if isinstance(self.transfer, TransferOptions) else TransferOptions()
        given = chosen.model_dump(exclude_unset=True)
        return TransferOptions(**{"menus": "translate", **given})


class Chimera(Plugin):
    Options = ChimeraOptions
    adapts = True

    def __init__(self, options: ChimeraOptions) -> None:
        super().__init__(options)
        self._transfer = cache(lambda folder, threads: load_transfer(folder, threads=threads))
        self._transformer = cache(lambda folder: NeuralTranslation.load(folder / TRANSFORMER))

    def plan(self, plan: Plan) -> None:
        if not plan.texts:
            raise InputError("plugins.chimera: needs text to translate; give a dev corpus")
        without = self.options.model_copy(update={"transfer": None})
        if self.options.transfer == "if-possible" and not without.built_in and _lacks_parser(plan):
            self.options = without
        targets = self._translations(plan)
        sources = [(path, plan.encoding) for path in plan.texts.values()]
        aligned = Step(
            "chimera alignment",
            steps.align_synthetic,
            languages=[plan.source, plan.target],
            sides=[sources * (len(targets) // len(sources)), targets],
            truecasers=None if plan.tokenized else list(plan.truecasers.values()),
            tables=plan.own_tables,
        )
        synthetic, kinds = aligned / SYNTHETIC, plan.reordering_types
        table = Step(
            "chimera table",
            steps.second_table,
            synthetic=synthetic,
            reordering=kinds,
            tables=plan.own_tables,
        )
        plan.files |= {TABLE: table / TABLE, SYNTHETIC: synthetic}
        observed = {kind: table / kind for kind in kinds}
        plan.tables.append(PhraseTable(TABLE, 4 + evidence.SCORE_COUNT, reordering=observed))
        if self.options.language_model:
            model = Step("chimera language model", steps.second_language_model, synthetic=synthetic)
            plan.files[MODEL] = model / MODEL
            plan.language_models.append(LanguageModel(MODEL, MODEL_ORDER))

    def _translations(self, plan: Plan) -> list[tuple[File, str]]:
        """Return each system's file for each text, with its encoding."""
        options, texts = self.options, plan.texts
        made: list[File] = [
            step(system, text, plan, options.timeout) / TRANSLATIONS
            for step, systems in (
                (steps.command_step, options.command),
                (steps.function_step, options.function),
            )
            for system in systems
            for text in texts
        ]
        if built_in := options.built_in:
            plan.files |= (model := plan_transfer(plan, built_in))
            made += [translation_step(plan, built_in, model, text) / OUTPUT for text in texts]
        if options.transformer:
            network = neural_model(plan, "transformer", plan.prepared, "chimera")
            plan.files[TRANSFORMER] = network
            made += [transformer_output(plan, network, text) for text in texts]
        given = [path for files in options.translations for path in _checked(files, plan)]
        return [*((file, UTF8) for file in made), *((path, plan.encoding) for path in given)]

    def stored_options(self) -> dict[str, Any] | None:
        """The built-in systems are data, and lie in the model's folder. Others are named again."""
        if self.options.transformer:
            return {"transformer": True} | ({"transfer": {}} if self.options.built_in else {})
        return {} if self.options.built_in else None

    def adapt(self, request: Request, ini: list[str], folder: Path) -> list[str]:
        """The new pairs join those that the weights were tuned with, so that counts are alike."""
        places = (place / SYNTHETIC for place in (folder, request.model))
        stored = next(filter(Path.exists, places), None)
        corpus = Synthetic.read(stored) if stored else Synthetic([], [], [])
        sources = request.prepare(request.lines, 0)
        is_built_in = self.stored_options() is not None
        if is_built_in and set(corpus.sources).issuperset(surface_of(sources)):
            return ini
        outputs = self._second_translations(request, sources)
        targets = [line for output in outputs for line in output]
        if not any(map(str.strip, targets)):
            return ini
        language = None if request.tokenized else request.languages[1]
        sides = sources * len(outputs), punctuated(request.prepare(targets, 1), language)
        own_tables = [table for table in request.tables if table.name != TABLE]
        corpus = corpus.extended(*sides, own_tables, request.threads)
        corpus.write(folder / SYNTHETIC)  # for a further second system
        build = MosesIni.parse(ini, request.ini)
        return list(_with_second_table(build, corpus, own_tables, folder, request.threads).lines)

    def _second_translations(self, request: Request, prepared: list[str]) -> list[list[str]]:
        options = self.options
        systems = options.command + [steps.resolve_function(f, Path()) for f in options.function]
        outputs = [
            run_second_system(system, request.lines, request.name, Path(), options.timeout)
            for system in systems
        ]
        if options.built_in:
            given = Input(request.lines, request.name, conllu=request.conllu)
            system = self._transfer(request.model, request.threads)
            outputs.append(system.translate_input(given, request.tokenized))
        if options.transformer:
            network = self._transformer(request.model)
            languages = None if request.tokenized else list(map(str, request.languages))
            outputs.append(translated(network, request.lines, prepared, languages, request.threads))
        return outputs


def _lacks_parser(plan: Plan) -> bool:
    """A published parser is not lacking: if it is not installed, an error says how to get it."""
    for side, code in ("source", plan.source), ("target", plan.target):
        language = base_language(code)
        models = catalogue.spacy_model(language), catalogue.udpipe_model(language)
        if side not in plan.conllu and not any(model.is_available for model in models):
            log.info("There is no parser for '%s', so the system has no deep transfer.", code)
            return True
    return False


def _with_second_table(
    ini: MosesIni, corpus: Synthetic, own_tables: list[Path], folder: Path, threads: int
) -> MosesIni:
    kinds = sorted({str(model.kind) for model in reordering_models(ini)})
    observed = corpus.write_tables(folder / TABLE, kinds, own_tables, threads)
    named = {Path(name).name for name in file_names(ini)}
    if TABLE not in named:
        return extend(ini, folder / TABLE, Addition(), folder, threads, observed).ini
    if MODEL in named:
        corpus.write_language_model(folder / MODEL)

    def replaced(name: str) -> str:
        return name_in(ini, folder / Path(name).name) if Path(name).name in (TABLE, MODEL) else name

    surface, ini = ((0,), (0,)), with_classes_for(ini, folder / TABLE, folder)
    return with_reordering_for(
        with_paths(ini, replaced), folder / TABLE, surface, folder, observed, threads
    )


def _checked(given: dict[str, str], plan: Plan) -> list[Path]:
    if given.keys() != plan.texts.keys():
        raise InputError(
            f"plugins.chimera: translations has {', '.join(given) or 'no keys'} but the "
            f"experiment has {', '.join(plan.texts)}; give one file for each"
        )
    paths = [plan.folder / given[name] for name in plan.texts]
    for path, source in zip(paths, plan.texts.values(), strict=True):
        counts = [len(read_lines(file, plan.encoding)) for file in (path, source)]
        require_same_length(str(path), counts[0], str(source), counts[1])
    return paths
