"""`hybrid lm train`: from prepared text to model files."""

from pathlib import Path

from hybrid.core.atomic import atomic_file, check_writable
from hybrid.core.budget import Memory, folder_beside, limited
from hybrid.core.errors import InputError
from hybrid.core.names import Name
from hybrid.core.sentences import Sentences
from hybrid.core.tape import write_array
from hybrid.core.threads import thread_count
from hybrid.engine.lm.estimate import check_order
from hybrid.engine.lm.interpolation import interpolate
from hybrid.formats.arpa import NgramModel, write_arpa
from hybrid.formats.probing_builder import build_probing
from hybrid.formats.text import UTF8, create, each_record


def train_lm(
    text: Name,
    *more: Name,
    dev: Name | None = None,
    order: int = 5,
    arpa: Name | None = None,
    binary: Name | None = None,
    encoding: str = UTF8,
    memory: Memory = None,
    threads: int | None = None,
) -> NgramModel:
    """Estimate a modified Kneser-Ney model of a prepared text file, as lmplz does.

    The models of `more` texts are interpolated with it, by the weights that fit `dev` best.
    It is written to `arpa` as text and to `binary` in KenLM's probing format, where given.
    """
    check_order(order)
    threads = thread_count(threads)
    paths = [Path(each) for each in (text, *more)]
    if dev and not more:
        raise InputError(f"{dev}: weighs several texts, but there is one; give more, or omit it")
    for output in filter(None, (arpa, binary)):
        check_writable(Path(output), inputs=[*paths, *([Path(dev)] if dev else [])])
    written = arpa or binary
    with limited(memory, folder_beside(Path(written)) if written else None):
        held_out = Sentences.encode(each_record(Path(dev), encoding)) if dev else None
        texts = {str(path): Sentences.encode(each_record(path, encoding)) for path in paths}
        model = interpolate(texts, order, held_out)
        del texts
        if arpa:
            with create(Path(arpa)) as stream:
                write_arpa(stream, model, threads)
        if binary:
            write_binary(Path(binary), model)
    return model


def write_binary(path: Path, model: NgramModel) -> None:
    with atomic_file(path) as scratch, scratch.open("wb") as stream:
        write_array(stream, build_probing(model).data)
