"""Copying a system's files out of the steps' folders, without losing anything of the user's."""

import logging
import shutil
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from hybrid.core.atomic import SCRATCH_PREFIX, atomic_folder, keep_copy, writing_in
from hybrid.core.errors import InputError
from hybrid.core.fingerprint import file_fingerprint
from hybrid.core.step import File
from hybrid.experiment.executor import Executor
from hybrid.experiment.store import files_in
from hybrid.formats.json_file import read_json, write_json
from hybrid.formats.moses_ini import INI
from hybrid.plugins.transfer.files import CHOSEN

_CONTENTS = "contents.json"  # the content hash of each file, as it was published

log = logging.getLogger(__name__)


def check_destination(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: is a file; name a folder")
    if (folder / INI).exists() and not (folder / _CONTENTS).exists():
        raise InputError(
            f"{folder}: holds a Moses build that hybrid did not make; name a new folder"
        )


def published_files(folder: Path) -> dict[str, Path]:
    names = read_json(folder / _CONTENTS) if (folder / _CONTENTS).exists() else {}
    return {name: path for name, path in files_in(folder).items() if name in names}


def publish(files: Mapping[str, File], executor: Executor, folder: Path) -> None:
    """Make `folder` hold `files`. A file that the user has changed is kept under another name."""
    hashes = {name: executor.content_hash(file) for name, file in files.items()}
    if not folder.exists():
        with atomic_folder(folder) as scratch:
            _copy(files, executor, scratch)
            write_json(scratch / _CONTENTS, hashes)
        return
    published = read_json(folder / _CONTENTS) if (folder / _CONTENTS).exists() else {}
    concerned = {*hashes, *published}
    present = {
        name: file_fingerprint(path) for name, path in files_in(folder).items() if name in concerned
    }
    changed = {name: file for name, file in files.items() if present.get(name) != hashes[name]}
    with writing_in(folder), TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=folder) as staging:
        _copy(changed, executor, Path(staging))
        for name, content in present.items():
            if content not in (hashes.get(name), published.get(name)):
                log.warning("Your own %s is kept as %s", name, keep_copy(folder / name))
        # The files by which a folder is opened go first and return last: a mixture never loads.
        entries = {name: files[name] for name in (CHOSEN, INI) if changed and name in files}
        _copy(entries, executor, Path(staging))
        for name in entries:
            (folder / name).unlink(missing_ok=True)
        for name in present.keys() - hashes.keys():
            (folder / name).unlink()
            if "/" in name and not any((folder / name).parent.iterdir()):
                (folder / name).parent.rmdir()
        for name in changed.keys() - entries.keys():
            (folder / name).parent.mkdir(exist_ok=True)
            Path(staging, name).replace(folder / name)
        write_json(folder / _CONTENTS, hashes)
        for name in entries:
            Path(staging, name).replace(folder / name)


def _copy(files: Mapping[str, File], executor: Executor, folder: Path) -> None:
    for name, file in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(executor.path(file), folder / name)
