import pytest

import hybrid
from hybrid.formats.text import write_lines
from tests.toy_resources import NAMES, POINTER, RODENT


def synsets(wordnet, language, lemma):
    vocabulary = wordnet.vocabulary(language)
    return [wordnet.names[at] for at in vocabulary.synsets[vocabulary.senses(lemma)]]


def hypernym(wordnet, lemma):
    return wordnet.names[wordnet.hypernyms[wordnet.names.index(synsets(wordnet, "en", lemma)[0])]]


def write_lmf(path, name, language, lemma, synset):
    about = 'label="x" email="x" license="x" version="1"'
    write_lines(
        path,
        [
            '<?xml version="1.0" encoding="UTF-8"?>',
            '<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">',
            f'<LexicalResource><Lexicon id="{name}" language="{language}" {about}>',
            f'<LexicalEntry id="{name}-e"><Lemma writtenForm="{lemma}" partOfSpeech="n"/>',
            f'<Sense id="{name}-s" synset="{synset}"/></LexicalEntry>',
            f'<Synset id="{synset}" ili="i7" partOfSpeech="n"><Definition>x</Definition></Synset>',
            "</Lexicon></LexicalResource>",
        ],
    )
    return path


def test_languages_share_synsets(resources):
    wordnet = hybrid.load_wordnet(["es"])
    english = wordnet.vocabulary("en")
    assert [english.keys[sense] for sense in english.senses("Mouse", "n")] == [RODENT, POINTER]
    assert synsets(wordnet, "es", "ratón") == [NAMES["rodent"], NAMES["pointer"]]
    assert synsets(wordnet, "en", "computer mouse") == [NAMES["pointer"]]
    assert synsets(wordnet, "en", "red") == [NAMES["red"]]
    assert hypernym(wordnet, "cat") == NAMES["animal"]
    assert wordnet.supersenses[wordnet.names.index(NAMES["eat"])] == "verb.consumption"


def test_lmf_joins_by_offset_or_by_interlingual_id(resources, tmp_path):
    dutch = write_lmf(tmp_path / "nl.xml", "omw-nl", "nl", "kat", f"omw-nl-{NAMES['cat']}")
    assert synsets(hybrid.load_wordnet(["nl"], wordnets={"nl": dutch}), "nl", "kat") == [
        NAMES["cat"]
    ]
    german = write_lmf(tmp_path / "de.xml", "g", "de", "Katze", "g-1")
    with pytest.raises(hybrid.HybridError, match="1 of its 1 synsets are not in"):
        hybrid.load_wordnet(["de"], wordnets={"de": german})
    english = write_lmf(tmp_path / "en.xml", "e", "en", "cat", "e-9")
    wordnet = hybrid.load_wordnet(["de"], wordnets={"de": german, "en": english})
    assert synsets(wordnet, "de", "katze") == synsets(wordnet, "en", "cat") == ["e-9-n"]


def test_a_lexicon_of_wns_database(resources, tmp_path):
    wn = pytest.importorskip("wn")
    before, wn.config.data_directory = wn.config._data_directory, tmp_path
    try:
        dutch = write_lmf(tmp_path / "nl.xml", "omw-nl", "nl", "hond", f"omw-nl-{NAMES['dog']}")
        wn.add(dutch, progress_handler=None)
        wordnet = hybrid.load_wordnet(["nl"], wordnets={"nl": "wn:omw-nl"})
        assert synsets(wordnet, "nl", "hond") == [NAMES["dog"]]
        with pytest.raises(hybrid.HybridError, match="python -m wn download absent"):
            hybrid.load_wordnet(["nl"], wordnets={"nl": "wn:absent"})
    finally:
        wn.config.data_directory = before


def test_a_term_list(resources, tmp_path):
    rows = ["en\tes\tsynset\thypernym", "touch screen\tpantalla ta\u0301ctil", "cat\tgato"]
    rows += [f"mouse\tmouse\t{NAMES['pointer']}", "dog\tpinza\t\tdevice"]
    write_lines(tmp_path / "terms.tsv", rows)
    wordnet = hybrid.load_wordnet(["en", "es"], terms=[tmp_path / "terms.tsv"])
    assert synsets(wordnet, "en", "touch screen") == synsets(wordnet, "es", "pantalla táctil") != []
    assert hypernym(wordnet, "touch screen") == NAMES["screen"]
    assert synsets(wordnet, "en", "cat") == [NAMES["cat"]]
    assert synsets(wordnet, "en", "mouse") == [NAMES["pointer"], NAMES["rodent"]]
    assert (hypernym(wordnet, "dog"), len(synsets(wordnet, "en", "dog"))) == (NAMES["device"], 2)


def test_an_ontology(resources, tmp_path):
    text = f"""@prefix r: <http://www.w3.org/2000/01/rdf-schema#> .
        <urn:a> r:label "peripheral"@en, "periférico"@es ; r:subClassOf <urn:{NAMES["device"]}> .
        <urn:b> r:label "trackball" ; r:subClassOf <urn:a> ; r:comment "a ball" ."""
    write_lines(tmp_path / "it.ttl", [text])
    wordnet = hybrid.load_wordnet(["en", "es"], terms=[tmp_path / "it.ttl"])
    assert [hypernym(wordnet, "trackball")] == synsets(wordnet, "es", "periférico")
    assert wordnet.supersenses[-1] == "noun.artifact"


@pytest.mark.parametrize(
    ("name", "rows", "message"),
    [
        ("t.tsv", ["en\tsynset", "x\t99999999-n"], "t.tsv:2: the wordnet has no synset"),
        ("t.tsv", ["en\tpos", "x\tthing"], "t.tsv:2: the part of speech"),
        ("t.tsv", ["cat", "dog;animal"], "t.tsv:2: expected a term in en"),
        ("t.tsv", ["cat\rdog\r"], "lone CR"),
        ("t.tsv", [], "holds no term"),
        ("t.ttl", ["not turtle"], "t.ttl:1: not Turtle"),
    ],
)
def test_faulty_terms(resources, tmp_path, name, rows, message):
    write_lines(tmp_path / name, rows)
    with pytest.raises(hybrid.HybridError, match=message):
        hybrid.load_wordnet(terms=[tmp_path / name])


def test_debians_wordnet_joins_the_others(real_resources):
    wordnet = hybrid.load_wordnet(["es"])
    assert len(wordnet) == 117_659  # no synset of the Spanish file is left over
    assert "02199590-v" in set(synsets(wordnet, "en", "give")) & set(synsets(wordnet, "es", "dar"))
