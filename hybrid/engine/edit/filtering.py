"""Keeping the rows of a table that some input can use. Memory grows with the input alone."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from hybrid.core.arrays import Array, find_sorted, offsets_of
from hybrid.core.atomic import atomic_folder, check_writable, require_new_folder
from hybrid.core.names import Name
from hybrid.core.numbering import Numbering
from hybrid.core.sentences import Sentences
from hybrid.core.strings import EMPTY_KEY, extend_key, hash_words
from hybrid.core.threads import thread_count
from hybrid.engine.decode.feature import REORDERING, TABLE, factors_of, required
from hybrid.engine.decode.settings import input_factors_of, integer_of, reads_trees, xml_mode_of
from hybrid.engine.decode.source import Input
from hybrid.engine.edit.selecting import Selected, select_rows
from hybrid.formats.arpa import BEGIN, END
from hybrid.formats.factors import select_factors
from hybrid.formats.ini_editing import moved, with_arguments, writable_name
from hybrid.formats.markup import parse_markup
from hybrid.formats.moses_ini import FeatureLine, MosesIni, find_ini
from hybrid.formats.reordering_type import ReorderingType
from hybrid.formats.rules import source_mask
from hybrid.formats.table_kind import inspect_table, is_label
from hybrid.formats.table_parsing import ABSENT, UNSPLIT, TableShape
from hybrid.formats.table_reader import TableBlock
from hybrid.formats.text import UTF8, read_lines, write_lines

_LONGEST_PHRASE = 20  # Moses's default for decoding


def filter_table(
    table: Name,
    text: Name,
    output: Name,
    *,
    input_factors: Sequence[int] | None = None,
    encoding: str = UTF8,
    threads: int | None = None,
) -> Selected:
    """Keep the rows of a phrase, rule or reordering table that a prepared text can use."""
    path = Path(table)
    check_writable(Path(output), inputs=[path, Path(text)])
    kind, given = inspect_table(path), Input(read_lines(Path(text), encoding), str(text))
    fields = input_factors or range(kind.source_factors)
    shape = TableShape(len(fields), UNSPLIT, kind.scores, symbols=kind.has_rules)
    return _keep(path, shape, given, fields, _LONGEST_PHRASE, Path(output), thread_count(threads))


def filter_model(
    ini: Name, text: Name, output: Name, *, encoding: str = UTF8, threads: int | None = None
) -> Path:
    """Write a new folder with a build's tables filtered, and return its moses.ini."""
    folder, given = Path(output), Input(read_lines(Path(text), encoding), str(text))
    require_new_folder(folder)
    final = writable_name(folder.absolute())
    original = moved(MosesIni.read(find_ini(Path(ini))), folder / "moses.ini")
    with atomic_folder(folder) as scratch:
        filtered = filter_ini(original, given, scratch, final, thread_count(threads))
        write_lines(scratch / "moses.ini", filtered.lines)
    return folder / "moses.ini"


def filter_ini(
    ini: MosesIni, given: Input, folder: Path, folder_name: str, threads: int
) -> MosesIni:
    """Filter each text table into `folder`, which the new ini calls `folder_name`."""
    if xml_mode_of(ini) != "pass-through" or reads_trees(ini):
        lines = (parse_markup(line, given.place(at)) for at, line in enumerate(given.lines))
        given = given._replace(lines=[" ".join(markup.words) for markup in lines])
    present = input_factors_of(ini)
    longest = integer_of(ini, "max-phrase-length", _LONGEST_PHRASE, lowest=1)
    for index, feature in enumerate(ini.features()):
        shape, factors = _shape_of(feature, ini), factors_of(feature, "input-factor")
        if shape and set(factors) <= set(present):
            fields = [present.index(factor) for factor in factors[: abs(shape.source_factors)]]
            path, name = ini.file_of(feature.arguments["path"]), f"table-{index}.gz"
            _keep(path, shape, given, fields, longest, folder / name, threads)
            ini = with_arguments(ini, feature, {"path": f"{folder_name}/{name}"})
    return ini


def _shape_of(feature: FeatureLine, ini: MosesIni) -> TableShape | None:
    """Return None for a feature that is not to be filtered."""
    if feature.type not in (TABLE, REORDERING) or "path" not in feature.arguments:
        return None
    path = ini.file_of(feature.arguments["path"])
    if not path.is_file() or feature.arguments.get("filterable") == "false":
        return None
    if feature.type == REORDERING:
        order = ReorderingType.parse(required(feature, "type"))
        return TableShape(
            UNSPLIT, UNSPLIT if order.condition == "fe" else ABSENT, order.score_count
        )
    kind, factors = inspect_table(path), factors_of(feature, "input-factor")
    if kind.has_rules and kind.source_factors != len(factors):  # its words are matched whole
        return None
    return TableShape(len(factors), UNSPLIT, kind.scores, symbols=kind.has_rules)


def _phrase_keys(given: Input, fields: Sequence[int], longest: int) -> Array:
    text = Sentences.encode(given.lines)
    columns = [select_factors(text, [field], given.name, given.lines_before) for field in fields]
    hashes = [hash_words(column.words)[column.tokens] for column in columns]
    at, end = np.arange(len(text.tokens)), np.repeat(text.offsets[1:], text.lengths)
    keys, found = np.full(len(at), EMPTY_KEY), []
    for _ in range(longest):
        for column in hashes:
            keys = extend_key(keys, column[at])
        found.append(keys)
        going_on = at + 1 < end
        keys, at, end = keys[going_on], at[going_on] + 1, end[going_on]
    return np.sort(np.concatenate(found))


def _keep(
    path: Path,
    shape: TableShape,
    given: Input,
    fields: Sequence[int],
    longest: int,
    output: Path,
    threads: int,
) -> Selected:
    if shape.symbols:
        return select_rows(
            path,
            shape._replace(source_factors=UNSPLIT),
            _rule_filter(given, fields),
            output,
            threads,
        )
    keys = _phrase_keys(given, fields, longest)
    return select_rows(
        path, shape, lambda block: find_sorted(keys, block.rows["source_key"]) >= 0, output, threads
    )


def _rule_filter(given: Input, fields: Sequence[int]) -> Callable[[TableBlock], Array]:
    """Return a test for the rules whose words, and pairs of adjacent words, the input has."""
    text = Sentences.encode(given.lines)
    columns = [select_factors(text, [field], given.name, given.lines_before) for field in fields]
    words = hash_words(
        map("|".join, zip(*(np.array(c.words, object)[c.tokens] for c in columns), strict=True))
    )
    known = Numbering()
    known.add(np.concatenate([words, extend_key(words[:-1], words[1:])]))
    free = Numbering()  # labels, gaps, and the ends of a sentence
    free.add(hash_words("|".join([end] * len(fields)) for end in (BEGIN, END)))

    def is_usable(block: TableBlock) -> Array:
        free.add(hash_words(filter(is_label, block.spellings.values())))
        symbols = block.hashes[source_mask(block)]
        is_word = free.find(symbols) < 0
        is_absent = is_word & (known.find(symbols) < 0)
        is_absent[1:] |= (
            is_word[:-1] & is_word[1:] & (known.find(extend_key(symbols[:-1], symbols[1:])) < 0)
        )
        return ~np.logical_or.reduceat(is_absent, offsets_of(block.rows["source_length"])[:-1])

    return is_usable
