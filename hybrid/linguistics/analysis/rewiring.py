"""A dependency tree that is being converted to another scheme."""

from collections.abc import Container

from hybrid.formats.conllu import ROOT, Word, top_down

NOMINALS = frozenset(["NOUN", "PROPN", "PRON", "NUM", "SYM", "X", "DET"])


class Tree:
    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.tags = [word.upos for word in words]
        self.heads = [word.head for word in words]
        self.labels = [word.relation for word in words]
        self._dependents: list[set[int]] = [set() for _ in range(len(words) + 1)]  # last: root's
        for at, head in enumerate(self.heads):
            self._dependents[head].add(at)

    def children(self, head: int, labels: Container[str] | None = None) -> list[int]:
        found = sorted(self._dependents[head])
        return found if labels is None else [at for at in found if self.labels[at] in labels]

    def top_down(self) -> list[int]:
        return top_down(self.heads)

    def attach(self, at: int, head: int, label: str | None = None) -> None:
        self._dependents[self.heads[at]].remove(at)
        self._dependents[head].add(at)
        self.heads[at], self.labels[at] = head, label or self.labels[at]

    def promote(self, child: int, label: str, staying: Container[str] = ()) -> None:
        """Put a content word in the place of its head, a function word, which gets `label`."""
        head = self.heads[child]
        self.attach(child, self.heads[head], self.labels[head])
        for other in self.children(head):
            if self.labels[other] not in staying:
                self.attach(other, child)
        self.attach(head, child, label)

    def flatten_conjuncts(self) -> None:
        """Hang each conjunct on the first, and a conjunction or comma on the one after it."""
        for at in self.top_down():
            head = self.heads[at]
            if self.labels[at] != "conj":
                continue
            for joint in self.children(head, ("cc", "punct")):
                if head < joint < at and (self.labels[joint] == "cc" or joint >= at - 4):
                    self.attach(joint, at)
            if self.labels[head] == "conj":
                self.attach(at, self.heads[head])

    def head_first(self, at: int, label: str) -> None:
        """Make the first word of a name its head. Its other words have `label`."""
        parts = self.children(at, [label])
        if parts and parts[0] < at:
            self.promote(parts[0], label)

    def finished(self, labels: list[str]) -> list[Word]:
        return [
            word._replace(upos=tag, head=head, relation="root" if head == ROOT else label)
            for word, tag, head, label in zip(
                self.words, self.tags, self.heads, labels, strict=True
            )
        ]
