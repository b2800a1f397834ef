"""Accuracy of every tree aligner on Kotzé's two sets."""

import logging
from pathlib import Path
from typing import get_args

import cyclopts

from hybrid.linguistics.tree_alignment.lexical import compare
from hybrid.linguistics.tree_alignment.methods import Method, align_pairs
from hybrid.linguistics.tree_alignment.pairs import TreePair, resolve, with_word_links
from hybrid.linguistics.tree_alignment.scoring import score_links
from hybrid.linguistics.tree_alignment.trained import TrainedAligner
from hybrid.system.tree_aligning import read_pairs, with_linked_words


def main(data: Path, /) -> None:
    """`data` holds treealign-tblign and treealign-lingua-align. Roles are coarse."""
    logging.disable(logging.WARNING)
    sets = {path.name: read_tblign(path / "gold") for path in data.glob("treealign-tblign/*/")}
    training = sets["trainset"] + sets["cutoff"] + sets["devtest"]
    tested = {tuple(pair.source.words) for pair in sets["all-ep"]}
    lingua = read_lingua_align(data / "treealign-lingua-align", training + sets["testset"])
    report("testset", training, sets["testset"])
    report("testset, from trainset alone", sets["trainset"], sets["testset"], ["trained"])
    apart = [pair for pair in training if tuple(pair.source.words) not in tested]
    report(f"all-ep, from {len(apart)} other pairs", apart, sets["all-ep"])
    report("Lingua-Align's last 25, from its first 90", lingua[:90], lingua[100:])


def report(
    title: str, training: list[TreePair], test: list[TreePair], methods: list[str] | None = None
) -> None:
    print(title)
    for name in methods or [*get_args(Method), "lingua-sem"]:
        model = None
        if name in ("trained", "lingua-sem"):
            inventory = "propbank" if name == "lingua-sem" else None
            model = TrainedAligner.train(
                compare(training), (pair.links for pair in training), inventory, 1
            )
        scores = score_links(align_pairs(test, name, model=model), (pair.links for pair in test))
        cells = (
            "{} {:.1f} / {:.1f} / {:.1f}".format(key, *scores[key])
            for key in ("phrases", "lenient")
        )
        print(f"  {name:20}", *cells, sep="   ", flush=True)


def with_gold(pairs: list[TreePair], gold: Path) -> list[TreePair]:
    return [p._replace(links=own) for p, own in zip(pairs, resolve(pairs, gold), strict=True)]


def read_tblign(folder: Path) -> list[TreePair]:
    source, target, words, gold = (
        next(folder.glob(f"*{part}*")) for part in (".s.tiger", ".t.tiger", "wordalign", "only-nts")
    )
    return with_gold(with_word_links(read_pairs(source, target, 2), words), gold)


def read_lingua_align(folder: Path, others: list[TreePair]) -> list[TreePair]:
    """Its own word links count other tokens, so words are aligned here, along with `others`."""
    pairs = read_pairs(*(next(folder.glob(f"*.{code}.tiger*")) for code in ("en", "nl")), 2)
    more = [TreePair(pair.target, pair.source) for pair in others]
    linked = with_linked_words(pairs + more, None, 1)[: len(pairs)]
    return with_gold(linked, folder / "nl-en_125.xml.gz")


if __name__ == "__main__":
    cyclopts.run(main)
