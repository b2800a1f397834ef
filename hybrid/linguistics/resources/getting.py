"""`hybrid resources`: importing or downloading what a language needs."""

import logging
import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

from hybrid.core import progress
from hybrid.core.atomic import atomic_file, atomic_folder
from hybrid.core.errors import InputError, ToolError
from hybrid.core.names import Name
from hybrid.formats import wordnet_database
from hybrid.formats.languages import base_language
from hybrid.formats.text import as_lines
from hybrid.linguistics.resources import catalogue
from hybrid.linguistics.resources.catalogue import SPACY_PACKAGES, SPACY_VERSION, Resource
from hybrid.linguistics.resources.finding import find, installed_places, notable_files
from hybrid.linguistics.wordnet.loading import read_source

SPACY_RELEASES = "https://github.com/explosion/spacy-models/releases/download"
NLTK_CORPORA = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora"
_SILENCE_SECONDS = 60

log = logging.getLogger(__name__)


def get_resources(
    languages: Iterable[str], *, folders: Iterable[Name] = (), offline: bool = False
) -> list[Resource]:
    """Put each language's parser and wordnet, and SemCor, into `HYBRID_HOME`. Return them.

    What is found in `folders`, which may also be files, replaces what is there. What is still
    missing is taken from installed packages, or else downloaded.
    """
    places = [Path(each) for each in as_lines(folders)]  # type: ignore[arg-type]
    for place in places:
        if not place.exists():
            raise InputError(f"{place}: no such file or folder; check the path")
    codes = [base_language(code) for code in as_lines(languages)]
    for code in codes:
        if not re.fullmatch("[a-z]{2,3}", code):
            raise InputError(f"'{code}' is not a language code; give one such as en or nl")
    given, wanted = notable_files(places), [r for c in codes for r in catalogue.resources_of(c)]
    offered = {resource: find(resource, given) for resource in wanted}
    if places and not any(offered.values()):
        raise InputError(
            f"{places[0]}: holds no spaCy or UDPipe model, wordnet or SemCor for "
            f"{' or '.join(codes)}; unpack any archive, and name its folder"
        )
    missing = []
    for resource, source in offered.items():
        if not (source or resource.path.exists()):
            source = find(resource, notable_files(installed_places(resource.language)))
            missing += [resource] * (resource.is_published and not source)
        if source:
            _keep(resource, source)
    with TemporaryDirectory(prefix="hybrid-download-") as scratch:
        for resource in missing:
            if offline:
                log.warning("Found no %s for '%s'.", resource.kind, resource.language)
            else:
                _keep(resource, _downloaded(resource, Path(scratch)))
    return [resource for resource in wanted if resource.path.exists()]


def list_resources() -> list[Resource]:
    """Return what `HYBRID_HOME` has."""
    folders = sorted(catalogue.semcor().path.parents[1].glob("*"))
    every = (resource for folder in folders for resource in catalogue.resources_of(folder.name))
    return [resource for resource in every if resource.path.exists()]


def _keep(resource: Resource, source: Path) -> None:
    log.info("Importing %s", source)
    resource.path.parent.mkdir(parents=True, exist_ok=True)
    if resource.kind == "udpipe":
        with atomic_file(resource.path) as scratch:
            shutil.copyfile(source, scratch)
        return
    with atomic_folder(resource.path) as scratch:
        if resource.kind != "wordnet":
            shutil.copytree(source, scratch, dirs_exist_ok=True, copy_function=shutil.copyfile)
            return
        read_source(source, resource.language)  # a faulty one must not replace a sound one
        for file in wordnet_database.files_of(source) if source.is_dir() else [source]:
            shutil.copyfile(file, scratch / file.name)


def _downloaded(resource: Resource, scratch: Path) -> Path:
    url = _address(resource)
    archive = scratch / url.rpartition("/")[2]
    unpacked = archive.with_name(f"{archive.name}-unpacked")
    try:
        if not unpacked.exists():  # one archive holds the wordnets of many languages
            log.info("Downloading %s", url)
            with (
                progress.task(archive.name),
                urlopen(url, timeout=_SILENCE_SECONDS) as response,
                archive.open("wb") as file,
            ):
                shutil.copyfileobj(response, file)
            shutil.unpack_archive(archive, unpacked, "zip")
        found = find(resource, notable_files([unpacked]))
        if found is None:
            raise OSError(f"it does not hold {resource.title}")
    except OSError as error:
        raise ToolError(
            f"{url}: cannot be downloaded ({error}); try again, or import a copy with: "
            f"hybrid resources get {resource.language} --from FOLDER"
        ) from None
    return found


def _address(resource: Resource) -> str:
    if resource.kind == "spacy":
        release = f"{SPACY_PACKAGES[resource.language]}-{SPACY_VERSION}"
        return f"{SPACY_RELEASES}/{release}/{release}-py3-none-any.whl"
    is_omw = resource.language != "en"
    return f"{NLTK_CORPORA}/{'omw-1.4' if is_omw else resource.kind}.zip"
