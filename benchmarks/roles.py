"""Accuracy of the role labellers, and the speed of labelling and aligning a corpus."""

import sys
from pathlib import Path

import cyclopts
from measure import Usage, measure

import hybrid
from hybrid.formats.text import write_lines
from hybrid.formats.trees.columns import format_propositions
from hybrid.formats.trees.model import Tree
from hybrid.linguistics.roles import coarse
from hybrid.linguistics.roles.files import compare_roles, load_labeller
from hybrid.linguistics.roles.inventory import Inventory
from hybrid.linguistics.roles.labeller import Labeller
from hybrid.linguistics.roles.sermano_labeller import Sermano

PROPBANK = Inventory.named("propbank")
TRAINERS = {"classifier": Labeller.train, "sermano": lambda trees: Sermano.train(trees, PROPBANK)}
FOLDS, BLOCK = 5, 40  # a fold takes blocks of sentences, so that documents are seldom split
ENGLISH = "srl-propbank-ewt/en_ewt-up-dev.conllu.gz"
app = cyclopts.App()


def show(title: str, gold: list[Tree], found: list[Tree], spans: bool = False) -> None:
    scores = compare_roles(gold, found, PROPBANK, spans)
    cells = ("{} {:.1f} / {:.1f} / {:.1f}".format(key, *scores[key]) for key in list(scores)[:3])
    print(f"{title:44}", *cells, sep="   ", flush=True)


@app.command
def accuracy(data: Path, /, *, span_sentences: int = 2000) -> None:
    """Cross-validate on heads. For spans, train on the first sentences of the training file."""
    trees = [tree for tree in hybrid.read_treebank(data / ENGLISH) if tree.predicates is not None]
    folds = [[t for at, t in enumerate(trees) if at // BLOCK % FOLDS == n] for n in range(FOLDS)]
    gold = [tree for fold in folds for tree in fold]
    training, test = (
        hybrid.read_treebank(data / f"srl-propbank-ewt/en_ewt-spans-{name}.conll.gz")
        for name in ("train", "dev")
    )
    for given in True, False:
        show(
            f"coarse, heads, predicates given: {given}",
            gold,
            [coarse.label(t, given) for t in gold],
        )
    for name, train in TRAINERS.items():
        models = [
            train([t for other in folds if other is not fold for t in other]) for fold in folds
        ]
        on_spans = train(training[:span_sentences])
        for given in True, False:
            found = [
                t
                for model, fold in zip(models, folds, strict=True)
                for t in model.label(fold, given, 1)
            ]
            show(f"{name}, heads, predicates given: {given}", gold, found)
            show(
                f"{name}, spans, predicates given: {given}",
                test,
                on_spans.label(test, given, 1),
                True,
            )


@app.command
def dutch(data: Path, /, *, work: Path, pairs: int = 3000) -> None:
    """Parse libreoffice-en-nl into `work`, and train Dutch labellers on roles projected onto it."""
    work.mkdir(parents=True, exist_ok=True)
    stem = data / "libreoffice-en-nl/train"
    run(work, "links", "align", stem, "-s", "en", "-t", "nl", "--preset", "moses")
    for code in "en", "nl":
        run(
            work,
            f"{code}.conllu",
            "annotate",
            f"{stem}.{code}.gz",
            "-l",
            code,
            "--depth",
            "dependencies",
        )
    hybrid.train_roles(data / ENGLISH, work / "roles.en")
    run(work, "en.up", "roles", "label", work / "en.conllu", "--model", work / "roles.en")
    projected = hybrid.project_roles(work / "en.up", work / "nl.conllu", alignment=work / "links")
    chosen = [tree for tree in projected if tree.predicates]
    chosen = chosen[:: max(len(chosen) // pairs, 1)][:pairs]
    write_lines(
        work / "projected.up", (line for tree in chosen for line in format_propositions(tree))
    )
    folder = data / "srl-up2-dutch"
    parses = folder / "nl_alpino-ud-test.r2.9.conllu.gz"
    gold = hybrid.read_treebank(parses, roles=folder / "nl_alpino-up-test.conllup")
    show("coarse", gold, [coarse.label(tree, True) for tree in gold])
    for name in "sermano", "classifier":
        model = hybrid.train_roles(work / "projected.up", work / "roles.nl", method=name)
        show(f"{name}, predicates given", gold, load_labeller(model).label(gold, True, 1))


@app.command
def speed(*, work: Path) -> None:
    """Time labelling both sides and aligning them, in the folder that `dutch` filled."""
    steps = [
        run(
            work,
            f"{code}.up",
            "roles",
            "label",
            work / f"{code}.conllu",
            "--model",
            work / f"roles.{code}",
        )
        for code in ("en", "nl")
    ]
    options = "--alignment", work / "links", "--method", "serlino+leng"
    steps.append(
        run(work, "aligned.xml", "trees", "align", work / "en.up", work / "nl.up", *options)
    )
    print(*(f"{step.seconds:.1f} s, {step.peak_mb:.0f} MB" for step in steps), sep="; ")
    print(f"{sum(step.seconds for step in steps):.1f} s in all")


def run(work: Path, output: str, *arguments: object) -> Usage:
    return measure(
        sys.executable, "-m", "hybrid", *arguments, log=work / "log", stdout=work / output
    )


if __name__ == "__main__":
    app()
