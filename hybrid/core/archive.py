"""Named tuples of arrays and plain data in one file. Reading one runs no code."""

import json
import zipfile
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.atomic import atomic_file
from hybrid.core.errors import ModelError

_DATA = "data"


def write_archive(path: Path, value: Any) -> None:
    arrays: dict[str, Array] = {}

    def plain(each: Any, kind: Any) -> Any:
        if kind is Array:
            arrays[name := str(len(arrays))] = each
            return name
        return _mapped(each._asdict() if _fields(kind) else each, kind, plain)

    text = json.dumps(plain(value, type(value)), ensure_ascii=False, separators=",:")  # type: ignore[arg-type]
    with atomic_file(path) as scratch, scratch.open("wb") as stream:
        np.savez(
            stream, allow_pickle=False, **arrays, **{_DATA: np.frombuffer(text.encode(), np.uint8)}
        )


def read_archive[Value](path: Path, kind: type[Value]) -> Value:
    """The file's checksums catch any damage."""

    def restored(each: Any, kind: Any) -> Any:
        if kind is Array:
            return arrays[each]
        value = _mapped(each, kind, restored)
        return kind(**value) if _fields(kind) else value

    try:
        with path.open("rb") as stream, np.load(stream, allow_pickle=False) as arrays:
            return restored(json.loads(arrays[_DATA].tobytes()), kind)
    except ValueError, LookupError, TypeError, EOFError, NotImplementedError, zipfile.BadZipFile:
        raise ModelError(f"{path}: is damaged; restore it, or train the model again") from None


def _fields(kind: Any) -> dict[str, Any]:
    return get_type_hints(kind) if hasattr(kind, "_fields") else {}


def _mapped(value: Any, kind: Any, function: Any) -> Any:
    """Apply `function` to each field of a named tuple, or to each named tuple in a dict."""
    if fields := _fields(kind):
        return {name: function(value[name], each) for name, each in fields.items()}
    if get_origin(kind) is dict and _fields(inner := get_args(kind)[1]):
        return {key: function(each, inner) for key, each in value.items()}
    return value
