"""Applying rules to one translation, in the order of their file."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from hybrid.formats.mrs import Predication
from hybrid.linguistics.postediting.lexicon import CATEGORIES, Lexicon, Tags, fits
from hybrid.linguistics.postediting.projection import Token
from hybrid.linguistics.postediting.rule_file import Condition, Place, Rule
from hybrid.linguistics.transfer.tree import cased, uncased


class Knowledge(NamedTuple):
    lexicon: Lexicon
    translation: Callable[[str], str]  # of a source form, by way of its lemma; or nothing
    fluency: Callable[[list[str]], float]  # of some words


class Editor:
    def __init__(
        self,
        tokens: list[Token],
        predications: Sequence[Predication],
        anchors: Mapping[Predication, Token],
        source: Sequence[str],
        knowledge: Knowledge,
    ) -> None:
        """`source` has the text of each source word."""
        self.tokens, self._predications, self.anchors = tokens, predications, anchors
        self._source, self._knowledge, self._lexicon = source, knowledge, knowledge.lexicon
        self._owners = {each.variable: each for each in predications if not each.is_quantifier}
        self._users: dict[tuple[str, bool], list[str]] = {}  # by variable, and whether as ARG1
        for each in predications:
            for role, variable in each.arguments.items():
                self._users.setdefault((variable, role == "ARG1"), []).append(each.predicate)

    def apply(self, rules: Sequence[Rule]) -> Iterator[tuple[Rule, str, str]]:
        """Yield each rule that changed something, with those words before and after."""
        for rule in rules:
            for each in self._predications:
                if self._calls_for(rule, each) and (change := self._attempt(rule, each)):
                    yield rule, *change

    def _calls_for(self, rule: Rule, own: Predication) -> bool:
        return (
            _matches([own.predicate], rule.predicates)
            and all(self._holds(each, own) for each in rule.conditions)
            and not any(self._holds(each, own) for each in rule.exceptions)
        )

    def _attempt(self, rule: Rule, own: Predication) -> tuple[str, str] | None:
        """A rule applies whole, or not at all."""
        tokens, before = list(self.tokens), [token.form for token in self.tokens]
        fixed = [(token, token.form) for token in tokens if token.is_fixed]
        is_done = all(self._perform(action, own) for action in rule.actions)
        if is_done and fixed == [(token, token.form) for token in self.tokens if token.is_fixed]:
            after, fluency = [token.form for token in self.tokens], self._knowledge.fluency
            old, new = (" ".join(words).split() for words in (before, after))
            if old == new:
                return None
            if rule.tolerance is None or fluency(old) - fluency(new) <= rule.tolerance:
                return _difference(old, new)
        self.tokens = tokens
        for token, form in zip(tokens, before, strict=True):
            token.form = form
        return None

    def _predication(self, role: str, own: Predication) -> Predication | None:
        return own if role == "self" else self._owners.get(own.arguments.get(role, ""))

    def _position(self, place: Place, own: Predication) -> int | None:
        token = self.anchors.get(self._predication(place.role, own))  # type: ignore[arg-type]
        if token not in self.tokens:
            return None
        at = self.tokens.index(token) + place.offset
        return at if 0 <= at < len(self.tokens) else None

    def _holds(self, condition: Condition, own: Predication) -> bool:
        predication = self._predication(condition.place.role, own)
        if not predication:
            return False
        at = self._position(condition.place, own)
        if not condition.tests:
            return at is not None
        return all(self._passes(*test, predication, at, own) for test in condition.tests)

    def _passes(
        self, key: str, values: list[str], tested: Predication, at: int | None, own: Predication
    ) -> bool:
        if key == "pred":
            return _matches([tested.predicate], values)
        if key in ("has", "of"):
            return _matches(self._users.get((tested.variable, key == "has"), []), values)
        if key.isupper():
            return _matches(
                [tested.constant if key == "CARG" else tested.properties.get(key, "")], values
            )
        if at is None:
            return False
        if key == "word":
            return _matches([self.tokens[at].form.lower()], values)
        if key == "tag":
            analyses = self.tokens[at].analyses(self._lexicon)
            return any(each.tags >= set(v.split(",")) for each in analyses for v in values)
        other = self._position(Place.parse(values[0]), own)
        return other is not None and (at < other if key == "precedes" else at == other + 1)

    def _perform(self, action: list[str], own: Predication) -> bool:
        """Return whether it could be done, or was needless."""
        verb, place, rest = action[0], Place.parse(action[1]), action[2:]
        if verb == "copy":
            return self._copy(self._predication(place.role, own))
        if (at := self._position(place, own)) is None:
            return False
        if verb == "translate":
            token = self.tokens[at]
            found = self._knowledge.translation(token.form.lower()) if token.is_unknown else ""
            token.form = found or token.form
            return bool(found)
        if verb == "inflect":
            return self._inflect(self.tokens[at], [frozenset(rest)], must_show=True)
        if verb in ("insert", "replace", "delete"):
            new = list(map(Token, rest[verb == "insert" :]))
            if verb == "insert":
                self.tokens[(at := at + (rest[0] == "after")) : at] = new
            elif new:
                self.tokens[at].form = new[0].form
                self.tokens[at + 1 : at + 1] = new[1:]
            else:
                del self.tokens[at]
            return True
        other = self._position(Place.parse(rest[verb == "move"]), own)
        if other is None or other == at:
            return False
        if verb == "agree":
            values = frozenset().union(*(CATEGORIES[name] for name in rest[1:]))
            shown = {each.tags & values for each in self.tokens[other].analyses(self._lexicon)}
            return self._inflect(self.tokens[at], list(shown), must_show=False)
        self.tokens.insert(other - (at < other) + (rest[0] == "after"), self.tokens.pop(at))
        return True

    def _inflect(self, token: Token, choices: list[Tags], must_show: bool) -> bool:
        """Leave a word that may have any of the `choices`. Change one only if there is no doubt."""
        analyses = token.analyses(self._lexicon)
        for each in analyses:
            if any(
                each.tags >= wanted if must_show else fits(each.tags, wanted) for wanted in choices
            ):
                return True
        forms = {self._lexicon.inflected(analyses, wanted) for wanted in choices}
        if len(forms) != 1 or not (form := forms.pop()):
            return False
        token.form = cased(form, uncased(token.form)[1])
        return True

    def _copy(self, predication: Predication | None) -> bool:
        """Put the source's text where the first word of its translation is."""
        sources = set(predication.anchor if predication else ())
        places = [
            at for at, token in enumerate(self.tokens) if token.sources and token.sources <= sources
        ]
        if places:
            text = " ".join(self._source[at] for at in sorted(sources))
            self.tokens[places[0]].form = text
            self.tokens = [token for at, token in enumerate(self.tokens) if at not in places[1:]]
        return bool(places)


def _matches(texts: Sequence[str], patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(text, pattern) for text in texts for pattern in patterns)


def _difference(before: list[str], after: list[str]) -> tuple[str, str]:
    """Return what lies between the words that both begin and end with."""

    def shared(first: list[str], second: list[str]) -> int:
        pairs = enumerate(zip(first, second, strict=False))
        return next((at for at, (a, b) in pairs if a != b), min(len(first), len(second)))

    start = shared(before, after)
    end = shared(before[start:][::-1], after[start:][::-1])
    return " ".join(before[start : len(before) - end]), " ".join(after[start : len(after) - end])
