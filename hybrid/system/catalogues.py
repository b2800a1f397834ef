"""Translating a localiser's PO or XLIFF file."""

import logging
from pathlib import Path
from typing import Any

from hybrid.core.atomic import check_writable
from hybrid.core.errors import InputError
from hybrid.core.names import Name
from hybrid.formats.localisation.messages import kind_of
from hybrid.formats.text import create, require_file
from hybrid.system.translator import load
lazy from hybrid.formats.localisation.gettext_files import fill_po
lazy from hybrid.formats.localisation.xliff import fill_xliff

log = logging.getLogger(__name__)


def translate_file(model: Name, file: Name, output: Name | None = None, **options: Any) -> bytes:
    """Fill the empty translations of a PO or XLIFF file, and mark them for review.

    Return the new file, which is also written to any `output`. `options` are those of `load`.
    """
    path = require_file(Path(file))
    if kind_of(path) not in ("po", "xliff"):
        raise InputError(
            f"{path}: only PO and XLIFF files have translations to fill; give one, or plain text"
        )
    if output:
        check_writable(Path(output), [path])
    translator = load(model, **options)
    fill = fill_po if kind_of(path) == "po" else fill_xliff
    content, count = fill(path, translator.languages, translator.translate)
    if output:
        with create(Path(output)) as stream:
            stream.write(content)
    log.info("Filled %d message(s), and marked them for review.", count)
    return content
