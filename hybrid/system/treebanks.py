"""`hybrid treebank`: a parallel treebank with senses, and wordnet entries from one."""

import logging
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from hybrid.core.atomic import atomic_folder, check_writable, require_new_folder
from hybrid.core.collector import without_collecting
from hybrid.core.names import Name
from hybrid.core.sentences import Links
from hybrid.core.threads import thread_count
from hybrid.formats.conllu import Sentence, format_conllu, read_conllu
from hybrid.formats.corpus import CorpusFiles
from hybrid.formats.languages import base_language
from hybrid.formats.lexicon import Lexicon, Sense
from hybrid.formats.parsed_lines import parses_of
from hybrid.formats.pharaoh import write_links
from hybrid.formats.text import UTF8, as_lines, require_file, require_same_length, write_lines
from hybrid.formats.wordnet_lmf import write_lmf
from hybrid.linguistics.analysis.analyser import Kind
from hybrid.linguistics.lexicography.entries import propose, with_carried_senses
from hybrid.linguistics.lexicography.linking import link_entities
from hybrid.linguistics.lexicography.treebank import Tagged, read_tagged
from hybrid.linguistics.resources import catalogue
from hybrid.linguistics.senses.running_text import with_senses
from hybrid.linguistics.senses.tagger import SenseTagger
from hybrid.linguistics.senses.text import NO_SENSE
from hybrid.linguistics.wordnet.loading import load_wordnet
from hybrid.system.annotating import annotate
from hybrid.system.folder import ModelFolder
from hybrid.system.linking import link_words, read_word_links

type Wordnets = Mapping[str, Name] | None
LINKS = "links"

log = logging.getLogger(__name__)


@without_collecting()
def export_treebank(
    corpus: Name,
    source: str,
    target: str,
    output: Name,
    *,
    model: Name | None = None,
    labels: Iterable[Name] = (),
    analyser: Kind = "auto",
    wordnets: Wordnets = None,
    encoding: str = UTF8,
    threads: int | None = None,
) -> Path:
    """Write a folder with each side as CoNLL-U, with senses, and the `links` between their words.

    The senses of the English side, or else of the source, guide the other's. A `model` guides the
    links. CoNLL-U beside the corpus replaces the parser, and a sense that it has is kept.
    Entities are linked to the things that have their names in the RDF files `labels`.
    """
    require_new_folder(Path(output))
    gazetteers = [require_file(Path(each)) for each in as_lines(labels)]  # type: ignore[arg-type]
    languages, threads = [source, target], thread_count(threads)
    files = CorpusFiles.find(Path(corpus), source, target, encoding)
    known = ModelFolder.open(model, source, target).alignment_priors() if model else None
    lead = int(base_language(target) == "en")
    taggers = [
        SenseTagger.create(code, wordnets=wordnets) if at == lead or _has(code, wordnets) else None
        for at, code in enumerate(languages)
    ]
    texts, sides = files.read(), []
    for code, lines, path, conllu in zip(
        languages, texts, (files.source, files.target), files.conllu, strict=True
    ):
        sides.append(
            parses_of(conllu, lines, str(path))
            if conllu
            else annotate(lines, code, analyser=analyser, threads=threads, name=str(path))
        )
    kept = [bool(first.words and second.words) for first, second in zip(*sides, strict=True)]
    sides = [
        [s if is_kept else Sentence([]) for s, is_kept in zip(side, kept, strict=True)]
        for side in sides
    ]
    first, second = ([sentence.words for sentence in side] for side in sides)
    links = link_words(first, second, known, threads)
    sides = _with_joint_senses(sides, links.swapped() if lead else links, lead, taggers, threads)
    if gazetteers:
        link_entities(dict(zip(map(base_language, languages), sides, strict=True)), gazetteers)
    with atomic_folder(Path(output)) as folder:
        for code, side, lines in zip(languages, sides, texts, strict=True):
            write_lines(folder / f"{code}.conllu", format_conllu(side, lines))
        write_links(folder / LINKS, links.take(np.flatnonzero(kept)))
    return Path(output)


def _has(language: str, wordnets: Wordnets) -> bool:
    code = base_language(language)
    return code in map(base_language, wordnets or {}) or catalogue.wordnet(code).path.exists()


def _with_joint_senses(
    sides: list[list[Sentence]],
    links: Links,
    lead: int,
    taggers: list[SenseTagger | None],
    threads: int,
) -> list[list[Sentence]]:
    """`links` start from the side `lead`."""
    tagged = [
        with_senses(side, tagger, threads) if tagger else list(side)
        for side, tagger in zip(sides, taggers, strict=True)
    ]
    leading, other = taggers[lead], taggers[1 - lead]
    assert leading
    numbers = leading.vocabulary.wordnet.numbers
    for line, (given, made) in enumerate(zip(tagged[lead], tagged[1 - lead], strict=True)):
        source = Tagged(given.words, [numbers.get(word.sense, NO_SENSE) for word in given.words])
        words = with_carried_senses(
            source, made.words, links.pairs(line), leading.vocabulary, other and other.vocabulary
        )
        own = sides[1 - lead][line].words
        words = [old if old.sense else new for old, new in zip(own, words, strict=True)]
        tagged[1 - lead][line] = made._replace(words=words)
    return tagged


@without_collecting()
def propose_entries(
    tagged: Name,
    translation: Name,
    output: Name,
    *,
    target: str,
    source: str = "en",
    alignment: Name | None = None,
    min_count: int = 2,
    keep_known: bool = False,
    wordnets: Wordnets = None,
    threads: int | None = None,
) -> Path:
    """Write as WN-LMF the senses that `tagged` gives to the lemmas of its `translation`.

    Both are CoNLL-U. What the target's wordnet has already is left out, unless `keep_known`.
    """
    check_writable(Path(output), map(Path, filter(None, [tagged, translation, alignment])))
    source, target = base_language(source), base_language(target)
    codes = [source, *[target] * (_has(target, wordnets) and not keep_known)]
    wordnet = load_wordnet(codes, wordnets=wordnets)
    sources = read_tagged(tagged, wordnet, parsed=False)
    sides = [each.words for each in sources], [s.words for s in read_conllu(Path(translation))]
    require_same_length(tagged, len(sides[0]), translation, len(sides[1]), "sentence")
    links = read_word_links(alignment, *sides) if alignment else link_words(*sides, None, threads)
    lexicon, confidences = Lexicon(str(output), target), []
    for lemma, synset, count, confidence in propose(
        sources, sides[1], links, wordnet.vocabulary(source), min_count
    ):
        if not (codes[1:] and wordnet.vocabulary(target).has(lemma, synset)):
            lexicon.synsets.setdefault(wordnet.names[synset], wordnet.synset(synset))
            lexicon.senses.append(Sense(lemma, wordnet.names[synset], frequency=count))
            confidences.append(confidence)
    log.info("%d senses are proposed.", len(lexicon.senses))
    write_lmf(Path(output), lexicon, confidences)
    return Path(output)
