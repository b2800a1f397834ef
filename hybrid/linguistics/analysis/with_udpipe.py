"""UDPipe 1 on given tokens. It finds no entities."""

from collections.abc import Sequence
from pathlib import Path

from hybrid.core.errors import ModelError
from hybrid.core.extras import optional
from hybrid.formats.conllu import Sentence, Word, format_conllu, parse_conllu


class Pipeline:
    def __init__(self, path: Path, parses: bool) -> None:
        self._udpipe = udpipe = optional("ufal.udpipe", "a UDPipe model")
        self._path, self._model = path, udpipe.Model.load(str(path))  # it must outlive the pipeline
        if self._model is None:
            raise ModelError(f"{path}: is not a model of UDPipe 1; import another")
        parser = udpipe.Pipeline.DEFAULT if parses else udpipe.Pipeline.NONE
        self._pipeline = udpipe.Pipeline(
            self._model, "conllu", udpipe.Pipeline.DEFAULT, parser, "conllu"
        )

    def analyse(self, lines: Sequence[Sequence[str]]) -> list[Sentence]:
        bare = [Sentence(list(map(Word, tokens))) for tokens in lines]
        error = self._udpipe.ProcessingError()
        text = "\n".join([*format_conllu(bare, map(" ".join, lines)), ""])
        analysed = self._pipeline.process(text, error)
        if error.occurred():
            raise ModelError(f"{self._path}: {error.message.strip()}; import a complete model")
        return parse_conllu(analysed.split("\n"), "UDPipe's output")
