"""From a parsed line's tokens to the words that deep analysis sees, and back."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from hybrid.formats.conllu import ROOT, Sentence, Word, top_down
from hybrid.formats.sentence_breaks import SENTENCE_END, sentence_spans
from hybrid.linguistics.transfer.language import Language
from hybrid.linguistics.transfer.tree import JOINT

_SHORTEST_PART = 4  # letters of a compound's part, unless a hyphen sets it off
_LEAST_COUNT = 5  # of a part
COMMON = 20  # a compound that is as frequent as this stays whole


class Line(NamedTuple):
    words: list[Word]
    tokens: list[int]  # the one that each word comes from


class Segmenter(NamedTuple):
    language: Language
    counts: Mapping[str, int]  # of the training text's forms, in lower case

    def segment(self, sentence: Sentence, kept: Container[int] = ()) -> Line:
        """Give each sentence of the line its own root, and split the contractions and compounds
        that are not to be `kept`."""
        words = with_sentences_apart(sentence.words)
        tokens = [at for at, token in enumerate(sentence.tokens) for _ in token.words]
        parts = [None if at in kept else self._parts(word, at) for at, word in enumerate(words)]
        if not any(parts):
            return Line(words, tokens)
        line, moved = Line([], []), {ROOT: ROOT}
        for at, found in enumerate(parts):
            new, main = found or ([words[at]], 0)
            moved[at] = len(line.words) + main
            line.words.extend(new)
            line.tokens.extend([tokens[at]] * len(new))
        for at, word in enumerate(line.words):
            head = at - 1 if word.form[0] == JOINT and word.head == ROOT else moved[word.head]
            line.words[at] = word._replace(head=head)
        return line

    def _parts(self, word: Word, at: int) -> tuple[list[Word], int] | None:
        """Return the words of a token that has several, and which one takes its dependents."""
        lower = word.form.lower()
        if lower in self.language.contractions and word.head != ROOT:
            first, second = self.language.contractions[lower].split()
            form, tag, relation, features = second.split("/")
            added = Word(form, form, tag, "", features, word.head, relation)
            return [word._replace(form=word.form[0] + first[1:], lemma=first), added], 0
        if self.language.joints and (found := self._compound(word.form)):
            modifier, joint, last = found
            return [
                Word(modifier, modifier, "NOUN", "", "", at, "compound"),
                Word(JOINT + joint, "", "ADP", "", "", ROOT, "case"),
                word._replace(form=last, lemma=last),
            ], 2
        return None

    def _compound(self, form: str) -> tuple[str, str, str] | None:
        """Choose the commonest parts, if they outnumber the whole (Koehn and Knight, 2003)."""
        count, lower = self.counts.get, form.lower()
        whole = count(lower, 0)
        if len(form) <= _SHORTEST_PART or whole >= COMMON or len(lower) != len(form):
            return None
        modifier, hyphen, last = form.rpartition("-")
        if hyphen:
            is_word = last.isalpha() and len(last) >= _SHORTEST_PART and count(last.lower(), 0)
            fits = hyphen in self.language.joints and modifier[-1:].isalnum() and is_word
            return (modifier, hyphen, last) if fits else None
        best, found = whole * whole, None
        is_plain = form.isalpha() and form[1:].islower()
        for cut in range(_SHORTEST_PART - 1, (len(form) - _SHORTEST_PART + 1) * is_plain):
            if (second := count(lower[cut:], 0)) < _LEAST_COUNT:
                continue
            for joint in filter(lower[:cut].endswith, self.language.joints):
                end = cut - len(joint)
                first = count(lower[:end], 0) * (end >= _SHORTEST_PART)
                if first >= _LEAST_COUNT and first * second > best:
                    best, found = first * second, (form[:end], joint, form[cut:])
        return found


def with_sentences_apart(words: Sequence[Word]) -> list[Word]:
    """A word that hangs on another sentence, or in a cycle, moves to its own sentence's root."""
    depth = {at: place for place, at in enumerate(top_down(word.head for word in words))}
    apart = list(words)
    for span in sentence_spans([word.form for word in words]):
        root = min(span, key=lambda at: (words[at].upos == "PUNCT", depth.get(at, len(words))))
        for at in span:
            word = words[at]
            is_final_mark = at == span[-1] and word.form in SENTENCE_END
            if at == root:
                apart[at] = word._replace(head=ROOT, relation="root")
            elif word.head != root and (word.head not in span or at not in depth or is_final_mark):
                apart[at] = word._replace(head=root)
    return apart


def learn_contractions(sentences: Iterable[Sentence], lines: Iterable[Line]) -> dict[str, str]:
    """Return the pairs of words that are mostly written as one token, with that token."""
    together, seen, tokens_of = Counter[str](), Counter[str](), {}
    for sentence, line in zip(sentences, lines, strict=True):
        pairs = [f"{a.form} {b.form}" for a, b in pairwise(line.words)]
        seen.update(pairs)
        for at, pair in enumerate(pairs):
            if line.tokens[at] == line.tokens[at + 1] and JOINT not in pair:
                together[pair] += 1
                tokens_of[pair] = sentence.tokens[line.tokens[at]].form
    return {pair: tokens_of[pair] for pair, count in together.items() if 2 * count > seen[pair]}


def joined(words: Sequence[str], contractions: Mapping[str, str]) -> list[str]:
    """Return the tokens that generated words are written as."""
    tokens: list[str] = []
    joint = None
    for word in words:
        last = tokens[-1] if tokens else ""
        if word[0] == JOINT:
            joint = word[1:]
            continue
        if joint is not None and last[-1:].isalnum() and word[0].isalpha():
            is_plain = joint != "-" and word[1:].islower() and last[1:].islower()
            tokens[-1] += joint + word.lower() if is_plain else f"-{word}"
        elif f"{last} {word}" in contractions:
            tokens[-1] = contractions[f"{last} {word}"]
        else:
            tokens.append(word)
        joint = None
    return tokens
