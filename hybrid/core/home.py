"""Where caches live, and how they are kept within a size."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

SIZE_LIMIT = 8 << 30  # bytes; past it, the entries used longest ago are deleted
IN_USE = 3600  # seconds for which a used entry is spared, since one model may pass the limit
_CACHES = "compiled", "kernels", "encoded"  # each entry is a folder in one of these


def home() -> Path:
    """Return `HYBRID_HOME`, by default the user's cache folder. It is safe to delete."""
    return Path(os.environ.get("HYBRID_HOME") or user_cache_path("hybrid"))


def note_use(entry: Path) -> None:
    with suppress(OSError):  # it may be read-only
        os.utime(entry)


def trim_caches(keep: Path) -> None:
    with suppress(FileNotFoundError):  # another process is trimming too
        entries = [each for name in _CACHES for each in (home() / name).glob("[!.]*/")]
        total = 0
        for entry in sorted(entries, key=lambda each: -each.stat().st_mtime):
            total += sum(file.stat().st_size for file in entry.rglob("*"))
            is_idle = time.time() - entry.stat().st_mtime >= IN_USE
            if total > SIZE_LIMIT and is_idle and entry != keep:
                shutil.rmtree(entry)
                entry.with_suffix(".lock").unlink(missing_ok=True)
