"""One run of the decoder as Moses's command line describes it: what to read, and what to print."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from hybrid.cli.streams import open_output, read_input
from hybrid.core.atomic import check_writable
from hybrid.core.budget import bytes_of, limited
from hybrid.core.errors import InputError
from hybrid.engine.decode.decoder import Decoded, Decoder
from hybrid.engine.decode.features import FeatureSet
from hybrid.engine.decode.settings import integer_of, switch_of, value_of
from hybrid.formats.decoder_output import best_line, links_line, n_best_line, shown_weights_line
from hybrid.formats.ini_entries import parse_integer
from hybrid.formats.moses_ini import MosesIni, parse_flags
from hybrid.formats.text import UTF8, encode_lines


class MosesSession:
    def __init__(self, words: Sequence[str]) -> None:
        flags = parse_flags(words)
        if len(flags.get("config", [])) != 1:
            raise InputError("decode needs one moses.ini; name it with -f")
        self._encoding = " ".join(flags.pop("encoding", [UTF8]))
        self._memory = bytes_of(" ".join(flags.pop("memory")) if "memory" in flags else None)
        self._ini = ini = MosesIni.read(Path(flags["config"][0])).with_flags(flags)
        self._features = FeatureSet(ini).by_name
        self._hidden = {name for name, feature in self._features.items() if not feature.tuneable}
        self._best_fields = {
            "segmentation": switch_of(ini, "report-segmentation") and not ini.is_chart,
            "links": switch_of(ini, "print-alignment-info"),
        }
        self._n_best_fields = {
            "segmentation": switch_of(ini, "include-segmentation-in-n-best") and not ini.is_chart,
            "links": switch_of(ini, "print-alignment-info-in-n-best"),
        }
        self._input, self._links_file = (
            self._path("input-file"),
            self._path("alignment-output-file"),
        )
        self._n_best_file, self._size, self._distinct = self._n_best_list()

    def run(self) -> None:
        if switch_of(self._ini, "show-weights"):
            return self._show_weights()
        blocks = read_input(self._input, self._encoding)
        files = {"n-best": self._n_best_file, "links": self._links_file}
        for path in filter(None, files.values()):
            check_writable(path, inputs=filter(None, [self._input, self._ini.path]))
        with limited(self._memory):
            decoder = Decoder(self._ini, self._threads())
        with ExitStack() as stack:
            streams = {
                key: stack.enter_context(open_output(path)) for key, path in files.items() if path
            }
            if str(self._n_best_file) not in ("-", "/dev/stdout"):
                streams["best"] = sys.stdout.buffer
            for block in blocks:
                for texts in decoder.map_batches(self._render, block, self._size, self._distinct):
                    for key, stream in streams.items():
                        stream.write(encode_lines(texts[key]))
                        stream.flush()

    def _render(self, batch: Decoded, lines_before: int) -> dict[str, list[str]]:
        needs_phrases = self._links_file, *self._best_fields.values(), *self._n_best_fields.values()
        lists = batch.translations(with_phrases=any(needs_phrases))
        return {
            "best": [best_line(each[0], **self._best_fields) for each in lists],
            "links": [links_line(each[0]) for each in lists],
            "n-best": [
                n_best_line(number, translation, self._hidden, **self._n_best_fields)
                for number, each in enumerate(lists if self._n_best_file else [], lines_before)
                for translation in each
            ],
        }

    def _show_weights(self) -> None:
        features = FeatureSet(self._ini)
        for name, weights in features.named(features.weights.tolist()).items():
            print(shown_weights_line(name, weights, name not in self._hidden))

    def _path(self, name: str) -> Path | None:
        entry = value_of(self._ini, name)
        return Path(entry.text) if entry else None

    def _threads(self) -> int | None:
        entry = value_of(self._ini, "threads")
        return integer_of(self._ini, "threads", 1, 1) if entry and entry.text != "all" else None

    def _n_best_list(self) -> tuple[Path | None, int, bool]:
        if "n-best-list" not in self._ini.sections:
            return None, 1, False
        entries = self._ini.entries("n-best-list")
        if len(entries) < 2 or [entry.text for entry in entries[2:]] not in ([], ["distinct"]):
            place = self._ini.sections["n-best-list"].place
            raise InputError(f"{place}: give a file, a size, and optionally `distinct`")
        size = parse_integer(entries[1].text, entries[1], "the n-best size", lowest=1)
        return Path(entries[0].text), size, len(entries) == 3
