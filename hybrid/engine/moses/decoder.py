"""Decoding and tuning with an installed Moses."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from hybrid.core.threads import thread_count
from hybrid.core.translation import Translation
from hybrid.engine.decode.settings import SEARCH_SECTIONS
from hybrid.engine.decode.source import Input
from hybrid.engine.edit.filtering import filter_ini
from hybrid.engine.moses.installation import Installation, require_plain
from hybrid.formats.decoder_output import parse_n_best_line
from hybrid.formats.ini_editing import with_paths, with_section
from hybrid.formats.ini_entries import ini_lines
from hybrid.formats.markup import words_outside_tags
from hybrid.formats.moses_ini import INI, MosesIni
from hybrid.formats.pharaoh import parse_links
from hybrid.formats.text import read_lines, write_lines

INPUT = "input"
_POP_LIMIT = 1000
# Output that these ask for would garble what is read back.
_OUTPUT_SECTIONS = ("n-best-list", "report-segmentation", "print-alignment-info", "threads")


class MosesDecoder:
    """Each call starts Moses, with the text tables filtered for its input."""

    def __init__(self, ini: MosesIni, moses: Installation, threads: int | None = None) -> None:
        self.ini, self.moses, self.threads = ini, moses, thread_count(threads)

    def lists(self, given: Input, size: int, phrases: bool) -> list[list[Translation]]:
        """Return up to `size` translations of each line. For `phrases`, they have word links."""
        found: list[list[Translation]] = [[] for _ in given.lines]
        is_linked = phrases and not self.ini.is_chart
        with self.staged(self.ini, given, _POP_LIMIT) as folder:
            flags = "-f", INI, "-i", INPUT, "-n-best-list", "n-best", size, "distinct"
            more = ["-print-alignment-info-in-n-best"] * is_linked
            self.moses.run("bin/moses", *flags, *more, folder=folder)
            for line in read_lines(folder / "n-best"):
                sentence, translation = parse_n_best_line(line)
                if is_linked:
                    links = parse_links([line.rpartition("|||")[2]], "Moses's output").pairs(0)
                    length = len(words_outside_tags(given.lines[sentence]))
                    translation = translation.with_links(links, length)
                found[sentence].append(translation)
        return [each or [Translation((), 0.0, {})] for each in found]

    @contextmanager
    def staged(self, ini: MosesIni, given: Input, pop_limit: int) -> Iterator[Path]:
        """Yield a folder with the input and an ini for it, in which every path is plain."""
        with TemporaryDirectory(prefix="hybrid-moses-") as name:
            folder = require_plain(Path(name))
            links: dict[Path, Path] = {}

            def linked(path: str) -> str:
                file = self.ini.file_of(path).absolute()
                if file.parent not in links:
                    links[file.parent] = folder / f"folder{len(links)}"
                    links[file.parent].symlink_to(file.parent)
                return str(links[file.parent] / file.name)

            ini = filter_ini(with_paths(ini, linked), given, folder, name, self.threads)
            for section in _OUTPUT_SECTIONS:
                ini = with_section(ini, section, None)
            sections: dict[str, list] = {"threads": [self.threads]}
            if not any(section in ini.sections for section in SEARCH_SECTIONS):
                sections |= {"search-algorithm": [1], "cube-pruning-pop-limit": [pop_limit]}
            for section in ini.sections:
                sections[section] = [" ".join(one.text.split()) for one in ini.entries(section)]
            write_lines(folder / INI, ini_lines(sections))
            write_lines(folder / INPUT, given.lines)
            yield folder
