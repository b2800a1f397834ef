"""Choosing between our own decoder and an installed Moses."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager

from hybrid.core.errors import NeedsMoses
from hybrid.core.names import Name
from hybrid.engine.decode.decoder import Decoder
from hybrid.engine.decode.features import FeatureSet
from hybrid.engine.decode.settings import DecoderSettings
from hybrid.engine.moses.decoder import MosesDecoder
from hybrid.engine.moses.installation import VARIABLE, Installation
from hybrid.formats.moses_ini import MosesIni

AnyDecoder = Decoder | MosesDecoder

log = logging.getLogger(__name__)


def open_decoder(ini: MosesIni, moses: Name | None, threads: int | None) -> AnyDecoder:
    """Use the Moses in `moses`; else our own, unless only the one in MOSES can load the ini."""
    if not moses:
        with _unless_moses_is_needed():
            return Decoder(ini, threads)
        log.info("Only Moses can run %s: using the one in %s.", ini.path, VARIABLE)
    return MosesDecoder(ini, Installation.find(moses), threads)


def check_loadable(ini: MosesIni, moses: Name | None) -> None:
    """Refuse now what `open_decoder` would refuse without reading any table."""
    if not moses:
        with _unless_moses_is_needed():
            DecoderSettings.read(ini)
            for feature in FeatureSet(ini).by_name.values():
                feature.require_file()


@contextmanager
def _unless_moses_is_needed() -> Iterator[None]:
    try:
        yield
    except NeedsMoses as error:
        if not os.environ.get(VARIABLE):
            raise NeedsMoses(f"{error}; or let Moses run it, with --moses DIR") from None
