"""From raw lines to the decoder's input."""

from collections.abc import Iterable
from pathlib import Path

from hybrid.engine.prepare.tokenizer import tokenizer_for
from hybrid.engine.prepare.truecaser import Truecaser


class Preparer:
    def __init__(self, language: str, truecaser: Truecaser) -> None:
        self.tokenize = tokenizer_for(language).tokenize
        self.truecaser, self.truecase = truecaser, truecaser.truecase

    @classmethod
    def load(cls, language: str, truecaser: Path | None) -> Preparer:
        """Without a truecasing model, words keep their case."""
        return cls(language, Truecaser.load(truecaser) if truecaser else Truecaser({}))

    def prepare(self, lines: Iterable[str]) -> list[str]:
        return [self.truecase(self.tokenize(line)) for line in lines]
