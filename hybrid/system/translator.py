"""Translating ordinary text with a trained system."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from hybrid.core.budget import Memory, limited
from hybrid.core.cache import transient_folder
from hybrid.core.errors import InputError
from hybrid.core.names import Name
from hybrid.core.plugin import Plugin, Request, xml_mode
from hybrid.core.threads import thread_count
from hybrid.core.translation import Translation
from hybrid.engine.backends import AnyDecoder, open_decoder
from hybrid.engine.decode.decoder import Decoder
from hybrid.engine.decode.source import Input
from hybrid.engine.edit.outline import text_tables
from hybrid.engine.prepare.detokenizer import Detokenizer
from hybrid.formats.ini_editing import with_section
from hybrid.formats.moses_ini import INI, MosesIni
from hybrid.formats.text import as_lines
from hybrid.plugins.registry import create_plugin
from hybrid.plugins.transfer.files import CHOSEN
from hybrid.system.folder import SOURCE, TARGET, ModelFolder
from hybrid.system.passage import Passage, RawPassage
from hybrid.system.preparation import Preparation, one_each
lazy from hybrid.engine.rescore.rescorer import Rescorer
lazy from hybrid.plugins.transfer.system import TransferSystem, load_transfer


class Search(NamedTuple):
    """What decoding some lines involved."""

    request: Request
    prepared: Input
    decoder: AnyDecoder
    lists: list[list[Translation]]
    passages: list[Passage]


class Translator:
    """A loaded system. Threads may share it. `plugins` follow those that it was trained with."""

    def __init__(
        self,
        folder: ModelFolder,
        threads: int | None = None,
        moses: Name | None = None,
        plugins: Sequence[Plugin] = (),
    ) -> None:
        self.folder, self._threads, self._moses = folder, thread_count(threads), moses
        self.preparation = Preparation(folder, threads, plugins, text_tables(folder.ini))
        self._plugins, self._ini = self.preparation.plugins, folder.ini
        if xml_mode(plugins) and (mode := xml_mode(self._plugins)):
            self._ini = with_section(self._ini, "xml-input", [mode])
        self.decoder = open_decoder(self._ini, moses, threads)
        # Moses's chart decoder gives no word links, which the scorers need.
        scoring = self._plugins * (isinstance(self.decoder, Decoder) or not self._ini.is_chart)
        self.scorers = [each for one in scoring if (each := one.scorer(folder.home))]
        self.rescorer = Rescorer(self._ini, self.scorers) if self.scorers else None

    @property
    def is_interactive(self) -> bool:
        """Whether lines may as well be translated as they arrive, rather than all together."""
        return isinstance(self.decoder, Decoder) and not any(one.adapts for one in self._plugins)

    @property
    def languages(self) -> tuple[str, str]:
        return self.folder.language(SOURCE), self.folder.language(TARGET)

    @cached_property
    def _detokenizer(self) -> Detokenizer:
        return self.folder.detokenizer(self.preparation.source_is_cased)

    def translate(
        self,
        lines: Iterable[str],
        *,
        tokenized: bool = False,
        second_translations: Sequence[str] | Sequence[Sequence[str]] | None = None,
        conllu: Name | None = None,
    ) -> list[str]:
        """Return one translation for each line. With `tokenized`, both sides are prepared text.

        `second_translations` are another system's translations of the lines, or a list of such
        lists. They become a second phrase table for this call. `conllu` annotates the lines.
        """
        plugins = second_systems(_as_systems(second_translations))
        given = Input(as_lines(lines), conllu=Path(conllu) if conllu else None)
        return self.translate_input(given, tokenized, plugins)

    def translate_input(
        self, given: Input, tokenized: bool, plugins: Sequence[Plugin] = ()
    ) -> list[str]:
        with self.search(given, tokenized, plugins) as search:
            return self.finish(search, [each[0] for each in search.lists])

    @contextmanager
    def search(
        self, given: Input, tokenized: bool, plugins: Sequence[Plugin] = (), phrases: bool = False
    ) -> Iterator[Search]:
        """Decode. Files that were made for this input alone last until the block ends."""
        request, prepared = self.preparation.source(given, tokenized)
        plugins = [*self._plugins, *plugins]
        size = max([1, *(plugin.n_best for plugin in plugins)])
        with self._adapted(request, [plugin for plugin in plugins if plugin.adapts]) as decoder:
            phrases |= bool(plugins) or any("</" in line for line in request.lines)
            passages = _passages(request)
            lists = self.lists(decoder, prepared, passages, size, phrases)
            for plugin in plugins:
                lists = one_each(plugin, plugin.choose(request, lists), request)
            yield Search(request, prepared, decoder, lists, passages)

    def lists(
        self, decoder: AnyDecoder, given: Input, passages: list[Passage], size: int, phrases: bool
    ) -> list[list[Translation]]:
        """Return the best translations of each line, from those of its pieces."""
        pieces = given._replace(lines=[piece for each in passages for piece in each.pieces])
        if self.rescorer:
            lists = iter(self.rescorer.lists(decoder, pieces, size, phrases))
        else:
            lists = iter(decoder.lists(pieces, size, phrases))
        return [each.joined(list(islice(lists, len(each.pieces))), size) for each in passages]

    def revised(self, search: Search, translations: list[Translation]) -> list[Translation]:
        for plugin in self._plugins:
            own = plugin.revise(search.request, translations)
            translations = one_each(plugin, own, search.request)
        return translations

    def finish(self, search: Search, translations: list[Translation]) -> list[str]:
        """Turn the decoder's translation of each line into ordinary text."""
        request, translations = search.request, self.revised(search, translations)
        output = [
            passage.finished(translation, lambda: self._detokenizer)
            for passage, translation in zip(search.passages, translations, strict=True)
        ]
        for plugin in self._plugins:
            output = one_each(plugin, plugin.post_edit(request, output), request)
        return output

    @contextmanager
    def _adapted(self, request: Request, plugins: list[Plugin]) -> Iterator[AnyDecoder]:
        if not (plugins and any(request.tokens)):
            yield self.decoder
            return
        with transient_folder() as folder:
            lines = list(self._ini.lines)
            for plugin in plugins:
                lines = plugin.adapt(request, lines, folder)
            yield open_decoder(MosesIni.parse(lines, request.ini), self._moses, self._threads)


