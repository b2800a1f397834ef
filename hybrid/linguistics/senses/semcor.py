"""SemCor as a text whose targets have known answers."""

from pathlib import Path

import numpy as np

from hybrid.core.arrays import Array
from hybrid.core.errors import InputError
from hybrid.core.fingerprint import fingerprint
from hybrid.formats.sense_corpora import read_semcor, semcor_files
from hybrid.linguistics.senses.text import Text
from hybrid.linguistics.wordnet.model import Vocabulary


def semcor_version(folder: Path) -> str:
    return fingerprint([(file.name, file.stat().st_size) for file in semcor_files(folder)])


def read_tagged_text(folder: Path, vocabulary: Vocabulary) -> tuple[Text, Array]:
    """Return the text, and the right candidate of each target, or -1 if the wordnet lacks it."""
    text = Text(list(map(read_semcor, semcor_files(folder))), vocabulary)
    numbers = {key: sense for sense, key in enumerate(vocabulary.keys)}
    senses = np.array([numbers.get(text.items[at].label, -1) for at in text.targets.tolist()], int)
    ranks = senses - text.first_sense[text.targets]
    is_known = (ranks >= 0) & (ranks < text.polysemy[text.targets])
    if not is_known.any():
        raise InputError(
            f"{folder}: none of its sense keys is in the wordnet; use WordNet 3.0, or a method "
            "that needs no training, such as ppr-w2w"
        )
    return text, np.where(is_known, text.offsets[:-1] + ranks, -1)
