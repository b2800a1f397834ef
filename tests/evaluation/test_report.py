"""The report, in a real browser."""

from collections import Counter

import pytest
from playwright.sync_api import expect

import hybrid
from hybrid.evaluation.report import analysis
from hybrid.evaluation.report.view import read_tags
from hybrid.evaluation.test_set import TestSet as Lines
from hybrid.formats.text import read_lines, write_lines
from tests.toy import write_experiment
from tests.toy_trees import write_parsed_corpus

HOSTILE = "</script><script>document.title='run'</script><img src=x onerror=alert(1)> <!--"


@pytest.fixture
def page(browser):
    """Fails the test if the page has an error or asks for any other file."""
    page, troubles = browser.new_page(viewport={"width": 375, "height": 700}), []
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("request", lambda sent: sent.url.endswith(".html") or troubles.append(sent.url))
    yield page
    page.close()
    assert troubles == []


def conllu(sentences):
    rows = (
        [f"{at}\t{form}\t_\t{tag}" + "\t_" * 6 for at, (form, tag) in enumerate(each, 1)]
        for each in sentences
    )
    return ["\n".join(each) + "\n" for each in rows]


@pytest.fixture
def report(corpus, tmp_path):
    reference = [HOSTILE, *read_lines(corpus / "test.es")]
    write_lines(tmp_path / "ref", reference)
    write_lines(
        tmp_path / "ref.conllu", conllu([(w, "NOUN") for w in r.split()] for r in reference)
    )
    write_lines(tmp_path / "other", [line.replace("gato", "can") for line in reference])
    systems = {HOSTILE: tmp_path / "ref", "other": tmp_path / "other"}
    hybrid.evaluate(tmp_path / "ref", systems, source=tmp_path / "ref", report=tmp_path / "r.html")
    return (tmp_path / "r.html").as_uri()


def test_text_stays_text_and_fits_a_narrow_screen(page, report):
    page.goto(report)
    assert page.title() == "Evaluation" and page.locator("img").count() == 0
    assert page.locator(".said").all_text_contents()[:4] == [HOSTILE] * 4
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    expect(page.get_by_role("cell", name="NOUN")).to_be_visible()
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light


def test_searching_sorting_and_paging(page, report, corpus):
    page.goto(report)
    page.get_by_role("button", name="Next").click()
    expect(page.locator("output")).to_contain_text("26–31 of 31")
    page.locator("[name=order]").select_option("other: most lost")
    assert set(page.locator(".segment").first.locator("mark").all_text_contents()) == {"can"}
    page.get_by_label("Search").fill("CAN")
    count = sum("gato" in line for line in read_lines(corpus / "test.es"))
    expect(page.locator(".segment")).to_have_count(count)
    page.get_by_label("Search").fill("nowhere")
    expect(page.locator("output")).to_contain_text("No segment matches")


def test_an_experiment_shows_its_runs_tables_and_links(page, corpus, tmp_path):
    systems = "[systems.base]\nruns = 2\n[systems.second]\nplugins.chimera = { command = 'cat' }"
    results = hybrid.run(write_experiment(tmp_path, corpus, systems), tmp_path / "out")
    assert len(results["systems"]["base"]["runs"]["bleu"]) == 2
    assert (tmp_path / "out/systems/base/test.run2.hyp").exists()
    page.goto((tmp_path / "out/report.html").as_uri())
    expect(page.locator(".curves polyline")).to_have_count(3)
    expect(page.get_by_role("cell", name="TranslationModel0 (phrase-table.gz)")).to_have_count(2)
    expect(page.get_by_role("cell", name="base, run 2: tune")).to_be_visible()
    page.get_by_role("button", name="links").first.click()
    assert page.locator(".links line").count() >= 5
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_analyses_by_hand():
    reference, outputs = [["a", "a", "b"]], {"x": [["a", "c"]], "y": [["a", "b"]]}
    rows = analysis.by_frequency(reference, outputs, Counter(a=5, b=1, c=1))
    assert [(row["label"], row["values"]) for row in rows] == [
        ("1", [0, 100]),
        ("5–9", pytest.approx([200 / 3] * 2)),
    ]
    rows = analysis.by_tag([[("a", "DET"), ("a", "DET"), ("b", "NOUN")]], outputs)
    assert [row["values"] for row in rows] == [[50, 50], [0, 100]]
    (found,) = analysis.telling_ngrams([reference], outputs)
    assert (found["wins"], found["losses"]) == ([["a b", 1, 0], ["b", 1, 0]], [])


def test_a_token_of_several_words_is_read_once(tmp_path):
    rows = [
        "1-2\tdel\t_\t_",
        "1\tde\t_\tADP",
        "2\tel\t_\tDET",
        "2.1\tes\t_\tAUX",
        "3\tmar\t_\tNOUN",
    ]
    write_lines(tmp_path / "a", ["# text = del mar", *(row + "\t_" * 6 for row in rows)])
    test = Lines("a", [["del mar"]], "es")
    assert read_tags(tmp_path / "a", test, "utf-8") == [[("del", "ADP"), ("mar", "NOUN")]]


def test_an_experiment_shows_its_rules_and_derivations(page, tmp_path):
    folder = write_parsed_corpus(tmp_path)
    systems = "[systems.chart]\nmax_phrase_length = 1\nplugins.linomat = { variant = 'synt' }"
    hybrid.run(write_experiment(folder, folder, systems), folder / "out")
    page.goto((folder / "out/report.html").as_uri())
    page.locator("details:has(.rules) summary").click()
    expect(page.locator(".rules tr").nth(1)).to_contain_text("In training:")
    page.get_by_role("button", name="derivation").first.click()
    expect(page.locator(".derivation .box .box").first).to_be_visible()
    words = page.locator(".derivation span").all_text_contents()
    assert (
        words
        == (folder / "out/systems/chart/test.hyp").read_text("utf-8").lower().split("\n")[0].split()
    )
