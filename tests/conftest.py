import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

# Set before any kernel is defined, so that tests leave the user's own cache alone.
os.environ["HYBRID_HOME"] = str(Path(__file__).parents[1] / ".pytest_cache" / "home")
# Only the tests that ask for the `moses` fixture may find Moses.
INSTALLED_MOSES = os.environ.pop("MOSES", None)

import hybrid
from hybrid.cli import main
from hybrid.core.atomic import writing_in
from hybrid.linguistics.resources import catalogue
from tests import toy_resources
from tests.toy import write_corpus, write_true_links
from tests.toy_grammar import write_grammar_corpus

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session")
def golden():
    if not (SHARED / "moses-golden").is_dir():
        pytest.skip("needs real Moses's outputs in ../shared/moses-golden")
    return SHARED / "moses-golden"


@pytest.fixture(scope="session")
def data():
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the public data in ../shared/data")
    return SHARED / "data"


@pytest.fixture(scope="session")
def regression(data):
    return data / "moses-regression"


@pytest.fixture(scope="session")
def moses():
    if not INSTALLED_MOSES:
        pytest.skip("needs the folder of an installed Moses in the variable MOSES")
    return Path(INSTALLED_MOSES)


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """A folder with raw toy corpora: train, dev and test, in en and es, and `links`."""
    folder = tmp_path_factory.mktemp("corpus")
    for seed, (name, size) in enumerate({"train": 400, "dev": 40, "test": 30}.items()):
        write_corpus(folder / name, size, seed)
    write_true_links(folder / "train", folder / "links")
    return folder


@pytest.fixture(scope="session")
def model(corpus, tmp_path_factory):
    """An untuned model of the toy corpus. Copy it before changing it."""
    folder = tmp_path_factory.mktemp("trained") / "model"
    links = corpus / "links"
    return hybrid.train(corpus / "train", "en", "es", folder, preset="moses", alignment=links)


@pytest.fixture(scope="session")
def published(tmp_path_factory):
    """A folder with our own tiny WordNet, Spanish wordnet, SemCor and spaCy models."""
    return toy_resources.write_all(tmp_path_factory.mktemp("published"))


@pytest.fixture
def no_resources(tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue, "_folder", lambda language: tmp_path / "resources" / language)
    monkeypatch.setattr("hybrid.linguistics.resources.getting.installed_places", lambda _: [])


@pytest.fixture
def resources(published, no_resources):
    hybrid.get_resources(["en", "es"], folders=[published], offline=True)


@pytest.fixture
def real_resources():
    wanted = [catalogue.semcor(), *map(catalogue.wordnet, ["en", "es", "nl", "bg"])]
    wanted += map(catalogue.spacy_model, ["en", "es", "de"])
    if not all(resource.path.exists() for resource in wanted):
        pytest.skip("needs HYBRID_HOME=.pytest_cache/home scripts/install-resources")


@pytest.fixture
def cli(capfd):
    """Runs a command that must succeed, and returns what it printed."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        printed = capfd.readouterr()
        assert status == 0, printed.err
        return printed.out

    return run


@pytest.fixture
def refusal(capfd):
    """Runs a command that must fail with one line and no other output, and returns that line."""

    def run(*arguments):
        capfd.readouterr()
        status = main([str(argument) for argument in arguments])
        printed = capfd.readouterr()
        lines = [line for line in printed.err.splitlines() if not line.startswith("Compiling")]
        assert (status != 0, printed.out, len(lines)) == (True, "", 1), printed
        return lines[0]

    return run


@pytest.fixture(scope="session")
def grammar(tmp_path_factory):
    """A folder with the parsed corpus of `toy_grammar`."""
    return write_grammar_corpus(tmp_path_factory.mktemp("grammar"))


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def with_spare(monkeypatch):
    """Sets the bytes that work may take, far below what `--memory` accepts."""
    return lambda size: monkeypatch.setattr("hybrid.core.budget.spare_memory", lambda: size)


@pytest.fixture
def spills(monkeypatch):
    """Gathers the folders of the shelves on disk."""
    folders = []
    monkeypatch.setattr(
        "hybrid.core.shelf.writing_in", lambda folder: folders.append(folder) or writing_in(folder)
    )
    return folders
