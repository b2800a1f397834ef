"""JSON files."""

import json
from pathlib import Path
from typing import Any

from hybrid.core.errors import InputError, ModelError
from hybrid.formats.text import read_lines, write_lines


def read_json(path: Path) -> Any:
    try:
        return json.loads("\n".join(read_lines(path)))
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}:{error.lineno}: not valid JSON ({error.msg}); restore it"
        ) from None


def read_versioned(path: Path, version: int) -> dict[str, Any]:
    """Read a model's table of values, whose "format" must be `version`."""
    values = read_json(path)
    found = values.get("format") if isinstance(values, dict) else None
    if found != version:
        raise ModelError(
            f"{path}: format {found}, but this release reads {version}; upgrade hybrid"
        )
    return values


def format_json(value: object, indent: int | None = 2) -> str:
    return json.dumps(value, indent=indent, ensure_ascii=False)


def write_json(path: Path, value: object, indent: int | None = 2) -> None:
    write_lines(path, [format_json(value, indent)])
