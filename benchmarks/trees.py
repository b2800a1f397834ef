"""Accuracy of every tree aligner on Kotzé's two sets."""

import logging
from pathlib import Path
from typing import get_args

import cyclopts

from hybrid.formats.pharaoh import parse_links
from hybrid.formats.text import read_lines
from hybrid.linguistics.tree_alignment.lexical import compare
from hybrid.linguistics.tree_alignment.methods import Method, align_pairs
from hybrid.linguistics.tree_alignment.pairs import TreePair, resolve, with_pharaoh, with_word_links
from hybrid.linguistics.tree_alignment.scoring import score_links
from hybrid.linguistics.tree_alignment.trained import TrainedAligner
from hybrid.system.tree_aligning import read_pairs


def main(data: Path, /) -> None:
    """`data` holds treealign-tblign and treealign-lingua-align. Roles are coarse."""
    logging.disable(logging.WARNING)
    sets = {path.name: read_tblign(path / "gold") for path in data.glob("treealign-tblign/*/")}
    training = sets["trainset"] + sets["cutoff"] + sets["devtest"]
    tested = {tuple(pair.source.words) for pair in sets["all-ep"]}
    lingua = read_lingua_align(data / "treealign-lingua-align")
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


def read_lingua_align(folder: Path) -> list[TreePair]:
    """Its automatic word links are those of a longer text, and are found by sentence number."""
    pairs = read_pairs(*(next(folder.glob(f"*.{code}.tiger*")) for code in ("en", "nl")), 2)
    names, lines = (
        read_lines(folder / f"moses/model/aligned.{end}") for end in ("ids", "grow-diag")
    )
    by_name = {tuple(name.split()): line for name, line in zip(names, lines, strict=True)}
    own = [by_name[pair.source.name[1:], pair.target.name[1:]] for pair in pairs]
    return with_gold(
        with_pharaoh(pairs, parse_links(own, "links"), "links"), folder / "nl-en_125.xml.gz"
    )


if __name__ == "__main__":
    cyclopts.run(main)
