"""`hybrid submission`: a system's lines, wrapped as WMT asks."""

import re
from pathlib import Path

from hybrid.core.atomic import check_writable
from hybrid.core.errors import InputError
from hybrid.core.names import Name
from hybrid.formats.test_files import format_of, read_texts
from hybrid.formats.text import UTF8, read_lines, require_same_length, write_lines
from hybrid.formats.wmt import SOURCE, Key, Texts, sgml_submission, xml_submission

_WRITERS = {"sgm": sgml_submission, "xml": xml_submission}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_submission(
    hypothesis: Name, source: Name, output: Name, *, system: str, target: str, encoding: str = UTF8
) -> Path:
    """Write SGML or XML, as the suffix of `output` says, with the documents of `source`."""
    path = Path(output)
    if format_of(path) not in _WRITERS:
        raise InputError(f"{path}: the suffix chooses the format; end the name in .sgm or .xml")
    check_writable(path, inputs=[Path(hypothesis), Path(source)])
    test, lines = _with_segments(Path(source), encoding), read_lines(Path(hypothesis), encoding)
    segments = next(iter(test.of(SOURCE).values()))
    require_same_length(str(hypothesis), len(lines), str(source), len(segments))
    for name, text in (hypothesis, lines), (source, segments.values()):
        for number in (at for at, line in enumerate(text, 1) if _NOT_XML.search(line)):
            raise InputError(f"{name}:{number}: XML cannot hold a control character; remove it")
    translations = dict(zip(segments, lines, strict=True))
    write_lines(path, _WRITERS[format_of(path)](test, translations, system, target))
    return path


def _with_segments(source: Path, encoding: str) -> Texts:
    test = read_texts(source, encoding)
    if not isinstance(test, Texts):  # plain text is one document
        name = source.name.partition(".")[0] or "test"
        segments = {Key(name, str(number)): line for number, line in enumerate(test, 1)}
        return Texts({(SOURCE, ""): segments}, name=name)
    if not test.of(SOURCE):
        raise InputError(f"{source}: holds no source text; name the test set's source file")
    return test
