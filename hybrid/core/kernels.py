"""The decorators that turn a function into machine code.

Compiled functions never allocate: their Python face passes in every array that they write. That
lets Numba's reference counting be turned off, which would otherwise cost two atomic operations
for each array in each call, on counters that all threads share.
"""

import logging
from collections.abc import Callable
from typing import Any

import numba
from numba.core import event
from numba.extending import register_jitable

from hybrid.core.fingerprint import code_fingerprint, fingerprint
from hybrid.core.home import home
from hybrid.core.kernel_cache import KernelCache

_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_kernels: set[object] = set()
log = logging.getLogger(__name__)


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    return _compiled(function)


def vector_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Like `kernel`, but sums may be added up in any order, and so several numbers at a time."""
    return _compiled(function, fastmath={"reassoc", "contract", "arcp"})


def _compiled[Function: Callable[..., Any]](function: Function, **options: Any) -> Function:
    # Numba's own check sees only the kernel's file, not the files of what the kernel calls.
    version = fingerprint(
        code_fingerprint(function.__module__), numba.__version__, numba.config.BOUNDSCHECK
    )
    compiled = numba.njit(nogil=True, no_cfunc_wrapper=True, **_OPTIONS, **options)(function)
    compiled._cache = KernelCache(home() / "kernels" / version, function.__name__)
    _kernels.add(compiled)
    return compiled


def inline[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that only compiled code calls, into each of its callers."""
    return register_jitable(forceinline=True, **_OPTIONS)(function)


class _CompileNotice(event.Listener):
    """Explains the pause, the first time that a kernel is not found in the cache."""

    given = False

    def on_start(self, started: Any) -> None:
        if not self.given and started.data["dispatcher"] in _kernels:
            self.given = True
            log.warning("Compiling kernels. This happens once per installation.")

    def on_end(self, ended: Any) -> None:
        """Nothing to say."""


event.register("numba:compile", _CompileNotice())
