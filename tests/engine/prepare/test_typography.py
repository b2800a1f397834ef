import pytest

from hybrid.engine.prepare.detokenizer import Detokenizer, typography_of
from hybrid.engine.prepare.tokenizer import tokenizer_for


def rewritten(language, lessons, source, target):
    """Return `target` after tokenising and detokenising it, with habits learned from `lessons`."""
    english, own = tokenizer_for("en").tokenize, tokenizer_for(language).tokenize
    sources, targets = map(list, zip(*lessons * 5, strict=True))
    habits = typography_of(list(map(english, sources)), list(map(own, targets)), targets)
    return Detokenizer(language, habits).detokenize(own(target), source, english(source))


@pytest.mark.parametrize(
    ("language", "lesson", "target"),
    [
        ("nl", "De dia's en 'tekst' hier", "Open de pagina's van 'Mijn map' en de foto's."),
        ("es", "Pulse «Abrir» ahora", "Elija «Texto CSV», o («Otro»)."),
        ("de", "Wähle »Öffnen« jetzt", "Der Ordner »Neue Bilder« fehlt."),
        ("fr", "Choisir « Ouvrir » ici", "Le dossier « Images » manque."),
    ],
)
def test_marks_are_spaced_as_the_corpus_has_them(language, lesson, target):
    assert rewritten(language, [("Source", lesson)], "Source", target) == target


def test_a_capital_after_a_colon_follows_the_corpus():
    source, target = "Note: Save it.", "Nota: guárdelo."
    assert rewritten("es", [("Tip: Open it", "Consejo: ábralo")], source, target) == target
    assert (
        rewritten("es", [("Tip: Open it", "Consejo: Ábralo")], source, target) == "Nota: Guárdelo."
    )


def test_an_exclamation_mark_ends_a_sentence_only_if_it_does_in_the_source():
    assert rewritten("nl", [("", "")], "A #REF! error", "Een #REF! fout") == "Een #REF! fout"
    assert rewritten("nl", [("", "")], "Stop! Go on", "Stop! ga door") == "Stop! Ga door"


@pytest.mark.parametrize(
    ("source", "output", "wanted"),
    [
        ("open file", "bestand openen", "bestand openen"),
        ("( see below ) . Stop", "( zie onder ) . stop", "(zie onder). Stop"),
        ("Open file", "bestand openen", "Bestand openen"),
        ("grep failed", "fout in grep", "Fout in grep"),
    ],
)
def test_a_line_starts_with_a_capital_only_if_its_source_does(source, output, wanted):
    assert Detokenizer("nl").detokenize(output, source, source) == wanted
