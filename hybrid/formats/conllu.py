"""CoNLL-U: a word on each line, and a blank line after each sentence."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from hybrid.core.collector import without_collecting
from hybrid.core.errors import InputError
from hybrid.formats.text import COMPRESSIONS, UTF8, read_records, without_compression

ROOT, UNPARSED = -1, -2  # heads that are no word
MOST_TOKENS = 10_000  # in a sentence that is to be analysed
_COLUMNS = 10
# In the last column, under the names that treebanks and taggers give them.
_ENTITY = re.compile(r"(?<![^|])(?:NER|ner|NE|name)=(?:([BIESLU]-[^|]+)|O)(?![^|])")
_SENSE = re.compile(r"(?<![^|])Sense=([^|]+)")


class Word(NamedTuple):
    """What is not known is empty."""

    form: str
    lemma: str = ""
    upos: str = ""
    xpos: str = ""
    features: str = ""
    head: int = UNPARSED  # a position from 0
    relation: str = ""
    entity: str = ""  # such as B-PER or I-PER
    sense: str = ""  # a synset, such as 03793489-n, or a sense key
    things: str = ""  # on an entity's first word: the IRIs that it may be, with commas between

    @property
    def base(self) -> str:
        """Its lemma, or else its form, in lower case."""
        return (self.lemma or self.form).lower()

    @property
    def token(self) -> str:
        """Its form in lower case, as one word."""
        return "_".join(self.form.lower().split()) or "_"


class Token(NamedTuple):
    """What is written. Spanish "del" is one token and two words."""

    form: str
    words: range


class Sentence(NamedTuple):
    words: list[Word]
    multiwords: Sequence[Token] = ()

    @property
    def tokens(self) -> list[Token]:
        starts = {token.words.start: token for token in self.multiwords}
        tokens, at = [], 0
        while at < len(self.words):
            tokens.append(starts.get(at) or Token(self.words[at].form, range(at, at + 1)))
            at = tokens[-1].words.stop
        return tokens


def top_down(heads: Iterable[int]) -> list[int]:
    """Return the indices that a root reaches, each after its head."""
    children: dict[int, list[int]] = {}
    for at, head in enumerate(heads):
        children.setdefault(head, []).append(at)
    order = children.get(ROOT, [])
    for at in order:
        order += children.get(at, ())
    return order


def depth_of(words: Sequence[Word], at: int) -> int:
    for depth in range(len(words)):  # a faulty tree may have a cycle
        if (at := words[at].head) < 0:
            return depth
    return len(words)


def conllu_beside(text: Path) -> Path | None:
    """Return `train.en.conllu`, compressed or not, for `train.en` or `train.en.gz`."""
    names = (f"{without_compression(text)}.conllu{suffix}" for suffix in COMPRESSIONS)
    return next(filter(Path.is_file, map(Path, [f"{text}.conllu", *names])), None)


def read_conllu(path: Path, encoding: str = UTF8) -> list[Sentence]:
    return parse_conllu(read_records(path, encoding), str(path))


@without_collecting()
def parse_conllu(lines: Iterable[str], name: str) -> list[Sentence]:
    """Empty nodes and enhanced dependencies are skipped."""
    rows = (row for row in enumerate(lines, 1) if not row[1].startswith("#"))
    blocks = groupby(rows, key=lambda row: bool(row[1].strip()))
    return [_sentence(list(block), name) for is_text, block in blocks if is_text]


def _sentence(rows: list[tuple[int, str]], name: str) -> Sentence:
    words: list[Word] = []
    multiwords: list[Token] = []
    reaches = []  # the furthest word that each line names
    for number, line in rows:
        fields = line.strip().split("\t")
        first, _, last = fields[0].replace(".", "-").partition("-")
        if len(fields) != _COLUMNS or not _is_number(first + last) or not fields[1].strip():
            raise InputError(f"{name}:{number}: expected a word's number and nine more columns")
        if "." in fields[0]:
            continue
        if first != str(len(words) + 1) or (last and int(last) <= int(first)):
            raise InputError(
                f"{name}:{number}: expected word {len(words) + 1} but found {fields[0]}; number "
                "the words from 1, and end each sentence with a blank line"
            )
        if last:
            multiwords.append(Token(fields[1], range(len(words), int(last))))
        elif fields[6] == "_" or _is_number(fields[6]):
            words.append(_word(fields))
        else:
            raise InputError(f"{name}:{number}: the head is '{fields[6]}'; give a number, or _")
        reaches.append((int(last) if last else words[-1].head + 1, number))
    furthest, number = max(reaches, default=(0, 0))
    if furthest > len(words):
        raise InputError(
            f"{name}:{number}: names word {furthest} of a sentence of {len(words)}; correct it"
        )
    return Sentence(words, multiwords)


def _is_number(text: str) -> bool:
    return text.isdecimal() and len(text) < 20


def _word(fields: list[str]) -> Word:
    lemma, upos, xpos, features, head, relation = ("" if f == "_" else f for f in fields[2:8])
    position = int(head) - 1 if head else UNPARSED
    return Word(fields[1], lemma, upos, xpos, features, position, relation, *labels_in(fields[9]))


def labels_in(misc: str) -> tuple[str, str]:
    """Return the entity tag and the sense that a word's last column holds."""
    if "=" not in misc:
        return "", ""
    entity, sense = _ENTITY.search(misc), _SENSE.search(misc)
    return (entity and entity[1]) or "", sense[1] if sense else ""


def with_labels(misc: str, word: Word) -> str:
    """Return a last column whose entity tag and sense are the word's."""
    kept = [item for item in misc.split("|") if not (_ENTITY.match(item) or _SENSE.match(item))]
    own = word.entity and f"NER={word.entity}", word.sense and f"Sense={word.sense}"
    kept += [f"Link={word.things}"] * bool(word.things)
    return "|".join([item for item in (*kept, *own) if item not in ("", "_")]) or "_"


def format_conllu(
    sentences: Iterable[Sentence], texts: Iterable[str], before: int = 0
) -> Iterator[str]:
    """Yield lines. A sentence is named by its number, and left out if it has no words."""
    for number, (sentence, text) in enumerate(zip(sentences, texts, strict=True), before + 1):
        if not sentence.words:
            continue
        yield f"# sent_id = {number}"
        yield f"# text = {' '.join(text.split())}"
        for form, span in sentence.tokens:
            if len(span) > 1:
                yield "\t".join([f"{span.start + 1}-{span.stop}", form, *"_" * 8])
            for at in span:
                word = sentence.words[at]
                head = "" if word.head == UNPARSED else str(word.head + 1)
                labels = with_labels("", word) if word.entity or word.sense else ""
                rest = head, word.relation, "", labels
                yield "\t".join([field or "_" for field in (str(at + 1), *word[:5], *rest)])
        yield ""
