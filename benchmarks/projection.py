"""Labels carried across languages: entities on PUD, and sentiment on customer reviews."""

import html
import re
from collections import Counter
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import cyclopts
import numpy as np
from fitting import climbed, likeliest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline

import hybrid
from hybrid.formats.conllu import Word
from hybrid.formats.corpus import CorpusFiles
from hybrid.formats.dictionary import read_dictionary
from hybrid.formats.entities import entities_of, with_entities
from hybrid.formats.labelled import Labelled, read_labelled
from hybrid.formats.text import read_lines, write_lines
from hybrid.formats.trees.model import Tree
from hybrid.linguistics.analysis.analyser import Analyser
from hybrid.linguistics.projection.carrying import pairs_of
from hybrid.linguistics.projection.spans import Measures, options_of
from hybrid.system.linking import link_words

TUNING = {*range(300), *range(500, 700)}  # sentences of news, and of Wikipedia
CLASSES = {name: name for name in ("PER", "LOC", "ORG")}
CLASSES |= {"PERSON": "PER", "GPE": "LOC", "FAC": "LOC"}  # spaCy's English has OntoNotes's
app = cyclopts.App()


@app.command
def train(corpus: Path, dictionary: Path, /, *, work: Path) -> None:
    """Train German to English on a corpus's train and dev, with a dictionary's first senses."""
    work.mkdir(parents=True, exist_ok=True)
    entries = dict(reversed(read_dictionary(dictionary, "de", "en")))
    sides = CorpusFiles.find(corpus / "train", "de", "en").read()
    for code, lines, words in zip(("de", "en"), sides, (entries, entries.values()), strict=True):
        write_lines(work / f"train.{code}", [*lines, *words])
    hybrid.train(work / "train", "de", "en", work / "model", dev=corpus / "dev", preset="moses")


@app.command
def tune(english: Path, /, *translations: Path) -> None:
    """Print the weights of spans, fitted to the tuning sentences of UNER's files, both ways."""
    original, examples, wanted = read_labelled(english).sentences, [], 0
    for other in (read_labelled(file).sentences for file in translations):
        links = link_words([tree.words for tree in original], [tree.words for tree in other])
        for source, target, own in (original, other, links), (other, original, links.swapped()):
            for at, options in enumerate(options_of(pairs_of(source, target, own))):
                gold = entities_of(target[at].words) if at in TUNING else []
                wanted += len(gold)
                for entity, group in groupby(options if at in TUNING else (), itemgetter(0)):
                    _, spans, rows = zip(*group, strict=True)
                    right = [(span.start, span.stop, entity.label) in gold for span in spans]
                    rows = [0] * len(Measures._fields), *rows  # the first drops the entity
                    examples.append((np.array(rows, float), np.array([not any(right), *right])))

    def f1(weights: np.ndarray) -> float:
        choices = ((int((rows @ weights).argmax()), right) for rows, right in examples)
        kept = [right[at] for at, right in choices if at]
        return 200 * sum(kept) / (len(kept) + wanted)

    weights = climbed(f1, likeliest(examples).round(1))
    print(f"F1 {f1(weights):.1f}", Measures(*weights.tolist()))


@app.command
def parallel(english: Path, /, *translations: Path, work: Path) -> None:
    """Print the scores of gold entities carried to and from each of UNER's files."""
    for other in translations:
        for source, target in (english, other), (other, english):
            gold = read_labelled(target)
            classes = (
                [Counter(entity.label for entity in entities_of(tree.words)) for tree in trees]
                for trees in (read_labelled(source).sentences, gold.sentences)
            )
            shared = [((a & b).total(), (a + b).total()) for a, b in zip(*classes, strict=True)]
            most = 200 * np.divide(*np.sum(shared, 0))
            name = f"{source.name[:2]}-{target.name[:2]}, at most {most:.1f}"
            _report(name, gold, hybrid.project_parallel(source, _bare(gold, work)), work)


def _bare(text: Labelled, work: Path) -> Path:
    work.mkdir(parents=True, exist_ok=True)
    trees = [tree._replace(words=with_entities(tree.words, [])) for tree in text.sentences]
    return text._replace(sentences=trees).write(work / "bare.iob2")


def _report(name: str, gold: Labelled, found: Labelled, work: Path) -> None:
    """Precision, recall and F1 on the test sentences; then on all, F1 with and without classes."""
    scores = []
    for skipped in TUNING, ():
        for file, text in ("gold", gold), ("found", found):
            kept = [tree for at, tree in enumerate(text.sentences) if at not in skipped]
            Labelled(kept, "iob2").write(work / file)
        scores.append(hybrid.score_labels(work / "gold", work / "found"))
    values = *scores[0]["entities"], scores[1]["entities"].f1, scores[1]["entity spans"].f1
    print(name, *(f"{value:.1f}" for value in values), sep=" | ", flush=True)


@app.command
def tag(german: Path, /, *models: Path, work: Path) -> None:
    """Print the scores of spaCy's German tagger, and of its English one through each model."""
    gold = read_labelled(german)
    bare = _bare(gold, work)
    _report("native", gold, _tagged_natively(gold, "de"), work)
    for model in models:
        found = hybrid.project_tagged(bare, model, entities=CLASSES)
        _report(str(model), gold, found, work)


def _tagged_natively(text: Labelled, language: str) -> Labelled:
    tokens = [[word.form for word in tree.words] for tree in text.sentences]
    trees = []
    for tree, found in zip(
        text.sentences, Analyser.find(language).analyse(tokens, "entities"), strict=True
    ):
        kept = (
            e._replace(label=CLASSES[e.label])
            for e in entities_of(found.words)
            if e.label in CLASSES
        )
        trees.append(tree._replace(words=with_entities(tree.words, kept)))
    return Labelled(trees)


@app.command
def sentiment(reviews: Path, /, *models: Path, work: Path) -> None:
    """`reviews` is a folder of Hu and Liu's customer reviews. Each model translates English.

    Prints the accuracy, which is the paper's micro-averaged F, of five-fold cross-validation.
    """
    work.mkdir(parents=True, exist_ok=True)
    trees = []
    for file in sorted(set(reviews.glob("*.txt")) - {reviews / "README.txt"}):
        for opinions, _, text in (line.partition("##") for line in read_lines(file, "latin-1")):
            if forms := html.unescape(text).split():
                total = sum(map(int, re.findall(r"\[([+-]\d)\]", opinions)))
                label = "positive" if total > 0 else "negative" if total < 0 else "neutral"
                number, words = len(trees) + 1, list(map(Word, forms))
                trees.append(Tree(str(number), number, words, comments={"sentiment": label}))
    texts = {"original": Labelled(trees)}
    file = texts["original"].write(work / "reviews.conllu")
    texts |= {str(model): hybrid.project_translated(file, model) for model in models}
    known = {word.base for tree in trees for word in tree.words}
    for name, text in texts.items():
        bags = [[word.base for word in tree.words] for tree in text.sentences]
        labels = [tree.comments["sentiment"] for tree in text.sentences]
        classifier = make_pipeline(
            CountVectorizer(analyzer=list), LogisticRegression(max_iter=1000)
        )
        found = cross_val_predict(
            classifier, bags, labels, cv=KFold(5, shuffle=True, random_state=1)
        )
        words = [word for bag in bags for word in bag if word.isalpha()]
        print(
            f"{name}: {100 * accuracy_score(labels, found):.2f} on {len(labels)} sentences, "
            f"{labels.count('neutral') / len(labels):.1%} of them neutral; "
            f"{sum(word in known for word in words) / len(words):.0%} of the words are English"
        )


if __name__ == "__main__":
    app()
