"""From a user's lines to the decoder's input, as a system's training prepared its corpus."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from pathlib import Path

from hybrid.core.errors import ToolError
from hybrid.core.names import Name
from hybrid.core.plugin import Notes, Plugin, Request, in_order
from hybrid.core.threads import thread_count
from hybrid.engine.decode.source import Input
from hybrid.engine.edit.classes import class_table
from hybrid.engine.edit.outline import scored_factors, source_labels, text_tables
from hybrid.engine.prepare.tokenizer import tokenizer_for
from hybrid.formats.class_table import ClassTable
from hybrid.formats.markup import with_offers_respelt
from hybrid.formats.parsed_lines import parses_of
from hybrid.formats.text import as_lines
from hybrid.plugins.registry import create_plugin, restore_plugin
from hybrid.system.folder import DESCRIPTION, SOURCE, TARGET, ModelFolder
from hybrid.system.passage import truecased


class Preparation:
    """`plugins` follow those that the system was trained with. `tables` are its text tables."""

    def __init__(
        self,
        folder: ModelFolder,
        threads: int | None = None,
        plugins: Sequence[Plugin] = (),
        tables: Sequence[Path] = (),
    ) -> None:
        self._folder, self._threads, self._tables = folder, thread_count(threads), list(tables)
        place = str(folder.home / DESCRIPTION)
        stored = [restore_plugin(name, options, place) for name, options in folder.plugins.items()]
        self.plugins = in_order([*stored, *plugins])
        if not any(plugin.uses_trees for plugin in self.plugins) and source_labels(folder.ini):
            self.plugins.append(create_plugin("syntax", {}, place))
        self._preparer = cache(folder.preparer)
        self._target_factors = max(scored_factors(folder.ini), default=0) + 1

    def source(self, given: Input, tokenized: bool) -> tuple[Request, Input]:
        """Return what plugins are told of the lines, and the decoder's input."""

        def prepare_side(lines: Iterable[str], side: int) -> list[str]:
            return list(lines) if tokenized else self._preparer(side).prepare(lines)

        tokens = prepared = list(given.lines)
        if not tokenized:
            self._folder.language(TARGET)  # missing, it would be noticed only after decoding
            tokens = self._tokens(given, SOURCE)
            truecase = self._preparer(SOURCE).truecase
            prepared = [
                truecased(*each, truecase) for each in zip(given.lines, tokens, strict=True)
            ]
        request = Request(
            model=self._folder.home,
            ini=self._folder.ini.path,
            tables=self._tables,
            languages=self._folder.languages,
            name=given.name,
            lines=list(given.lines),
            tokens=tokens,
            tokenized=tokenized,
            prepare=prepare_side,
            threads=self._threads,
            conllu=given.conllu,
            notes=[Notes() for _ in tokens],
        )
        for plugin in self.plugins:
            prepared = one_each(plugin, plugin.annotate(request, prepared), request)
        if self._target_factors > 1 and any(plugin.xml_input for plugin in self.plugins):
            prepared = [with_offers_respelt(line, self._factored) for line in prepared]
        return request._replace(prepared=prepared), given._replace(lines=prepared)

    def reference(self, given: Input, tokenized: bool) -> Input:
        lines = list(given.lines)
        if not tokenized:
            lines = list(map(self._preparer(TARGET).truecase, self._tokens(given, TARGET)))
        for plugin in self.plugins:
            lines = plugin.annotate_references(self._folder.home, lines)
        return given._replace(lines=lines)

    @property
    def source_is_cased(self) -> bool:
        return any(word != word.lower() for word in self._preparer(SOURCE).truecaser.counts)

    @cached_property
    def _classes(self) -> ClassTable | None:
        return class_table(self._folder.ini)

    def _factored(self, offered: str) -> str:
        """Give a word the factors that the language models read."""
        fields = offered.split("|")
        if self._classes and len(fields) == 1:
            return f"{offered}|{self._classes.of(offered)}"
        return "|".join(fields + fields[:1] * (self._target_factors - len(fields)))

    def _tokens(self, given: Input, side: int) -> list[str]:
        """A CoNLL-U file decides the tokens only if one did in training."""
        language = self._folder.language(side)
        if given.conllu and language in self._folder.conllu_tokens:
            parses = parses_of(given.conllu, given.lines, given.name)
            return list(map(tokenizer_for(language).adopt, parses))
        return list(map(tokenizer_for(language).tokenize, given.lines))


def one_each(plugin: Plugin, results: list, request: Request) -> list:
    if len(results) != len(request.lines):
        raise ToolError(
            f"the plugin {type(plugin).__name__} returned {len(results)} lines for "
            f"{len(request.lines)}; it must return one for each"
        )
    return results


def prepare(
    model: Name,
    lines: Iterable[str],
    *,
    conllu: Name | None = None,
    tokenized: bool = False,
    threads: int | None = None,
) -> list[str]:
    """Return a model's input for `decode` or Moses: tokenised, truecased, and with its factors.

    `conllu` is a file that annotates the lines.
    """
    given = Input(as_lines(lines), conllu=Path(conllu) if conllu else None)
    folder = ModelFolder.open(model)
    preparation = Preparation(folder, threads, tables=text_tables(folder.ini))
    return list(preparation.source(given, tokenized)[1].lines)
