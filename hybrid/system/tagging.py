"""Labelling sentences with an existing tagger: a built-in one, or a program of the user's."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from hybrid.core.errors import InputError, ToolError, suggest
from hybrid.core.names import Name
from hybrid.core.threads import thread_count
from hybrid.formats.conllu import Sentence, Word
from hybrid.formats.entities import Entity, entities_of, with_entities
from hybrid.formats.labelled import parse_labelled
from hybrid.formats.text import as_lines
from hybrid.formats.trees.model import Tree
from hybrid.linguistics.analysis.analyser import Analyser, Depth
from hybrid.plugins.external import Program, name_of, run_program
lazy from hybrid.linguistics.roles.files import load_labeller, with_coarse_roles
lazy from hybrid.linguistics.senses.running_text import with_senses
lazy from hybrid.linguistics.senses.tagger import SenseTagger

_DEPTHS: dict[str, Depth] = {"entities": "entities", "roles": "dependencies", "senses": "tags"}
_ANALYSERS = {"entities": ("spacy",), "roles": ("spacy", "udpipe")}  # that can serve
_ROLE = "the tagger"


class Tagging(NamedTuple):
    language: str
    labels: list[str]
    program: Program | None
    labeller: Name | None
    timeout: float | None
    threads: int

    @classmethod
    def create(
        cls,
        language: str,
        labels: Iterable[str],
        program: Program | None,
        labeller: Name | None,
        timeout: float | None,
        threads: int | None,
    ) -> Tagging:
        """Refuse now what could not be done after translating."""
        wanted = as_lines(labels) + ["roles"] * bool(labeller) or ["entities"]
        for label in () if program else wanted:
            if label not in _DEPTHS:
                raise InputError(f"there are no labels '{label}'; {suggest(label, _DEPTHS)}")
            if (kind := Analyser.find(language).kind) not in _ANALYSERS.get(label, [kind]):
                raise InputError(f"no built-in tagger finds {label} in '{language}'; give --tagger")
        return cls(language, wanted, program, labeller, timeout, thread_count(threads))

    def cleared(self, tree: Tree) -> Tree:
        """Return it without old entities, which would pass for new ones if none were found."""
        if self.program or "entities" in self.labels:
            return tree._replace(words=[word._replace(entity="") for word in tree.words])
        return tree

    def tag(self, trees: Sequence[Tree], name: str) -> list[Tree]:
        """`name` is the text's, for messages."""
        worded = [tree for tree in trees if tree.words]
        if not worded:
            return list(trees)
        found = iter(
            self._run(self.program, worded, name) if self.program else self._own(worded, name)
        )
        return [next(found) if tree.words else tree for tree in trees]

    def _run(self, program: Program, trees: list[Tree], name: str) -> list[Tree]:
        lines = [" ".join(word.form for word in tree.words) for tree in trees]
        output = run_program(program, _ROLE, lines, name, Path(), self.timeout)
        tagged = parse_labelled(output, Path(f"the output of {name_of(program, _ROLE)}")).sentences
        if len(tagged) != len(trees):
            raise ToolError(
                f"{name_of(program, _ROLE)} gave {len(tagged)} sentences for the {len(trees)} "
                f"lines of {name}; it must give one for each, with a blank line after it"
            )
        return tagged

    def _own(self, trees: list[Tree], name: str) -> list[Tree]:
        depth = next(depth for label, depth in _DEPTHS.items() if label in self.labels)
        tokens = [[word.form for word in tree.words] for tree in trees]
        sentences: list[Sentence] = Analyser.find(self.language).analyse(
            tokens, depth, self.threads, name
        )
        if "senses" in self.labels:
            sentences = with_senses(sentences, SenseTagger.create(self.language), self.threads)
        trees = [
            Tree(t.name, t.number, _trimmed(s.words)) for t, s in zip(trees, sentences, strict=True)
        ]
        if self.labeller:
            return load_labeller(Path(self.labeller)).label(trees, False, self.threads)
        return with_coarse_roles(trees, name) if "roles" in self.labels else trees


def _trimmed(words: list[Word]) -> list[Word]:
    """spaCy's English names take in "the" and "'s", which other languages do not count."""
    entities = []
    for start, stop, label in entities_of(words):
        start += words[start].upos == "DET" and stop - start > 1
        stop -= words[stop - 1].upos == "PART" and stop - start > 1
        entities.append(Entity(start, stop, label))
    return with_entities(words, entities)
