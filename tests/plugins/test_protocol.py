"""A third-party plugin that uses both halves of the protocol."""

import pytest

import hybrid
from hybrid.core.plugin import LanguageModel, Plugin
from hybrid.core.step import Step
from hybrid.core.validation import Settings
from hybrid.formats.text import read_lines, write_lines
from tests.toy import write_experiment


def add_initials(job, text):
    lines = [" ".join(f"{word}|{word[0]}" for word in line.split()) for line in read_lines(text)]
    write_lines(job.out / "text", lines)


def train_bigrams(job, text):
    hybrid.train_lm(text, order=2, arpa=job.out / "arpa")


class Everything(Plugin):
    class Options(Settings):
        suffix: str

    n_best = 3

    def plan(self, plan):
        plan.files["extra.arpa"] = (
            Step("bigrams", train_bigrams, text=plan.corpus["target"]) / "arpa"
        )
        plan.language_models.append(LanguageModel("extra.arpa", order=2))
        plan.corpus["source"] = Step("initials", add_initials, text=plan.corpus["source"]) / "text"
        plan.recipe["translation_factors"] = "0,1-0"

    def stored_options(self):
        return self.options.model_dump()

    def annotate(self, request, prepared):
        return [" ".join(f"{word}|{word[0]}" for word in line.split()) for line in prepared]

    def choose(self, request, lists):
        return [sorted(each, key=lambda found: not found.text.endswith("gato")) for each in lists]

    def post_edit(self, request, translations):
        return [line + self.options.suffix for line in translations]


@pytest.fixture
def installed(tmp_path, monkeypatch):
    info = tmp_path / "site" / "everything-1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: everything\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        f"[hybrid.plugins]\neverything = {__name__}:Everything\n"
    )
    monkeypatch.syspath_prepend(info.parent)


def test_a_plugin_changes_training_and_translation(corpus, tmp_path, installed):
    systems = "[systems.base]\n[systems.mine]\nplugins.everything = { suffix = '!' }"
    unaligned = write_experiment(tmp_path, corpus, systems, dev=None, alignment=None)
    planned = hybrid.run(unaligned, tmp_path / "out", dry_run=True)
    assert [step["name"] for step in planned["steps"]].count("align") == 1
    hybrid.run(write_experiment(tmp_path, corpus, systems, dev=None), tmp_path / "out")
    base, mine = (hybrid.load(tmp_path / "out/systems" / name) for name in ("base", "mine"))
    assert "LM1" in mine.decoder.weights
    assert base.translate(["red cat"]) == ["Gato rojo"]
    assert mine.translate(["red cat"]) == ["Rojo gato!"]
