"""Typed settings whose mistakes come out as one line."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from hybrid.core.errors import InputError, suggest

type OneOrMore[Item] = Annotated[
    list[Item], BeforeValidator(lambda value: value if isinstance(value, list) else [value])
]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False)


def validated[Kind: Settings](kind: type[Kind], values: object, place: str) -> Kind:
    """Build `kind` from a table of values. `place` begins each message."""
    if not isinstance(values, Mapping):
        raise InputError(f"{place}: is {values!r}; give a table of keys and values")
    for key in values:
        if key not in kind.model_fields:
            raise InputError(f"{place}: unknown key '{key}'; {suggest(key, kind.model_fields)}")
    try:
        return kind.model_validate(dict(values))
    except ValidationError as error:
        raise InputError(f"{place}: {_explain(error.errors()[0])}") from None


def _explain(problem: Mapping[str, Any]) -> str:
    message = problem["msg"].removeprefix("Value error, ")
    if not problem["loc"]:
        return message
    key = problem["loc"][0]
    if problem["type"] == "missing":
        return f"the key '{key}' is missing; add it"
    return f"{key} is {problem['input']!r}; {message[0].lower()}{message[1:]}"
