"""Compiled kernels on disk, in place of Numba's own cache.

Its files have no checksum, so damaged machine code would be run. They also share an index, in which
two processes that compile at once can give one file to two kernels.
"""

import pickle
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import xxhash
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from hybrid.core.atomic import atomic_file
from hybrid.core.errors import HybridError
from hybrid.core.home import note_use, trim_caches

_CHECKSUM_SIZE = 16


class KernelCache(NullCache):
    """One kernel's. The `folder` is named by the sources, so nothing in it is stale."""

    def __init__(self, folder: Path, name: str) -> None:
        self._folder, self._name = folder, name

    def _path(self, signature: Any, codegen: Any) -> Path:
        processor = codegen.magic_tuple()
        key = repr((signature, processor, sys.implementation.cache_tag, sys.abiflags))
        return self._folder / f"{self._name}.{xxhash.xxh3_64_hexdigest(key.encode())}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            content = self._path(signature, context.codegen()).read_bytes()
        except OSError:
            return None
        if xxhash.xxh3_128_digest(content[_CHECKSUM_SIZE:]) != content[:_CHECKSUM_SIZE]:
            return None
        note_use(self._folder)
        # No `context.refresh()`: it takes half a second to import what only the compiler needs.
        stored, reduced = pickle.loads(content[_CHECKSUM_SIZE:])
        return CompileResult._rebuild(context, *reduced) if stored == signature else None

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:
            return
        content = dumps((signature, result._reduce()))
        with suppress(OSError, HybridError):  # without room for it, it is compiled again next time
            self._folder.mkdir(parents=True, exist_ok=True)
            with atomic_file(self._path(signature, result.codegen)) as scratch:
                scratch.write_bytes(xxhash.xxh3_128_digest(content) + content)
            trim_caches(keep=self._folder)
