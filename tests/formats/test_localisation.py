import gzip

import polib
import pytest
from lxml import etree

import hybrid
from hybrid.core.errors import InputError
from hybrid.formats.corpus import CorpusFiles
from hybrid.formats.text import read_lines

PAIRS = (["Open the file", 'Say "no", é'], ["Open het bestand", 'Zeg "nee", é'])
TMX = """<?xml version="1.0" encoding="UTF-16"?>
<!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx version="1.4"><header srclang="en-US"/><body>
<tu><tuv xml:lang="nl-NL"><seg>Open het
  <hi>bestand</hi></seg></tuv><tuv xml:lang="de"><seg>x</seg></tuv>
<tuv xml:lang="EN-US"><seg>Open <bpt i="1">&lt;b&gt;</bpt>the<ept i="1">&lt;/b&gt;</ept><ph/>file</seg></tuv></tu>
<tu><tuv xml:lang="en-US"><seg>Alone</seg></tuv></tu>
<tu><tuv lang="en-US"><seg>Say "no", é</seg></tuv><tuv lang="nl-NL"><seg>Zeg "nee", é</seg></tuv></tu>
</body></tmx>"""
XLIFF = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file source-language="en" target-language="nl_NL" original="x" datatype="plaintext"><body>
<trans-unit id="1"><source>Open <g id="1">the</g> file</source><target>Open het bestand</target>
<alt-trans><source>a</source><target>b</target></alt-trans></trans-unit>
<trans-unit id="2"><source>Raw</source><target state="needs-review-translation">Ruw</target></trans-unit>
<group><trans-unit id="3"><source>Say "no", é</source><target>Zeg "nee", é</target></trans-unit></group>
</body></file></xliff>"""
PO = r"""msgid ""
msgstr "Content-Type: text/plain; charset=ISO-8859-1\nLanguage: nl\n"

msgid "Open the\nfile"
msgstr "Open het bestand\n"

#, fuzzy
msgid "Guess"
msgstr "Gok"

msgid "Empty"
msgstr ""

msgctxt "x"
msgid "Say \"no\", é"
msgstr "Zeg \"nee\", é"

#~ msgid "Old"
#~ msgstr "Oud"
"""
FILES = {
    "a.tmx": TMX.encode("utf-16"),
    "a.TMX.gz": gzip.compress(TMX.encode("utf-16")),
    "a.xlf": XLIFF.encode(),
    "a.po": PO.replace("\n", "\r\n").encode("latin-1"),
    "a.mo": polib.pofile(PO).to_binary(),
    "a.tsv": 'Open the file\tOpen het bestand\nSay "no", é\tZeg "nee", é'.encode(),
    "b.tsv": 'Open the file\tOpen het bestand\r\n"Say ""no"", é"\t"Zeg ""nee"", é"\r\n'.encode(
        "utf-8-sig"
    ),
    "c.tsv": '"Open the\nfile"\t"Open\thet bestand"\n"Say ""no"", é"\t"Zeg ""nee"", é"'.encode(),
    "a.csv": 'sep=;\nid;nl-NL;en\n1;"Open het\nbestand";Open the file\n;;\n2;"Zeg ""nee"", é";"Say ""no"", é"\n'.encode(),
    "b.csv": 'My texts,\n\nEnglish,Dutch\nOpen the file,Open het bestand\n"Say ""no"", é","Zeg ""nee"", é"\n'.encode(),
}


@pytest.mark.parametrize("name", FILES)
def test_each_format_is_a_corpus(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    assert CorpusFiles.find(tmp_path / name, "en", "nl").read() == PAIRS
    assert CorpusFiles.find(tmp_path / name, "en", "nl_NL").read() == PAIRS
    if not name.endswith("tsv"):  # which has no headings
        assert CorpusFiles.find(tmp_path / name, "nl", "en").read() == PAIRS[::-1]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tmx", TMX.replace("nl-NL", "fr").encode("utf-16"), "has no 'nl'; name one of its"),
        ("a.tmx", TMX.replace('"de"', '"nl-BE"').encode("utf-16"), "several kinds of 'nl'"),
        ("a.tmx", b"<tmx>\n<body></tmx>", r"a.tmx:2: not well-formed"),
        ("a.tmx", b'<!DOCTYPE x [<!ENTITY e SYSTEM "a.tmx">]><tmx>&e;</tmx>', "not well-formed"),
        ("a.xlf", XLIFF.replace("nl_NL", "de").encode(), "translates en to de, not en to nl"),
        ("a.po", b'msgid "a"\nmsgstr "b"\nwrong', "a.po:3: not a gettext catalogue"),
        ("a.po", b'msgid "a"\nmsgstr "\xe9"', "not in the charset"),
        ("a.po", b'msgid "a"\nmsgstr ""', "holds no finished translation"),
        ("a.mo", b"\xde\x12\x04\x95", "not a gettext catalogue"),
        ("a.csv", b"en,nl\nYes, do,Ja", "a.csv:2: has more cells than headings"),
        ("a.csv", b"en,de\nYes,Ja", "its columns are en and de, not en and nl"),
        ("a.csv", b"1,a,b", "a.csv:1: has 3 column"),
    ],
)
def test_a_bad_corpus_is_refused(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        CorpusFiles.find(tmp_path / name, "en", "nl")


def test_a_spreadsheet_trains_in_its_own_encoding(corpus, tmp_path, cli):
    rows = zip(*(read_lines(corpus / f"train.{code}") for code in ("en", "es")), strict=True)
    (tmp_path / "all.csv").write_text("\r\n".join(map(";".join, rows)), "cp1252")
    how = "--encoding", "cp1252", "--alignment", corpus / "links", "--preset", "moses"
    cli("train", tmp_path / "all.csv", "-s", "en", "-t", "es_MX", "-o", tmp_path / "m", *how)
    assert hybrid.translate(tmp_path / "m", ["The cat sees the tree."]) == ["El gato ve el árbol."]


TEMPLATE = r"""# A comment.
msgid ""
msgstr "Content-Type: text/plain; charset=CHARSET\nPlural-Forms: nplurals=INTEGER; plural=EXPRESSION;\n"

