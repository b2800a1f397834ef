import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

import hybrid
from hybrid.formats.text import write_lines
from hybrid.linguistics.resources import getting


def kinds():
    return [(each.language, each.kind) for each in hybrid.list_resources()]


@pytest.fixture
def publisher(tmp_path, monkeypatch):
    """A folder that stands in for the publishers' sites."""
    folder = tmp_path / "site"
    folder.mkdir()
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name in "SPACY_RELEASES", "NLTK_CORPORA":
        monkeypatch.setattr(getting, name, f"http://127.0.0.1:{server.server_port}")
    yield folder
    server.shutdown()
    server.server_close()


def test_importing_a_folder(no_resources, published, cli):
    printed = cli("resources", "get", "en", "es_MX", "--from", published, "--offline")
    assert kinds() == [
        ("en", "spacy"),
        ("en", "wordnet"),
        ("en", "semcor"),
        ("es", "spacy"),
        ("es", "wordnet"),
    ]
    assert cli("resources", "list") == printed


def test_installed_packages_spare_a_download(no_resources, published, publisher, monkeypatch):
    monkeypatch.setattr(getting, "installed_places", lambda _: [published])
    assert len(hybrid.get_resources(["en"])) == 3


def test_downloading(no_resources, published, publisher):
    release = "es_core_news_md-3.8.0"
    shutil.make_archive(publisher / "omw-1.4", "zip", published)
    (publisher / release).mkdir()
    shutil.copy(publisher / "omw-1.4.zip", publisher / release / f"{release}-py3-none-any.whl")
    hybrid.get_resources(["es"])
    assert kinds() == [("es", "spacy"), ("es", "wordnet")]


@pytest.mark.parametrize("content", [None, b"half an archive"])
def test_a_failed_download_leaves_nothing(no_resources, publisher, content):
    if content:
        (publisher / "omw-1.4.zip").write_bytes(content)
    with pytest.raises(hybrid.HybridError, match="hybrid resources get bg --from"):
        hybrid.get_resources(["bg"])
    assert kinds() == []


def test_a_faulty_wordnet_does_not_replace_a_sound_one(resources, tmp_path):
    write_lines(tmp_path / "own.tab", ["# header", "gato"])
    with pytest.raises(hybrid.HybridError, match=r"own\.tab:2: expected a synset"):
        hybrid.get_resources(["es"], folders=[tmp_path / "own.tab"], offline=True)
    assert hybrid.load_wordnet(["es"]).vocabulary("es").senses("gato")


def test_mistakes(no_resources, refusal, tmp_path):
    assert "not a language code" in refusal("resources", "get", "../x", "--offline")
    assert "holds no spaCy" in refusal("resources", "get", "en", "--from", tmp_path, "--offline")
