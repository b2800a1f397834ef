"""`hybrid init`: an experiment file to start from."""

import json
import logging
import os
from pathlib import Path

from hybrid.core.atomic import check_writable
from hybrid.core.errors import InputError, suggest
from hybrid.core.names import Name
from hybrid.experiment.config import Data
from hybrid.formats.corpus import sides_of
from hybrid.formats.localisation.messages import kind_of
from hybrid.formats.text import UTF8, read_lines, write_lines

RECIPES = Path(__file__).parents[1] / "recipes"
_ROLES = {
    "train": "a stem with a file for each language, or one TMX, XLIFF, PO, MO, TSV or CSV file",
    "dev": "to tune on; some hundreds of pairs that training lacks",
    "test": "to compare the systems on; likewise",
}

log = logging.getLogger(__name__)


def init(
    train: Name,
    source: str,
    target: str,
    output: Name = "experiment.toml",
    *,
    dev: Name | None = None,
    test: Name | None = None,
    recipe: str = "presets",
    encoding: str = UTF8,
) -> Path:
    """Write a commented experiment file for your corpora, with the systems of a `recipe`.

    By default `dev` and `test` are the corpora of those names beside `train`.
    """
    path, known = Path(output), {each.stem: each for each in RECIPES.glob("*.toml")}
    if recipe not in known:
        raise InputError(f"there is no recipe '{recipe}'; {suggest(recipe, known)}")
    if path.exists():
        raise InputError(f"{path}: exists already; name a new file with -o")
    check_writable(path)
    found = {"train": Path(train)}
    for role, given in ("dev", dev), ("test", test):
        if place := Path(given) if given else _beside(Path(train), role):
            found[role] = place
    if "test" not in found:
        log.warning("No corpus named test lies beside %s: name one in %s.", train, path)
    text = {"source": source, "target": target} | (
        {"encoding": encoding} if encoding != UTF8 else {}
    )
    data = Data.resolve(text | {role: str(each) for role, each in found.items()}, Path(), "init")
    for corpus in filter(None, [data.train, *data.held_out.values()]):
        corpus.read()
    section = [f"{key} = {_quoted(value)}" for key, value in text.items()]
    for role, purpose in _ROLES.items():
        own = _quoted(os.path.relpath(found.get(role, path.parent / role), path.parent))
        section.append(f"{'# ' * (role not in found)}{role} = {own}  # {purpose}")
    start, _, rest = "\n".join(read_lines(known[recipe])).partition("[corpus]\n")
    keys, _, systems = rest.partition("\n\n")
    section += (row for row in keys.split("\n") if row.split()[0] not in (*text, *_ROLES))
    usage = f"# Run it with: hybrid run {path.name} -o out"
    write_lines(path, [" ".join(usage.split()), f"{start}[corpus]", *section, "", systems])
    return path


def _beside(train: Path, name: str) -> Path | None:
    files = (each for each in sorted(train.parent.glob(f"{name}.*")) if kind_of(each))
    return next(files, None) or (train.with_name(name) if sides_of(train.with_name(name)) else None)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
