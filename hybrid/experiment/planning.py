"""Turning a system's settings into steps. Equal steps of different systems merge in the graph."""

import re
from dataclasses import dataclass, field

from hybrid.core.errors import InputError
from hybrid.core.plugin import Plan, in_order, xml_mode
from hybrid.core.step import File, Step
from hybrid.engine.edit import companions
from hybrid.engine.edit.adding import with_language_model
from hybrid.engine.recipe import Recipe
from hybrid.experiment import decoding_steps
from hybrid.experiment.builds import Build, ExistingBuild, TrainedBuild
from hybrid.experiment.config import Data, System
from hybrid.experiment.decoding_steps import TUNING_LOG
from hybrid.experiment.extending import with_phrase_table, with_rule_table
from hybrid.experiment.untuned_ini import check_paths
from hybrid.formats.ini_editing import with_section
from hybrid.formats.moses_ini import INI
from hybrid.plugins.transfer.files import TransferOptions
from hybrid.system.folder import DESCRIPTION, Description, truecaser_name
lazy from hybrid.plugins.transfer.steps import plan_transfer, translation_step

_FILE_NAME = re.compile(r"(\w[^/\\]*/)?\.?[^./\\][^/\\]*")  # perhaps in a folder


@dataclass
class PlannedSystem:
    files: dict[str, File]  # of its folder, by name; its translations of the test sets too
    translations: dict[str, list[Step]]  # by test set: one for each run
    tunings: dict[str, File] = field(default_factory=dict)  # the log of each run, by its label
    is_traced: bool = True  # whether its steps say how each translation came about


def plan_model(data: Data, system: System) -> tuple[Plan, dict[str, File]]:
    """Return the plan as the plugins leave it, and the files of the untuned model."""
    origin = ExistingBuild(data, system) if system.ini else TrainedBuild(data, system)
    plan = origin.plan
    if len(names := [name for name, plugin in system.plugins.items() if plugin.uses_trees]) > 1:
        raise InputError(f"{system.name}: {' and '.join(names)} each take over its trees; keep one")
    for plugin in in_order(system.plugins.values()):
        so_far = origin.build()
        plan.own_tables = so_far.phrase_tables
        models = companions.reordering_models(so_far.ini)
        plan.reordering_types = sorted({str(model.kind) for model in models})
        if plugin.comes_last:
            plan.links = so_far.links
        plugin.plan(plan)
    build = origin.build()
    if not system.ini:
        check_paths(build.ini)
    plan.links = build.links
    return plan, _untuned_model(build, plan, system)


def plan_system(data: Data, system: System) -> PlannedSystem:
    if system.transfer:
        return _transfer_system(data, system, system.transfer)
    plan, model = plan_model(data, system)
    common = {"tokenized": data.tokenized, "encoding": data.encoding, "moses": system.moses}
    settings = Recipe.resolve(plan.recipe, system.name).tuning
    planned = PlannedSystem(dict(model), {name: [] for name in data.tests})
    is_tuned = data.dev and system.tune
    for run in range(system.runs if is_tuned else 1):
        label, infix = (
            (f"{system.name}, run {run + 1}", f".run{run + 1}") if run else (system.name, "")
        )
        files = model
        if data.dev and is_tuned:
            tuning = Step(
                f"{label}: tune",
                decoding_steps.tune,
                files=model,
                source=data.dev.source,
                reference=data.dev.target,
                conllu=data.dev.conllu,
                settings=settings | {"seed": settings["seed"] + run},
                **common,
            )
            files = model | {INI: tuning / INI}
            planned.files[f"moses{infix}.ini"] = tuning / INI
            planned.files[f"tuning{infix}.json"] = planned.tunings[label] = tuning / TUNING_LOG
        for name, test in data.tests.items():
            arguments = {"files": files, "source": test.source, "conllu": test.conllu[0], **common}
            step = Step(f"{label}: translate {name}", decoding_steps.translate, **arguments)
            planned.translations[name].append(step)
            planned.files[f"{name}{infix}.hyp"] = step / decoding_steps.OUTPUT
    return planned


def _transfer_system(data: Data, system: System, options: TransferOptions) -> PlannedSystem:
    plan = TrainedBuild(data, system).plan
    files = plan_transfer(plan, options)
    steps = {name: translation_step(plan, options, files, name) for name in data.tests}
    outputs = {f"{name}.hyp": step / decoding_steps.OUTPUT for name, step in steps.items()}
    return PlannedSystem(
        files | outputs, {name: [step] for name, step in steps.items()}, is_traced=False
    )


def _untuned_model(build: Build, plan: Plan, system: System) -> dict[str, File]:
    ini, files = build.ini, dict(build.files)
    for side, language in ("source", plan.source), ("target", plan.target):
        files[truecaser_name(language)] = plan.truecasers[side]
    for name in plan.files:
        if name in (*files, INI, DESCRIPTION) or not _FILE_NAME.fullmatch(name):
            raise InputError(
                f"{system.name}: a plugin cannot add '{name}'; it needs a name of its own"
            )
    files |= plan.files
    for rules in plan.rule_tables:
        ini = with_rule_table(ini, rules, files)
    for table in plan.tables:
        ini = with_phrase_table(ini, table, files)
    for model in plan.language_models:
        ini = with_language_model(ini, *model)
    stored = dict(build.plugins)
    if mode := xml_mode(list(system.plugins.values())):
        ini = with_section(ini, "xml-input", [mode])
    for name, plugin in system.plugins.items():
        if (options := plugin.stored_options()) is not None:
            stored[name] = options
    description = Description(
        source=plan.source,
        target=plan.target,
        plugins=stored,
        conllu_tokens=list(build.conllu_tokens),
    )
    configuration = Step(
        f"{system.name}: configure",
        decoding_steps.configure,
        ini=list(ini.lines),
        description=description.model_dump(),
    )
    return files | {name: configuration / name for name in (INI, DESCRIPTION)}
