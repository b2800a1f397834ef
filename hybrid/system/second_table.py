"""`hybrid chimera`: the second phrase table alone, for `add-table` or any Moses build."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from hybrid.core.atomic import check_writable
from hybrid.core.errors import InputError
from hybrid.core.names import Name
from hybrid.core.sentences import Sentences
from hybrid.core.threads import thread_count
from hybrid.engine.edit.outline import text_tables
from hybrid.engine.prepare.preparer import Preparer
from hybrid.engine.prepare.tokenizer import tokenizer_for
from hybrid.engine.prepare.truecaser import Truecaser
from hybrid.formats.corpus import CorpusFiles
from hybrid.formats.text import UTF8, read_lines, require_same_length
from hybrid.plugins.chimera.second_system import run_second_system
from hybrid.plugins.chimera.synthetic import Synthetic, punctuated
from hybrid.system.folder import SOURCE, TARGET, ModelFolder


def chimera_table(
    texts: Name | Sequence[Name],
    output: Name,
    *,
    second_system: Any = None,
    second_translations: Sequence[Name] = (),
    model: Name | None = None,
    corpus: Name | None = None,
    source: str | None = None,
    target: str | None = None,
    tokenized: bool = False,
    timeout: float | None = None,
    encoding: str = UTF8,
    threads: int | None = None,
) -> Path:
    """Write a phrase table from other systems' translations of source `texts`.

    `second_system` is a command, a function or a list of these. `second_translations` has a file
    for each text, then the same for any further system. Casing and word alignment follow the
    `model` that the table is for, or else its training `corpus`.
    """
    paths = [Path(texts)] if isinstance(texts, str | PathLike) else list(map(Path, texts))
    files, threads = list(map(Path, second_translations)), thread_count(threads)
    systems = second_system if isinstance(second_system, list | tuple) else [second_system]
    systems = [each for each in systems if each]
    if not (paths and (systems or files)) or len(files) % len(paths):
        raise InputError("give --second-system, or --second-translations with a file for each text")
    check_writable(Path(output), inputs=paths + files)
    folder = ModelFolder.open(model, source, target) if model else None
    languages = folder.languages if folder else (source, target)
    if not all(languages) and (corpus or not tokenized):
        raise InputError("the languages are not known; give -s and -t")
    codes = languages[SOURCE] or "", languages[TARGET] or ""
    helpers = CorpusFiles.find(Path(corpus), *codes, encoding).read() if corpus else ([], [])
    sides = _translated(
        [(path, read_lines(path, encoding)) for path in paths], files, encoding, systems, timeout
    )
    for side in () if tokenized else (SOURCE, TARGET):
        text = helpers[side] or sides[side]
        preparer = folder.preparer(side) if folder else _trained_preparer(codes[side], text)
        sides[side][:], helpers[side][:] = map(preparer.prepare, (sides[side], helpers[side]))
    tables = text_tables(folder.ini) if folder else []
    targets = punctuated(sides[TARGET], None if tokenized else codes[TARGET])
    synthetic = Synthetic.aligned(sides[SOURCE], targets, tables, threads, helpers)
    synthetic.write_tables(Path(output), [], tables, threads)
    return Path(output)


def _translated(
    texts: list[tuple[Path, list[str]]],
    files: list[Path],
    encoding: str,
    systems: list[Any],
    timeout: float | None,
) -> tuple[list[str], list[str]]:
    sources: list[str] = []
    targets: list[str] = []
    for index, file in enumerate(files):
        (path, lines), given = texts[index % len(texts)], read_lines(file, encoding)
        require_same_length(str(file), len(given), str(path), len(lines))
        sources, targets = sources + lines, targets + given
    for system in systems:
        for path, lines in texts:
            sources += lines
            targets += run_second_system(system, lines, str(path), Path(), timeout)
    return sources, targets


def _trained_preparer(language: str, lines: list[str]) -> Preparer:
    tokens = Sentences.encode(map(tokenizer_for(language).tokenize, lines))
    return Preparer(language, Truecaser.train(tokens))
