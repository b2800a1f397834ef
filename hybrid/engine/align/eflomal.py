"""Running eflomal (Östling and Tiedemann, 2016). It is GPL-3.0, so it is never imported."""

import math
import os
import subprocess
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from hybrid.core.atomic import SCRATCH_PREFIX
from hybrid.core.budget import spill_folder
from hybrid.core.errors import ToolError
from hybrid.core.sentences import Links, Sentences
from hybrid.engine.align.priors import Knowledge, priors_for
from hybrid.engine.align.settings import AlignerSettings
from hybrid.engine.align.symmetrize import symmetrize
from hybrid.formats.eflomal import write_eflomal_text, write_priors
from hybrid.formats.pharaoh import read_links

_HMM_WITH_FERTILITY = 3
_MAX_ITERATIONS = 500  # the formula gives thousands for a few sentences, to no gain


def run_eflomal(
    source: Sentences,
    target: Sentences,
    settings: AlignerSettings,
    threads: int,
    known: Knowledge | None,
    corpus_size: int,
) -> Links:
    """Return the links of its two directions, symmetrised.

    The more pairs the corpus has that this text is from, the fewer iterations it needs.
    """

    def stem(word: str) -> str:
        return word.lower()[: settings.stem_length or None]

    usual_iterations = min(_MAX_ITERATIONS, 5000 / math.sqrt(corpus_size))
    iterations = max(2, round(settings.effort * usual_iterations))
    with TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=spill_folder()) as folder:
        stems = [text.compacted().map_words(stem) for text in (source, target)]
        if known is not None:
            stems = [text._replace(words=[*text.words, ""]) for text in stems]
            sizes = len(stems[0].words), len(stems[1].words)
            priors = priors_for(stems[0], stems[1], known, stem)
            write_priors(Path(folder, "priors"), priors, *sizes)
        for name, text in zip(("source", "target"), stems, strict=True):
            write_eflomal_text(Path(folder, name), text)
        arguments = (
            f"-q -s source -t target -f forward -r reverse -m {_HMM_WITH_FERTILITY} "
            f"-n {settings.samplers} -N {settings.null_prior} "
            f"-1 {max(2, iterations // 4)} -2 {max(1, iterations // 4)} -3 {iterations}"
        ) + " -p priors" * (known is not None)
        result = subprocess.run(
            [_program(), *arguments.split()],
            cwd=folder,
            env=os.environ | {"OMP_NUM_THREADS": str(min(2, threads))},  # one for each direction
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        if result.returncode:
            raise ToolError(
                f"eflomal failed with status {result.returncode} ({result.stderr.strip()[-200:]}); "
                "rebuild it here with: pip install --force-reinstall --no-cache-dir eflomal"
            )
        forward, reverse = (read_links(Path(folder, name)) for name in ("forward", "reverse"))
    return symmetrize(forward, reverse, settings.heuristic)


def _program() -> Path:
    spec = find_spec("eflomal")
    if spec is None or spec.origin is None:
        raise ToolError("word alignment needs eflomal; install it with: pip install eflomal")
    return Path(spec.origin).parent / "bin" / "eflomal"
