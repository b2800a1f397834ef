"""`hybrid train`: one system, without the rest of an experiment."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hybrid.core.atomic import SCRATCH_PREFIX
from hybrid.core.budget import Memory, bytes_of, limited
from hybrid.core.names import Name
from hybrid.core.threads import thread_count
from hybrid.experiment.config import Data, System
from hybrid.experiment.executor import Executor, LocalRunner
from hybrid.experiment.planning import plan_system
from hybrid.experiment.preflight import check_data
from hybrid.experiment.publish import check_destination, publish
from hybrid.formats.text import UTF8
from hybrid.plugins.transfer.files import TransferOptions, with_plain_paths


def train(
    corpus: Name,
    source: str,
    target: str,
    output: Name,
    *,
    dev: Name | None = None,
    tokenized: bool = False,
    alignment: Name | None = None,
    moses: Name | None = None,
    encoding: str = UTF8,
    memory: Memory = None,
    threads: int | None = None,
    **settings: Any,
) -> Path:
    """Train a system into the folder `output`, tuned if there is a `dev` corpus.

    `settings` are the keys of a system in an experiment file, such as `preset="moses"`.
    `moses` is the folder of an installed Moses, to do the work instead of our engine.
    """
    folder, threads, memory = Path(output), thread_count(threads), bytes_of(memory)
    paths = {"train": corpus, "dev": dev, "alignment": alignment}
    values = {key: os.fspath(path) for key, path in paths.items() if path is not None}
    text = {"source": source, "target": target, "tokenized": tokenized, "encoding": encoding}
    backend = ("moses", Path(moses)) if moses else ("hybrid", None)
    system = System.resolve(folder.name or "model", settings, "train", Path(), *backend)
    data = Data.resolve(values | text, Path(), "train")
    check_destination(folder)
    check_data(data, [system])
    files = plan_system(data, system).files
    # The steps' files are as large as the model's, so they go on the disk that it will be on.
    nearest = next(each for each in (folder, *folder.resolve().parents) if each.is_dir())
    with TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=nearest) as store, limited(memory):
        executor = Executor(files.values(), Path(store))
        executor.run(LocalRunner(threads))
        publish(files, executor, folder)
    return folder


def train_transfer(corpus: Name, source: str, target: str, output: Name, **keys: Any) -> Path:
    """Train a deep-transfer system into the folder `output`.

    `keys` are the options of `load_transfer`, which the model then keeps, and those of `train` that
    concern the corpus and its alignment.
    """
    options = {key: keys.pop(key) for key in TransferOptions.model_fields if key in keys}
    return train(corpus, source, target, output, transfer=with_plain_paths(options), **keys)