def _passages(request: Request) -> list[Passage]:
    if request.tokenized:
        return list(map(Passage, request.prepared))
    passages: list[Passage] = []
    for *texts, notes in zip(
        request.lines, request.tokens, request.prepared, request.notes, strict=True
    ):
        passages.append(RawPassage(texts[0], texts[1], texts[2], notes.order))
        notes.hidden = passages[-1].hidden
    return passages


def _listed(systems: Any) -> list[Any]:
    return list(systems) if isinstance(systems, list | tuple) else [systems] * bool(systems)


def _as_systems(translations: Any) -> list[Any]:
    """Return a function for one system's translations, or for each of several systems'."""
    outputs = as_lines(translations or [])
    lists = [outputs] if outputs and isinstance(outputs[0], str) else outputs
    return [lambda _, each=each: each for each in lists]


def second_systems(systems: Any, timeout: float | None = None) -> list[Plugin]:
    """Return the Chimera plugin for a command or a callable, or a list of these, if any."""
    listed = _listed(systems)
    options = {
        "command": [each for each in listed if not callable(each)],
        "function": [each for each in listed if callable(each)],
        "timeout": timeout,
    }
    return [create_plugin("chimera", options, "translate")] if listed else []


def load(
    model: Name,
    *,
    source: str | None = None,
    target: str | None = None,
    second_system: Any = None,
    timeout: float | None = None,
    glossary: Name | None = None,
    moses: Name | None = None,
    memory: Memory = None,
    threads: int | None = None,
) -> Translator | TransferSystem:
    """Load a model folder, or a bare moses.ini with its `source` and `target` languages.

    `second_system` is a shell command, a function from a list of lines to their translations, or
    a list of these. It runs on each input, for at most `timeout` seconds, to make a second phrase
    table. The terms of a `glossary` file are forced. `moses` is an installation to decode with.
    Text tables are compiled within `memory`.
    """
    if Path(model, CHOSEN).is_file() and not Path(model, INI).exists():
        if second_system or moses:
            raise InputError(
                f"{model}: a transfer system has no decoder; omit the second system and Moses"
            )
        return load_transfer(model, dictionary=glossary, threads=threads)
    folder = ModelFolder.open(model, source, target)
    plugins = second_systems(second_system, timeout)
    if glossary:
        plugins.append(create_plugin("glossary", {"terms": str(Path(glossary).absolute())}, "load"))
    with limited(memory):
        return Translator(folder, threads, moses, plugins)


def translate(
    model: Name,
    lines: Iterable[str],
    *,
    tokenized: bool = False,
    second_translations: Sequence[str] | Sequence[Sequence[str]] | None = None,
    conllu: Name | None = None,
    **options: Any,
) -> list[str]:
    """Translate lines once. `options` are those of `load`, which keeps the model loaded."""
    outputs = _as_systems(second_translations)
    given = _listed(options.pop("second_system", None))
    translator = load(model, second_system=given + outputs, **options)
    return translator.translate(lines, tokenized=tokenized, conllu=conllu)
