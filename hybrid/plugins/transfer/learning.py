"""The step that trains a transfer system."""

from pathlib import Path

import numpy as np

from hybrid.core.archive import write_archive
from hybrid.core.collector import without_collecting
from hybrid.core.errors import InputError
from hybrid.core.sentences import Sentences
from hybrid.core.step import Job
from hybrid.engine.lm.estimate import estimate
from hybrid.formats.factors import escape
from hybrid.formats.pharaoh import check_links, read_links
from hybrid.formats.probing_builder import build_probing
from hybrid.formats.text import read_lines
from hybrid.linguistics.transfer.casing import with_usual_casing, words_to_lower
from hybrid.linguistics.transfer.model import learn
from hybrid.plugins.annotation import read_analyses
from hybrid.plugins.transfer.files import LEARNED
from hybrid.plugins.transfer.parsing import checked
from hybrid.plugins.transfer.stored import Learned

_ORDER = 5


@without_collecting()
def learn_transfer(
    job: Job, languages: list[str], tokens: list[Path], parses: list[Path], links: Path
) -> None:
    """Lists are for source and target."""
    source, target = (
        checked(read_analyses(file, read_lines(text)), f"the CoNLL-U in '{language}'")
        for file, text, language in zip(parses, tokens, languages, strict=True)
    )
    found = read_links(links).first(len(source))  # a plugin may have added lines
    lengths = [np.array([len(each.tokens) for each in side]) for side in (source, target)]
    check_links(found, lengths[0], lengths[1], str(links))
    if not len(found.source):
        raise InputError(f"{links}: no training pair has a link; check the corpus and alignment")
    lowered = set(words_to_lower(target))
    target = [each._replace(words=with_usual_casing(each.words, lowered)) for each in target]
    model, text = learn(languages, [source, target], found, job.threads)
    image = build_probing(
        estimate(Sentences.encode(text).map_words(escape), _ORDER, "the target text")
    )
    write_archive(job.out / LEARNED, Learned(model, image.data, sorted(lowered)))
