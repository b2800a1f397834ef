"""Lexical choice in the transfer system: from senses to the lemmas of the target's wordnet."""

from collections.abc import Sequence
from functools import cache, partial

from hybrid.formats.conllu import Sentence
from hybrid.formats.languages import base_language
from hybrid.linguistics.senses.methods import MethodSettings, default_method
from hybrid.linguistics.senses.running_text import senses_of_words
from hybrid.linguistics.senses.text import NO_SENSE
from hybrid.linguistics.transfer.chooser import Ranked
from hybrid.linguistics.transfer.drafts import set_lexeme
from hybrid.linguistics.transfer.forest import Forest
from hybrid.linguistics.transfer.language import language_named
from hybrid.linguistics.transfer.model import Model
from hybrid.linguistics.transfer.synsets import choose_lexemes, members_of
from hybrid.linguistics.transfer.tree import MARKER, WORD, Node
from hybrid.linguistics.wordnet.loading import load_wordnet
from hybrid.plugins.transfer.files import Chosen
from hybrid.plugins.transfer.lines import Analysed

_PARTS = {"n": "n", "v": "v", "adj": "a", "adv": "r"}


class LexicalChoice:
    def __init__(self, model: Model, chosen: Chosen, threads: int) -> None:
        assert chosen.lexical_choice
        self._model, self._threads = model, threads
        self._is_for_all = chosen.lexical_choice_for == "all"
        codes = list(map(base_language, model.languages))
        self._source, self._target = map(load_wordnet(codes).vocabulary, codes)
        head_first = language_named(codes[1]).head_first
        self._members = cache(
            lambda synset: members_of(
                synset, self._source, self._target, model.transfer, head_first
            )
        )
        self._choose = partial(
            choose_lexemes, model=model.transfer.tree_model, method=chosen.lexical_choice
        )

    def translate(
        self, lines: Sequence[Analysed], source: Forest, lexemes: list[str], markers: list[str]
    ) -> dict[int, str]:
        """Return lexemes for the nodes of the `source`, by the senses that their words have."""
        known = self._model.transfer.knows(source).tolist()
        members: dict[int, Ranked] = {}
        wanted = [
            (line, start, found)
            for line, start in zip(lines, source.offsets.tolist(), strict=False)
            if (
                found := [
                    at
                    for at, node in enumerate(line.tree)
                    if self._is_wanted(node, known[start + at])
                ]
            )
        ]
        settings = MethodSettings(method=default_method(self._source.language))
        sentences = [Sentence(line.words) for line, _, _ in wanted]
        senses = senses_of_words(sentences, self._source, settings, self._threads)
        for (line, start, nodes), own in zip(wanted, senses, strict=True):
            for at in nodes:
                sense = own[line.tree[at].written[WORD].position]
                is_single = sense != NO_SENSE and "_" not in self._source.lemmas[sense]
                if is_single:  # a compound's sense is not that of its last word
                    members[start + at] = self._members(self._source.synsets[sense])
        return self._choose(source, lexemes, markers, members)

    def _is_wanted(self, node: Node, is_known: bool) -> bool:
        is_name = node.given or (
            node.casing and node.surroundings.before not in ("", ".", "?", "!")
        )
        return node.word_class in _PARTS and not is_name and (self._is_for_all or not is_known)

    def paraphrase(self, forest: Forest) -> None:
        """Replace each lemma by its commonest sense, and choose a lemma for that (ch. 7)."""
        members, vocabulary = {}, self._target
        for at, node in enumerate(forest.nodes):
            is_open = node.word_class in _PARTS and not (node.given or node.casing)
            if is_open and (senses := vocabulary.senses(node.lemma, _PARTS[node.word_class])):
                commonest = max(senses, key=vocabulary.priors.__getitem__)
                members[at] = self._members(vocabulary.synsets[commonest])
        chosen = self._choose(forest, forest.values("lemma"), forest.values(MARKER), members)
        for at, lexeme in chosen.items():
            set_lexeme(forest.nodes[at], lexeme)
