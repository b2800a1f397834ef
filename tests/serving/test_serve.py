"""A real server process, on loopback."""

import json
import shutil
import signal
import socket
import subprocess
import sys
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.error import HTTPError
from xmlrpc.client import Fault, ServerProxy

import psutil
import pytest
from playwright.sync_api import expect

import hybrid
from hybrid.formats.text import read_lines

SENTENCE, TRANSLATION = "The cat sees a red dog.", "El gato ve un perro rojo."


@contextmanager
def serving(model):
    command = [sys.executable, "-m", "hybrid", "serve", model, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process, next(x for x in process.stderr if "http://" in x).split()[-1]
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()


@pytest.fixture(scope="module")
def server(model):
    with serving(model) as running:
        yield running


@pytest.fixture
def url(server):
    return server[1]


def post(url, body, **headers):
    data = json.dumps(body).encode() if isinstance(body, dict) else body
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        reply = opener.open(urllib.request.Request(url, data, headers))
    except HTTPError as refusal:
        reply = refusal
    with reply:
        is_json = reply.headers.get_content_type() == "application/json"
        return reply.status, json.load(reply) if is_json else reply.read().decode()


def test_it_listens_on_loopback_alone(server):
    listening = [x for x in psutil.Process(server[0].pid).net_connections() if x.status == "LISTEN"]
    assert [each.laddr.ip for each in listening] == ["127.0.0.1"]


@pytest.mark.parametrize(
    ("text", "translation"),
    [
        (SENTENCE, TRANSLATION),
        (f"{SENTENCE}\r\n\n{SENTENCE}", f"{TRANSLATION}\n\n{TRANSLATION}"),
        ([f"{SENTENCE}\n", "", SENTENCE], [f"{TRANSLATION}\n", "", TRANSLATION]),
        ([], []),
    ],
)
def test_a_translation_has_the_shape_of_its_text(url, text, translation):
    assert post(f"{url}/translate", {"text": text}) == (200, {"translation": translation})


def test_an_explanation_names_no_folder(url, model):
    status, found = post(f"{url}/explain", {"text": SENTENCE, "runners_up": 2})
    assert (status, found["best"]["text"], len(found["runners_up"])) == (200, TRANSLATION, 2)
    assert found["best"]["phrases"][0]["rows"][0]["file"] == "phrase-table.gz"
    assert str(model) not in json.dumps(found)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (b"text=cat", "not JSON"),
        (b'{"text": "\\ud800"}', "not JSON"),
        (b'{"text": "\xe9"}', "not JSON"),
        (b"[]", "give a table"),
        ({"txt": "cat"}, "did you mean 'text'"),
        ({"text": 1}, "text is 1"),
    ],
)
def test_a_bad_request_is_explained(url, body, message):
    status, reply = post(f"{url}/translate", body)
    assert status == 400
    assert message in reply["error"]


def test_large_requests_and_other_sites_are_refused(url):
    large = json.dumps({"text": "a " * 51_000}).encode()
    assert post(f"{url}/translate", large)[0] == post(f"{url}/RPC2", large)[0] == 413
    assert post(f"{url}/translate", iter([large]))[0] == 413  # chunked, with no stated length
    assert post(f"{url}/translate", {"text": "a"}, Origin="http://site.invalid")[0] == 403
    assert post(f"{url}/translate", {"text": "a"}, Host="site.invalid")[0] == 400


def test_mosesservers_call(url, model):
    prepared = "the cat sees a red dog ."
    expected = hybrid.Decoder.load(model / "moses.ini").n_best([prepared], 3, phrases=True)[0]
    with ServerProxy(f"{url}/RPC2") as proxy:
        assert proxy.translate({"text": prepared, "align": "false"}) == {"text": expected[0].text}
        more = {"align": "true", "word-align": True, "nbest": 3, "add-score-breakdown": "1"}
        found = proxy.translate({"text": prepared, **more})
        for call, parameters in (proxy.updater, {}), (proxy.translate, {"text": "a", "sg": "true"}):
            with pytest.raises(Fault, match=r"only method|not supported"):
                call(parameters)
    assert [(x["hyp"], x["totalScore"]) for x in found["nbest"]] == [
        (each.text, each.score) for each in expected
    ]
    assert {"source-word": 4, "target-word": 5} in found["word-align"]
    assert (found["align"][0]["src-start"], found["align"][-1]["tgt-end"]) == (0, 6)
    assert "LM0= " in found["nbest"][0]["fvals"]
    assert "not an XML-RPC call" in post(f"{url}/RPC2", b"<a>")[1]


def test_fifty_clients_each_get_their_own_replies(url, model, corpus):
    lines = [f"{line} {at}" for at, line in enumerate(read_lines(corpus / "train.en")[:200])]

    def client(at):
        if at % 2:
            return post(f"{url}/translate", {"text": lines[at]})[1]["translation"]
        return post(f"{url}/explain", {"text": lines[at]})[1]["best"]["text"]

    with ThreadPoolExecutor(50) as clients:
        assert list(clients.map(client, range(len(lines)))) == hybrid.translate(model, lines)


def test_a_bare_build_takes_prepared_text(model, tmp_path):
    bare = shutil.copytree(model, tmp_path / "bare", ignore=lambda *_: ["model.json"])
    with serving(bare) as (_, url), ServerProxy(f"{url}/RPC2") as proxy:
        assert proxy.translate({"text": "the cat"}) == {"text": "el gato"}
        assert "-s and -t" in post(f"{url}/translate", {"text": "cat"})[1]["error"]


def test_a_model_of_factored_text_is_served(tmp_path):
    for name, line in {"t.en": "a|x b|y", "t.es": "c d", "links": "0-0 1-1"}.items():
        (tmp_path / name).write_text(f"{line}\n")
    keys = {"preset": "moses", "translation_factors": "0,1-0", "alignment": tmp_path / "links"}
    model = hybrid.train(tmp_path / "t", "en", "es", tmp_path / "model", tokenized=True, **keys)
    with serving(model) as (_, url), ServerProxy(f"{url}/RPC2") as proxy:
        assert proxy.translate({"text": "a|x b|y"}) == {"text": "c d"}


def test_a_busy_port_is_refused(model, refusal):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert "choose another" in refusal("serve", model, "--port", busy.getsockname()[1])


def test_the_page_translates_and_explains(url, browser):
    page, troubles = browser.new_page(viewport={"width": 375, "height": 700}), []
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("request", lambda sent: sent.url.startswith(url) or troubles.append(sent.url))
    page.goto(url)
    expect(page.get_by_role("heading")).to_contain_text("en to es")

    def enter(text):
        page.get_by_label("Sentence").fill(text)
        page.keyboard.press("Enter")

    enter(SENTENCE)
    expect(page.get_by_role("status")).to_have_text(TRANSLATION)
    expect(page.locator("section").first).to_contain_text("phrase-table.gz:")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    enter("The cat <img src=x onerror=alert(1)>")
    expect(page.get_by_role("status")).to_contain_text("<img src=x")
    assert page.locator("img").count() == 0
    enter("a " * 51_000)
    expect(page.get_by_role("alert")).to_contain_text("too long")
    page.close()
    assert troubles == []
