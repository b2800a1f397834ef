"""The plugin's two halves."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from hybrid.core.plugin import Plan, Plugin, Request
from hybrid.core.step import Step
from hybrid.core.translation import FiredRule, Translation
from hybrid.core.validation import Settings
from hybrid.engine.prepare.tokenizer import normalize
from hybrid.formats.conllu import Sentence, conllu_beside
from hybrid.formats.factors import escape
from hybrid.formats.text import require_file
from hybrid.formats.toml_file import read_toml
from hybrid.linguistics.postediting.editing import Editor
from hybrid.linguistics.postediting.projection import anchors_of
from hybrid.linguistics.postediting.rule_file import RuleSet, built_in_rules
from hybrid.plugins.annotation import typed_words
from hybrid.plugins.postedit.knowledge import LEXICON, RULES, build_lexicon, load_knowledge
from hybrid.plugins.postedit.source import Semantics
from hybrid.plugins.trees.parsed import parse_request, parser_for


class PosteditOptions(Settings):
    rules: str | None = None  # by default those for the target language
    lexicon: str | None = None


class Postedit(Plugin):
    Options = PosteditOptions

    def __init__(self, options: PosteditOptions) -> None:
        super().__init__(options)
        self._loaded = cache(load_knowledge)

    def plan(self, plan: Plan) -> None:
        options = self.options
        rules = plan.folder / options.rules if options.rules else built_in_rules(plan.target)
        RuleSet.parse(read_toml(rules), str(rules))
        if not (plan.texts and all(map(conllu_beside, plan.texts.values()))) and not plan.conllu:
            parser_for(plan.source)
        stated = require_file(plan.folder / options.lexicon) if options.lexicon else None
        step = Step(
            "postedit lexicon",
            build_lexicon,
            stated=stated,
            language=plan.source,
            tables=plan.own_tables,
        )
        plan.files |= {RULES: rules, LEXICON: step / LEXICON}

    def stored_options(self) -> dict[str, Any]:
        return {}

    def revise(self, request: Request, translations: list[Translation]) -> list[Translation]:
        editors = self.editors(request, translations)
        rules, revised = self._loaded(request.model, request.ini, request.languages)[0].rules, []
        for translation, (source, editor), notes in zip(
            translations, editors, request.notes, strict=True
        ):
            notes.rules += (
                FiredRule(rule.name, RULES, escape(before), escape(after))
                for rule, before, after in editor.apply(rules)
            )
            words = [
                (word, token) for token in editor.tokens for word in escape(token.form).split()
            ]
            links = [(link, at) for at, (_, token) in enumerate(words) for link in token.links]
            edited = replace(translation, words=tuple(word for word, _ in words))
            revised.append(edited.with_links(links, len(source.tokens)))
        return revised

    def editors(
        self, request: Request, translations: list[Translation]
    ) -> Iterator[tuple[Semantics, Editor]]:
        rules, knowledge = self._loaded(request.model, request.ini, request.languages)
        rows = zip(request.lines, parse_request(request), translations, request.notes, strict=True)
        for line, tree, translation, notes in rows:
            text = " ".join(typed_words(line)) if request.tokenized else normalize(line)
            source = Semantics.of(text, Sentence(list(tree.words)), str(request.languages[0]))
            tokens, phrases = source.linked(translation, notes)
            anchors = anchors_of(
                source.predications, tokens, phrases, rules.parts, knowledge.lexicon
            )
            yield source, Editor(tokens, source.predications, anchors, source.texts, knowledge)
