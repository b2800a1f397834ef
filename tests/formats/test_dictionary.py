import gzip
from pathlib import Path

import pytest

from hybrid.formats.dictionary import read_dictionary
from hybrid.formats.text import write_lines

DEBIAN = Path("/usr/share/dictd/freedict-eng-nld.index")


def test_dictd_entries_lose_notes_numbers_and_ligatures(tmp_path):
    entry = "key /ki/ <n>\n1. sleutel, ĳzer (oud)\na thing, explained\n2. toets\n".encode()
    (tmp_path / "d.dict.dz").write_bytes(gzip.compress(b"00-info\nabout\n" + entry))
    write_lines(tmp_path / "d.index", ["00info\tA\tO", "key\tO\tBB"])  # 14 and 65 in base 64
    pairs = read_dictionary(tmp_path / "d.index", "en", "nl")
    assert pairs == [("key", "sleutel"), ("key", "ijzer"), ("key", "toets")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("lex.f2e", "toets key 0.7\nde key 0.01\nhet NULL 0.5"),
        ("lex.e2f", "key toets 0.7"),
        ("d.tsv", "key\ttoets"),
        (
            "d.tei",
            '<TEI xmlns="urn:tei"><entry><form><orth>key</orth></form><sense><cit type="trans">'
            '<quote>toets</quote></cit><cit type="example"><quote>x</quote></cit>'
            "</sense></entry></TEI>",
        ),
    ],
)
def test_other_formats(tmp_path, name, text):
    write_lines(tmp_path / name, [text])
    assert read_dictionary(tmp_path / name, "en", "nl") == [("key", "toets")]


@pytest.mark.skipif(not DEBIAN.exists(), reason="needs Debian's dict-freedict-eng-nld")
def test_a_real_freedict():
    assert {("gun", "geweer"), ("gun", "vuurwapen")} < set(read_dictionary(DEBIAN, "en", "nl"))