#: main.c:1
#, c-format
msgid "  The cat sees %s.\tThe <b>red</b> dog.\n"
msgstr ""

#, fuzzy
msgid "the cat"
msgstr "mine"

msgid "the dog"
msgstr "also mine"

msgid "the tree"
msgid_plural "%d dog"
msgstr[0] ""
msgstr[1] ""

msgid "the car"
msgid_plural "%d car"
msgstr[0] "my own"
msgstr[1] ""
"""


def test_a_po_file_is_filled_and_marked(model, tmp_path, cli):
    (tmp_path / "in.pot").write_text(TEMPLATE, "utf-8")
    cli("translate", model, "-i", tmp_path / "in.pot", "-o", tmp_path / "out.po")
    filled = polib.pofile(str(tmp_path / "out.po"))
    assert [(each.msgstr or each.msgstr_plural, each.flags) for each in filled] == [
        ("  El gato ve %s.\tEl perro <b>rojo</b>.\n", ["fuzzy", "c-format"]),
        ("mine", ["fuzzy"]),
        ("also mine", []),
        ({0: "El árbol", 1: "%d perro"}, ["fuzzy"]),
        ({0: "my own", 1: "%d coche"}, ["fuzzy"]),
    ]
    assert (filled.header, filled[0].occurrences) == ("A comment.", [("main.c", "1")])
    assert filled.metadata["Language"] == "es" and "nplurals=2" in filled.metadata["Plural-Forms"]
    assert hybrid.translate_file(model, tmp_path / "out.po") == (tmp_path / "out.po").read_bytes()


def test_a_form_that_serves_21_too_gets_the_count(model, tmp_path):
    rule = "nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 ? 1 : 2;"
    (tmp_path / "in.po").write_text(TEMPLATE.replace("nplurals=INTEGER; plural=EXPRESSION;", rule))
    filled = polib.pofile(hybrid.translate_file(model, tmp_path / "in.po").decode())
    assert filled[3].msgstr_plural == dict.fromkeys(range(3), "%d perro")


def test_another_languages_file_and_the_input_itself_are_not_written(model, tmp_path, refusal):
    (tmp_path / "in.po").write_bytes(FILES["a.po"])
    assert "to nl, not en to es" in refusal(
        "translate", model, "-i", tmp_path / "in.po", "-o", tmp_path / "o.po"
    )
    assert "is also an input" in refusal(
        "translate", model, "-i", tmp_path / "in.po", "-o", tmp_path / "in.po"
    )
    assert [each.name for each in tmp_path.iterdir()] == ["in.po"]


def targets_of(content):
    root = etree.fromstring(content)
    texts = (
        etree.tostring(each, encoding="unicode", with_tail=False) for each in root.iter("{*}target")
    )
    return root, [text.partition(">")[2].removesuffix("</target>") for text in texts]


def test_xliff_1_is_filled_with_its_inline_codes(model, tmp_path):
    units = [
        '<source>The <g id="1">red</g> cat<x id="2"/></source>',
        '<source>The <bpt id="1">&lt;b&gt;</bpt>old<ept id="1">&lt;/b&gt;</ept> dog</source><target/>',
        '<source>R&amp;D &lt;draft&gt;</source><target state="new">R&amp;D &lt;draft&gt;</target>',
        "<source>the cat</source><target>mine</target>",
    ]
    body = "".join(f'<trans-unit id="{at}">{unit}</trans-unit>' for at, unit in enumerate(units))
    body += '<!-- kept --><group translate="no"><trans-unit id="9"><source>the cat</source></trans-unit></group>'
    start = XLIFF.partition("<body>")[0].replace(' target-language="nl_NL"', "")
    (tmp_path / "in.xlf").write_text(f"{start}<body>{body}</body></file></xliff>", "utf-8")
    content = hybrid.translate_file(model, tmp_path / "in.xlf")
    root, targets = targets_of(content)
    assert targets == [
        'El gato <g id="1">rojo</g><x id="2"/>',
        'El perro <bpt id="1">&lt;b&gt;</bpt>viejo<ept id="1">&lt;/b&gt;</ept>',
        "R&amp;D &lt;draft&gt;",
        "mine",
    ]
    assert [each.get("state") for each in root.iter("{*}target")] == [
        "needs-review-translation"
    ] * 3 + [None]
    assert b"<!-- kept -->" in content and root[0].get("target-language") == "es"


def test_xliff_2_is_filled(model, tmp_path, cli):
    (tmp_path / "in.xliff").write_text(
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en-GB"><file id="f">'
        '<unit id="1"><segment><source>The <pc id="1">red</pc> cat sees <ph id="2"/>.</source></segment>'
        "</unit></file></xliff>",
        "utf-16",
    )
    root, targets = targets_of(cli("translate", model, "-i", tmp_path / "in.xliff").encode())
    assert targets == ['El gato <pc id="1">rojo</pc> ve <ph id="2"/>.']
    assert (root.get("trgLang"), root.find(".//{*}segment").get("state")) == ("es", "initial")
