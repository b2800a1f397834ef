"""The neural extra: perplexities beside Kneser-Ney's, and a Transformer on its own."""

import time
from pathlib import Path

import cyclopts

import hybrid
from hybrid.core.sentences import Sentences
from hybrid.engine.prepare.tokenizer import tokenizer_for
from hybrid.engine.prepare.truecaser import Truecaser
from hybrid.formats.corpus import CorpusFiles
from hybrid.formats.text import write_lines

app = cyclopts.App()


@app.command
def perplexities(corpus: Path, target: str, /, *, work: Path, threads: int = 2) -> None:
    """`corpus` is a folder with train and test."""
    work.mkdir(parents=True, exist_ok=True)
    tokens = {
        part: list(
            map(
                tokenizer_for(target).tokenize,
                CorpusFiles.find(corpus / part, "en", target).read()[1],
            )
        )
        for part in ("train", "test")
    }
    truecaser = Truecaser.train(Sentences.encode(tokens["train"]))
    for part, lines in tokens.items():
        write_lines(work / part, map(truecaser.truecase, lines))
    for kind in "kneser-ney", "feedforward", "lstm":
        start = time.perf_counter()
        if kind == "kneser-ney":
            hybrid.train_lm(work / "train", binary=work / kind, threads=threads)
        else:
            hybrid.train_neural_lm(work / "train", work / kind, kind=kind, threads=threads)
        seconds = time.perf_counter() - start
        print(
            f"{kind}: {hybrid.perplexity(work / kind, work / 'test')}, {seconds:.0f} s", flush=True
        )


@app.command
def transformer(corpus: Path, target: str, /, *, work: Path, minutes: float = 60) -> None:
    work.mkdir(parents=True, exist_ok=True)
    test, model = CorpusFiles.find(corpus / "test", "en", target), work / "transformer.npz"
    hybrid.train_transformer(corpus / "train", "en", target, model, minutes=minutes)
    start = time.perf_counter()
    write_lines(work / "test.hyp", hybrid.translate_with_transformer(model, test.read()[0]))
    seconds = time.perf_counter() - start
    (scores,) = hybrid.evaluate(test.target, work / "test.hyp", target=target).systems.values()
    print(f"BLEU {scores['bleu']:.2f}, chrF {scores['chrf']:.2f}; translated in {seconds:.0f} s")


if __name__ == "__main__":
    app()
