"""`hybrid run`: the main job."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from hybrid.core.atomic import SCRATCH_PREFIX
from hybrid.core.budget import Memory, bytes_of, limited
from hybrid.core.errors import InputError
from hybrid.core.names import Name
from hybrid.core.step import File, Step
from hybrid.core.threads import thread_count
from hybrid.evaluation.report.page import write_report
from hybrid.experiment.cluster import cluster_runner
from hybrid.experiment.config import Data, read_experiment
from hybrid.experiment.decoding_steps import OUTPUT, TRACE
from hybrid.experiment.executor import Executor, LocalRunner
from hybrid.experiment.planning import PlannedSystem, plan_system
from hybrid.experiment.preflight import check_data
from hybrid.experiment.publish import check_destination, publish
from hybrid.experiment.scoring_step import VIEW, score
from hybrid.formats.json_file import read_json, write_json

FORMAT_VERSION = 1
_Systems = dict[str, PlannedSystem]


def run(
    experiment: Name,
    output: Name,
    *,
    dry_run: bool = False,
    moses: Name | None = None,
    scheduler: str | None = None,
    memory: Memory = None,
    threads: int | None = None,
) -> dict[str, Any]:
    """Train, tune, translate, score and report. Return what `results.json` holds.

    Steps that an earlier run finished in `output` are reused. A dry run checks the input, writes
    nothing, and returns only "steps". `moses` is the folder of an installed Moses, as a back end.
    With the address of a Dask `scheduler`, its workers do the work. `memory` and `threads` are then
    those of each task; by default its share of the worker's memory, and one thread.
    """
    out, memory = Path(output), bytes_of(memory)
    threads = thread_count(1 if scheduler and threads is None else threads)
    data, systems, metrics = read_experiment(Path(experiment), Path(moses) if moses else None)
    for folder in out, *(out / "systems" / system.name for system in systems):
        check_destination(folder)
    check_data(data, systems, metrics)
    planned = {system.name: plan_system(data, system) for system in systems}
    scorings = {name: _scoring(data, name, planned, metrics) / VIEW for name in data.tests}
    files = [file for system in planned.values() for file in system.files.values()]
    executor = Executor([*files, *scorings.values()], out / "steps")
    if dry_run:
        return {"steps": executor.survey()}
    with _exclusively(out), limited(memory):
        if scheduler:
            plugins = {name for system in systems for name in system.plugins}
            with cluster_runner(
                scheduler, out / "steps", executor.inputs(), plugins, threads
            ) as runner:
                steps = executor.run(runner, absolute=True)
            _clear_leftovers(out)  # of workers that died
        else:
            steps = executor.run(LocalRunner(threads))
        for name, system in planned.items():
            publish(system.files, executor, out / "systems" / name)
        tuning = {
            label: read_json(executor.path(file))["dev_bleu"]
            for system in planned.values()
            for label, file in system.tunings.items()
        }
        views = [_view(name, file, planned, executor) for name, file in scorings.items()]
        title = f"{Path(experiment).stem}: {data.source} to {data.target}"
        write_report(out / "report.html", title, views, tuning, steps)
        by_set = {view["name"]: view["scores"] for view in views}
        results = views[0]["scores"] | {"test_sets": by_set, "dev_bleu": tuning}
        results |= {"steps": steps, "format": FORMAT_VERSION}
        write_json(out / "results.json", results)
    return results


def _scoring(data: Data, name: str, planned: _Systems, metrics: list[str]) -> Step:
    test = data.tests[name]
    return Step(
        f"score {name}",
        score,
        name=name,
        outputs=[
            (system, [step / OUTPUT for step in each.translations[name]])
            for system, each in planned.items()
        ],
        texts={
            "source": test.source,
            "reference": test.target,
            "training": data.train and data.train.target,
            "tags": None if data.tokenized else test.conllu[1],
        },
        languages=[data.source, data.target],
        metrics=metrics,
        tokenized=data.tokenized,
        encoding=data.encoding,
    )


def _view(name: str, file: File, planned: _Systems, executor: Executor) -> dict[str, Any]:
    view = read_json(executor.path(file))
    traces: dict[str, Any] = {
        system: read_json(executor.path(each.translations[name][0] / TRACE))
        if each.is_traced
        else {"links": [], "usage": {}, "rules": []}
        for system, each in planned.items()
    }
    view["segments"]["traces"] = [trace["links"] for trace in traces.values()]
    return view | {
        key: {name: each[key] for name, each in traces.items() if each[key]}
        for key in ("usage", "rules")
    }


@contextmanager
def _exclusively(out: Path) -> Iterator[None]:
    """Hold the output folder, and clear away what a killed run left in it."""
    (out / "steps").mkdir(parents=True, exist_ok=True)
    lock = FileLock(out / "steps" / ".lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"{out}: another run is using it; wait, or name another folder") from None
    try:
        _clear_leftovers(out)
        yield
    finally:
        lock.release()


def _clear_leftovers(out: Path) -> None:
    for place in "steps", "systems", "systems/*":
        for leftover in out.glob(f"{place}/{SCRATCH_PREFIX}*"):
            shutil.rmtree(leftover, ignore_errors=True)
