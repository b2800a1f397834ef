"""`hybrid translate`."""

from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import hybrid
from hybrid.cli import options
from hybrid.core.errors import InputError
lazy from hybrid.cli.streams import check_output, open_output, read_input, read_whole
lazy from hybrid.formats.conllu import conllu_beside
lazy from hybrid.formats.localisation.messages import kind_of
lazy from hybrid.formats.text import encode_lines, read_lines, require_same_length


def translate(
    model: Path,
    /,
    *,
    input: Annotated[Path | None, Parameter(alias="-i")] = None,
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
    tokenized: options.Tokenized = False,
    second_translations: list[Path] | None = None,
    moses: options.Moses = None,
    encoding: options.Encoding = "utf-8",
    flags: options.LoadFlags | None = None,
) -> None:
    """Translate ordinary text line by line, or fill a PO or XLIFF file.

    Parameters
    ----------
    model
        A model folder or a moses.ini.
    input
        By default standard input. A CoNLL-U file beside it, INPUT.conllu, annotates it.
    output
        By default standard output. Always UTF-8.
    second_translations
        Another system's translations of the input. Like those of --second-system, they become a
        second phrase table.
    """
    others = [(path, read_lines(path, encoding)) for path in second_translations or []]
    keys: dict[str, Any] = {"moses": moses, "second_system": []} | options.given(flags)
    check_output(output, input, keys.get("glossary"), *(path for path, _ in others))
    if input and kind_of(input) not in ("", "sheet"):
        if others or tokenized:
            raise InputError(
                f"{input}: has messages, not lines; omit --tokenized and --second-translations"
            )
        content = hybrid.translate_file(model, input, **keys)
        with open_output(output) as stream:
            stream.write(content)
        return
    blocks = read_input(input, encoding)
    keys["second_system"] += [lambda _, own=lines: own for _, lines in others]
    translator = hybrid.load(model, **keys)
    if (input and conllu_beside(input)) or not translator.is_interactive:
        whole = read_whole(input, encoding)
        for path, lines in others:
            require_same_length(str(path), len(lines), whole.name, len(whole.lines))
        blocks = iter([whole])
    with open_output(output) as stream:
        for block in blocks:
            stream.write(encode_lines(translator.translate_input(block, tokenized)))
            stream.flush()
