"""Role inventories, which say when two labels are the same or alike."""

import re
from functools import cache
from pathlib import Path

from hybrid.core.errors import InputError, suggest
from hybrid.formats.toml_file import read_toml

_BUILT_IN = Path(__file__).with_name("inventories.toml")


class Inventory:
    def __init__(self, labels: list[list[str]], simplified: list[list[str]]) -> None:
        self.label = cache(lambda role: _rewritten(role, labels))
        self.simplified = cache(lambda role: _rewritten(self.label(role), simplified))

    @staticmethod
    @cache
    def named(name: str) -> Inventory:
        known = read_toml(_BUILT_IN)
        if name not in known:
            raise InputError(f"there is no role inventory '{name}'; {suggest(name, known)}")
        return Inventory(**known[name])


def _rewritten(label: str, rules: list[list[str]]) -> str:
    for pattern, replacement in rules:
        if found := re.fullmatch(pattern, label):
            return found.expand(replacement)
    return label
