"""`hybrid tune`: new weights for a trained system."""

import logging
from pathlib import Path
from typing import Any

from hybrid.core import progress
from hybrid.core.atomic import check_writable, keep_copy
from hybrid.core.budget import Memory, limited
from hybrid.core.names import Name
from hybrid.core.validation import validated
from hybrid.engine.backends import open_decoder
from hybrid.engine.decode.source import Input
from hybrid.engine.moses.decoder import MosesDecoder
from hybrid.engine.moses.tuning import tune_with_moses
from hybrid.engine.rescore.rescorer import Rescorer
from hybrid.engine.rescore.tuning import tune_rescoring
from hybrid.engine.tune.settings import TuningSettings
from hybrid.engine.tune.tuner import Tuned, tune_weights
from hybrid.formats.corpus import CorpusFiles
from hybrid.formats.ini_editing import moved
from hybrid.formats.moses_ini import MosesIni
from hybrid.formats.text import UTF8, write_lines
from hybrid.system.folder import SOURCE, TARGET, ModelFolder
from hybrid.system.languages import with_languages
from hybrid.system.translator import Translator

log = logging.getLogger(__name__)


def tune(
    model: Name,
    dev: Name,
    *,
    source: str | None = None,
    target: str | None = None,
    tokenized: bool = False,
    output: Name | None = None,
    moses: Name | None = None,
    encoding: str = UTF8,
    memory: Memory = None,
    threads: int | None = None,
    **settings: Any,
) -> Tuned:
    """Tune a model folder or a moses.ini on the corpus `dev`, and keep the best weights.

    They replace those in the ini, of which a copy is kept, or go to a new ini `output`.
    `settings` are `optimizer`, `tuning_iterations`, `n_best` and `seed`.
    """
    checked = validated(TuningSettings, settings, "tune")
    folder = with_languages(ModelFolder.open(model, source, target), Path(dev), encoding)
    corpus = find_corpus(folder, dev, encoding)
    destination = Path(output or folder.ini.path)
    check_writable(destination, inputs=[corpus.source, corpus.target])
    ini = folder.pointed_to(moved(folder.ini, destination))
    with limited(memory):
        tuned = tune_folder(folder, corpus, tokenized, checked, threads, moses)
    save_ini(tuned.applied_to(ini))
    return tuned


def find_corpus(folder: ModelFolder, stem: Name, encoding: str) -> CorpusFiles:
    return CorpusFiles.find(Path(stem), folder.language(SOURCE), folder.language(TARGET), encoding)


def save_ini(ini: MosesIni) -> None:
    if ini.path.exists():
        log.info("The previous ini is kept as %s", keep_copy(ini.path))
    write_lines(ini.path, ini.lines)


def tune_folder(
    folder: ModelFolder,
    dev: CorpusFiles,
    tokenized: bool,
    settings: TuningSettings,
    threads: int | None,
    moses: Name | None,
) -> Tuned:
    sources, references = dev.read()
    translator = Translator(folder, threads, moses)
    given = Input(sources, str(dev.source), conllu=dev.conllu[SOURCE])
    _, prepared = translator.preparation.source(given, tokenized)
    given = Input(references, str(dev.target), conllu=dev.conllu[TARGET])
    wanted = translator.preparation.reference(given, tokenized)
    if isinstance(translator.decoder, MosesDecoder):
        tuned = tune_with_moses(translator.decoder, prepared, wanted, settings)
    else:
        tuned = tune_weights(translator.decoder, prepared, wanted, settings)
    if not translator.scorers:
        return tuned
    ini = tuned.applied_to(folder.ini)
    rescorer, decoder = Rescorer(ini, translator.scorers), open_decoder(ini, moses, threads)
    with progress.task("tuning the rescoring"):
        weights, bleu = tune_rescoring(rescorer, decoder, prepared, wanted)
    log.info("  rescored: dev BLEU %.2f", bleu)
    return tuned._replace(rescoring=weights, rescored_bleu=bleu)
