"""Recognising resources among a user's files and installed packages."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path

from hybrid.formats import wordnet_lmf
from hybrid.formats.json_file import read_json
from hybrid.formats.text import without_compression
from hybrid.linguistics.resources.catalogue import OMW_CODES, SPACY_PACKAGES, Resource

_DEEPEST = 7  # folders; a conda environment has a model six deep
_SIZES = ["md", "lg", "sm"]  # by preference; the small models have no word vectors
_NOTABLE = re.compile(r"meta\.json|index\.sense|br-a01\.xml|wn-data-.*|.*\.udpipe")
_UDPIPE_NAMES = {"bg": "bulgarian", "cs": "czech", "de": "german", "en": "english"}
_UDPIPE_NAMES |= {"es": "spanish", "eu": "basque", "nl": "dutch", "pt": "portuguese"}


def installed_places(language: str) -> list[Path]:
    """Return where pip, conda, Debian and NLTK put what serves this language."""
    names = [SPACY_PACKAGES.get(language, "md").removesuffix("md") + size for size in _SIZES]
    found = [find_spec(name) for name in names if language in SPACY_PACKAGES]
    packages = [Path(spec.origin).parent for spec in found if spec and spec.origin]
    prefixes = [Path(each) for each in (sys.prefix, os.environ.get("CONDA_PREFIX"), "/usr") if each]
    nltk = [
        *map(Path, filter(None, os.environ.get("NLTK_DATA", "").split(os.pathsep))),
        Path.home() / "nltk_data",
        *(prefix / inner / "nltk_data" for prefix in prefixes for inner in ("", "share", "lib")),
    ]
    corpora = [top / "corpora" / name for top in nltk for name in ("wordnet", "omw-1.4", "semcor")]
    return [place for place in (*packages, Path("/usr/share/wordnet"), *corpora) if place.is_dir()]


def notable_files(places: Iterable[Path]) -> list[tuple[Path, bool]]:
    """Return the files that may mark a resource, each with whether the user named it."""
    return [(file, file == place) for place in places for file in _walk(place)]


def _walk(place: Path) -> Iterator[Path]:
    if place.is_file():
        yield place
    for folder, inner, files in place.walk():
        inner[:] = sorted(inner) if len(folder.parts) - len(place.parts) < _DEEPEST else []
        yield from (folder / name for name in sorted(files) if _NOTABLE.fullmatch(name))


def find(resource: Resource, files: list[tuple[Path, bool]]) -> Path | None:
    """Return the file or folder that is this resource."""
    language, paths = resource.language, [path for path, _ in files]
    if resource.kind == "spacy":
        models = [path.parent for path in paths if _is_spacy_model(path, language)]
        return min(models, key=_size_rank, default=None)
    if resource.kind == "semcor":
        return next((path.parents[2] for path in paths if path.name == "br-a01.xml"), None)
    if resource.kind == "udpipe":
        return next((path for path, named in files if _is_udpipe(path, language, named)), None)
    databases = [path.parent for path in paths if path.name == "index.sense" and language == "en"]
    databases.sort(key=lambda folder: folder.name not in ("wordnet", "dict"))  # NLTK has several
    tables = [path for path, named in files if _is_wordnet_file(path, language, named)]
    tables.sort(key=lambda path: "omw-1.4" not in path.parts)
    return next(iter(databases + tables), None)


def _is_spacy_model(path: Path, language: str) -> bool:
    is_model = path.name == "meta.json" and path.with_name("config.cfg").exists()
    return is_model and read_json(path).get("lang") == language


def _size_rank(model: Path) -> int:
    size = read_json(model / "meta.json").get("name", "")[-2:]
    return _SIZES.index(size) if size in _SIZES else len(_SIZES)


def _is_udpipe(path: Path, language: str, is_named: bool) -> bool:
    """A file that the user named will do, unless its name says that it is for another language."""
    start = re.split(r"[-_.]", path.name.lower())[0]
    codes = {name: code for code, name in _UDPIPE_NAMES.items()}
    is_unclaimed = is_named and start not in (*codes, *codes.values())
    return path.suffix == ".udpipe" and (codes.get(start, start) == language or is_unclaimed)


def _is_wordnet_file(path: Path, language: str, is_named: bool) -> bool:
    plain = without_compression(path)
    if plain.name.startswith("wn-data-"):
        return plain.name == f"wn-data-{OMW_CODES.get(language, language)}.tab"
    if is_named and plain.suffix == ".xml":
        return language in wordnet_lmf.languages_of(path)
    return is_named and plain.suffix == ".tab"
