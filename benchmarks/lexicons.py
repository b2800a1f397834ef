"""What the resources from treebanks are worth."""

from collections import Counter
from pathlib import Path

import cyclopts
from senses import SETS

import hybrid
from hybrid.formats.conllu import format_conllu
from hybrid.formats.corpus import CorpusFiles
from hybrid.formats.sense_corpora import read_semcor, semcor_files
from hybrid.formats.text import write_lines
from hybrid.formats.wordnet_lmf import read_lmf
from hybrid.linguistics.analysis.analyser import Analyser
from hybrid.linguistics.resources import catalogue

app = cyclopts.App()


@app.command
def relations(data: Path, /, *treebanks: Path, work: Path) -> None:
    """Print PageRank's F1 on Raganato's sets, with the relations of SemCor and of `treebanks`."""
    work.mkdir(parents=True, exist_ok=True)
    if not (semcor := work / "semcor.conllu").exists():
        _parse_semcor(semcor)
    for treebank in None, semcor, *treebanks:
        files = [hybrid.treebank_relations(treebank, work / "relations")] if treebank else []
        for method in "ppr", "ppr-w2w":
            scores = (
                hybrid.score_senses(
                    hybrid.wsd(
                        next(data.glob(f"{name}.data.xml*")), method=method, relations=files
                    ),
                    data / f"{name}.gold.key.txt",
                )["f1"]
                for name in SETS
            )
            print(treebank, method, *(f"{each:.1f}" for each in scores), sep=" | ", flush=True)


def _parse_semcor(output: Path) -> None:
    """Its senses are people's, and its parses spaCy's."""
    known, files = hybrid.load_wordnet().numbers, semcor_files(catalogue.semcor().require())
    lines = [line for file in files for line in read_semcor(file) if line]
    tokens = [[item.form or "_" for item in line] for line in lines]
    sentences = Analyser.find("en").analyse(tokens, "dependencies", 2)
    for sentence, line in zip(sentences, lines, strict=True):
        for at, item in enumerate(line):
            sentence.words[at] = sentence.words[at]._replace(
                sense=item.label * (item.label in known)
            )
    write_lines(output, format_conllu(sentences, [""] * len(lines)))


@app.command
def entries(bank: Path, language: str, /, *, work: Path) -> None:
    """Compare with the language's wordnet the entries that an exported treebank proposes."""
    work.mkdir(parents=True, exist_ok=True)
    sides = bank / "en.conllu", bank / f"{language}.conllu", work / "proposed.xml"
    file = hybrid.propose_entries(
        *sides, target=language, alignment=bank / "links", keep_known=True
    )
    own = hybrid.load_wordnet([language]).vocabulary(language)
    senses = [(each.lemma, own.wordnet.numbers[each.synset]) for each in read_lmf(file)[0].senses]
    known = [each for each in senses if own.senses(each[0]) and own.senses_of(each[1])]
    listed = sum(own.has(*each) for each in known)
    print(f"{len(senses)} senses; {len(known)} of a known lemma and synset; {listed} are listed")


@app.command
def sketches(bank: Path, test: Path, language: str, dictionary: Path, /, *, work: Path) -> None:
    """Count unique links, and how often the translation that they choose is in the reference."""
    work.mkdir(parents=True, exist_ok=True)
    links = hybrid.sketch_links(bank / "en.conllu", bank / f"{language}.conllu", dictionary)
    unique = Counter(link.word for link in links if link.unique)
    print(f"{unique.total() / len(unique):.1f} unique links for each of {len(unique)} words")
    texts = CorpusFiles.find(test, "en", language).read()
    write_lines(work / "test.conllu", format_conllu(hybrid.annotate(texts[0], "en"), texts[0]))
    references = [{word.base for word in words} for words, _ in hybrid.annotate(texts[1], language)]
    chosen = hybrid.choose_translations(work / "test.conllu", links)
    right = sum(translation in references[line - 1] for line, *_, translation in chosen)
    print(f"{100 * right / len(chosen):.1f}% of {len(chosen)} choices are in the reference")


if __name__ == "__main__":
    app()
