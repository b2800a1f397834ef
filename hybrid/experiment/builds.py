"""What a system is before plugins add to it: trained from the corpus, or an existing build."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from hybrid.core.errors import InputError
from hybrid.core.plugin import Plan
from hybrid.core.step import File, Step
from hybrid.engine.backends import check_loadable
from hybrid.engine.decode.feature import ON_DISK, TABLE
from hybrid.engine.edit.charting import GLUE, with_chart_search
from hybrid.engine.edit.linking import suits_operations
from hybrid.engine.edit.outline import text_tables
from hybrid.engine.recipe import Recipe
from hybrid.experiment import layout, moses_steps, rule_steps, sequence_steps, training_steps
from hybrid.experiment.config import Data, System
from hybrid.experiment.decoding_steps import TUNING_LOG
from hybrid.experiment.publish import published_files
from hybrid.experiment.untuned_ini import untuned_ini
from hybrid.formats import on_disk
from hybrid.formats.class_table import CLASS_TABLE, FACTORS
from hybrid.formats.ini_editing import with_arguments, with_paths, with_replaced, writable_name
from hybrid.formats.moses_ini import INI, MosesIni
from hybrid.formats.text import require_file
from hybrid.system.folder import DESCRIPTION, PRIORS, SOURCE, TARGET, TYPOGRAPHY, ModelFolder

_RESULT = re.compile(r".*\.hyp|(moses|tuning)\.run\d+\.\w+")
_GLUE_WEIGHT = 1  # as in Moses. With syntax it has -100, from which tuning would never return
_SIDES = {"source": SOURCE, "target": TARGET}


class Build(NamedTuple):
    ini: MosesIni
    files: dict[str, File]  # by the name that they have in the system's folder
    phrase_tables: list[File]  # those that are text
    plugins: Mapping[str, dict[str, Any]] = {}  # the stored options of any that it already has
    conllu_tokens: Sequence[str] = ()
    links: File | None = None  # that its tables were made from


class TrainedBuild:
    def __init__(self, data: Data, system: System) -> None:
        assert data.train
        self._system, self._data, self._typed = system, data, data.train.target
        texts = (data.source, data.train.source), (data.target, data.train.target)
        steps = {
            side: Step(
                f"prepare {code}",
                training_steps.prepare,
                text=path,
                language=code,
                tokenized=data.tokenized,
                encoding=data.encoding,
                conllu=conllu,
            )
            for side, (code, path), conllu in zip(_SIDES, texts, data.train.conllu, strict=True)
        }

        def files(name: str) -> dict[str, File]:
            return {side: step / name for side, step in steps.items()}

        self.plan = plan = _blank_plan(data, system, files(training_steps.TRUECASER))
        plan.corpus, plan.tokens = files(training_steps.TEXT), files(training_steps.TOKENS)
        plan.prepared = dict(plan.corpus)
        plan.conllu = {
            side: path for side, path in zip(_SIDES, data.train.conllu, strict=True) if path
        }
        self._has_own_links = bool(data.alignment)
        # Of the corpus as it is before plugins, so that systems share it.
        plan.links = data.alignment or self._links("align", system.recipe)
        length = system.recipe.max_sentence_length
        arguments = {**plan.corpus, "links": plan.links, "max_sentence_length": length}
        self._priors = Step("alignment priors", training_steps.learn_priors, **arguments) / PRIORS

    def _links(self, name: str, recipe: Recipe, **factors: str) -> File:
        settings = {
            "max_sentence_length": recipe.max_sentence_length,
            "aligner": recipe.aligner._asdict(),
        }
        step = Step(name, training_steps.align, **self.plan.corpus, **settings, **factors)
        return step / training_steps.LINKS

    def build(self) -> Build:
        """Return what the plan now describes."""
        plan, name, moses = self.plan, self._system.name, self._system.moses
        recipe = Recipe.resolve(plan.recipe, name)
        if recipe.model == "hierarchical" or plan.rule_tables:
            recipe = recipe.for_chart()
        added = ((table.input_factors, table.output_factors) for table in plan.tables)
        if not all(suits_operations(*each) for each in (*recipe.translation_maps, *added)):
            recipe = recipe.model_copy(update={"operation_order": 0})
        steps, backend = (moses_steps, {"moses": moses}) if moses else (training_steps, {})
        settings = recipe.model_dump(include=training_steps.TABLE_KEYS)
        links = plan.links
        if (factors := recipe.alignment_factors) and not self._has_own_links:
            links = self._links(f"align factors {factors}", recipe, factors=factors)
        arguments: dict[str, Any] = {
            **plan.corpus,
            "links": links,
            "settings": settings,
            **(backend or {"backoff": recipe.backoff_tables}),
        }
        read = max([0, *(max(table.input_factors) for table in plan.tables)])
        ini = untuned_ini(recipe, read, Path(name, INI))
        if plan.phrase_pairs and (moses or recipe.model != "phrase"):
            raise InputError(
                f"{name}: only our own phrase tables take further pairs; remove the plugin"
            )
        if recipe.model == "hierarchical":
            (ini, files), phrase_tables = self._hierarchical(ini, recipe, links), []
        else:
            arguments |= {"pairs": plan.phrase_pairs} if plan.phrase_pairs else {}
            tables = Step("tables", steps.build_tables, **arguments)
            files = {file: tables / file for file in layout.all_tables(recipe)}
            phrase_tables = [files[layout.phrase_table(each)] for each in recipe.translation_maps]
        text = plan.model_text or plan.corpus["target"]
        for factor, order in recipe.language_models:
            arguments = {"text": text, "factor": factor, "order": order, **backend}
            model = Step("language model", steps.build_language_model, **arguments)
            if recipe.monolingual and factor == 0:
                model = self._interpolated_model(recipe, text, order)
            files[layout.language_model(factor, order)] = model / training_steps.MODEL
        files |= self._further_files(recipe, links, text)
        languages = {"source": plan.source, "target": plan.target}
        adopted = [languages[side] for side in plan.conllu if not plan.tokenized]
        return Build(ini, files, phrase_tables, {}, adopted, links)

    def _interpolated_model(self, recipe: Recipe, text: File, order: int) -> Step:
        plan, dev = self.plan, self._data.dev

        def prepared(path: Path) -> File:
            if plan.tokenized:
                return path
            known = {"language": plan.target, "truecaser": plan.truecasers["target"]}
            step = Step(
                f"prepare {path.name}",
                training_steps.prepare_like,
                text=path,
                encoding=plan.encoding,
                **known,
            )
            return step / training_steps.TEXT

        others = {name: prepared(require_file(plan.folder / name)) for name in recipe.monolingual}
        arguments = {"text": text, "others": others, "dev": dev and prepared(dev.target)}
        action = training_steps.build_interpolated_model
        return Step("interpolated language model", action, order=order, **arguments)

    def _further_files(self, recipe: Recipe, links: File | None, text: File) -> dict[str, File]:
        """Our own engine makes these, whatever the back end."""
        plan, files = self.plan, dict[str, File]({PRIORS: self._priors})
        arguments: dict[str, Any]
        if recipe.operation_order:
            step = Step(
                "operation sequence model",
                sequence_steps.build_operation_model,
                **plan.corpus,
                links=links,
                max_sentence_length=recipe.max_sentence_length,
                order=recipe.operation_order,
            )
            files[layout.OPERATION_MODEL] = step / training_steps.MODEL
        if recipe.has_word_classes:
            arguments = {
                "text": text,
                "target": plan.corpus["target"],
                "count": recipe.word_classes,
            }
            step = Step("word classes", sequence_steps.build_class_models, **arguments)
            models = (layout.language_model(factor, layout.CLASS_ORDER) for factor in FACTORS)
            files |= {name: step / name for name in (CLASS_TABLE, *models)}
        if recipe.typography and not plan.tokenized:
            arguments = {"text": self._typed, "encoding": plan.encoding, **plan.tokens}
            step = Step("typography", training_steps.learn_target_typography, **arguments)
            files[TYPOGRAPHY] = step / TYPOGRAPHY
        return files

    def _hierarchical(
        self, ini: MosesIni, recipe: Recipe, links: File | None
    ) -> tuple[MosesIni, dict[str, File]]:
        plan, settings = self.plan, recipe.model_dump(include=rule_steps.RULE_KEYS)
        step = Step(
            "rules",
            rule_steps.build_rules,
            **plan.corpus,
            links=links,
            trees=dict(plan.trees),
            settings=settings,
        )
        (line,) = (line for line in ini.features() if line.is_table)
        is_checked = "source" in plan.trees
        if is_checked:
            ini = with_replaced(ini, {line.entry: line.entry.text.replace(TABLE, ON_DISK)})
        path = rule_steps.ON_DISK if is_checked else rule_steps.RULES
        ini = with_arguments(ini, line, {"path": path})
        ini = with_chart_search(ini, GLUE, _GLUE_WEIGHT * (not plan.trees))
        return ini, {name: step / name for name in rule_steps.rule_files(is_checked)}


class ExistingBuild:
    """Its files are copied into the system's folder, except binary tables, which stay in place."""

    def __init__(self, data: Data, system: System) -> None:
        assert system.ini
        self._name = system.name
        self._folder = folder = ModelFolder.open(system.ini, data.source, data.target)
        check_loadable(folder.ini, system.moses)
        self._tables: list[File] = list(text_tables(folder.ini))
        truecasers: dict[str, File] = {
            name: folder.truecaser_file(side)
            or Step(f"{name} casing", training_steps.learn_casing, tables=self._tables, side=side)
            / training_steps.TRUECASER
            for name, side in _SIDES.items()
        }
        self.plan = _blank_plan(data, system, truecasers)

    def build(self) -> Build:
        folder = self._folder
        results = (INI, DESCRIPTION, TUNING_LOG)
        files: dict[str, File] = {
            name: path
            for name, path in published_files(folder.home).items()
            if name not in results and not _RESULT.fullmatch(name)
        }

        def adopt(name: str) -> str:
            path = folder.ini.file_of(name)
            if files.keys() >= set(on_disk.file_names(name)):
                return name
            if not path.is_file():
                return writable_name(path.absolute())
            is_taken = files.get(path.name, path) != path or path.name in results
            name = f"{len(files)}.{path.name}" if is_taken else path.name
            files[name] = path
            return name

        lines = with_paths(folder.ini, adopt).lines
        return Build(
            MosesIni.parse(lines, Path(self._name, INI)),
            files,
            self._tables,
            folder.plugins,
            folder.conllu_tokens,
        )


def _blank_plan(data: Data, system: System, truecasers: dict[str, File]) -> Plan:
    return Plan(
        source=data.source,
        target=data.target,
        tokenized=data.tokenized,
        encoding=data.encoding,
        folder=data.folder,
        texts={name: files.source for name, files in data.held_out.items()},
        recipe=system.recipe.model_dump(),
        corpus={},
        chosen=frozenset(system.recipe.model_fields_set),
        truecasers=truecasers,
    )
