"""Chimera's gain on helpdesk text, for systems that were trained on LibreOffice."""

import shutil
from pathlib import Path
from statistics import mean

import cyclopts
from helpdesk import write_helpdesk

import hybrid
from hybrid.formats.text import write_lines

TECTOMT = "wmt16-it-batch3a/en-nl/systems/qtl-TectoMT.nl"
SECOND_SYSTEMS = {
    "nl": 'translations = { dev = "dev.other", test = "test.other" }',
    "es": 'command = "apertium -u eng-spa"',
}


def main(data: Path, target: str, /, *, work: Path, runs: int = 3) -> None:
    """`data` holds the corpora. Each run has a new alignment and seed."""
    write_helpdesk(data, target, work, **({"other": TECTOMT} if target == "nl" else {}))
    scores = []
    for seed in range(1, runs + 1):
        settings = ["preset = 'moses'", f"seed = {seed}"]
        experiment = [
            *("[corpus]", "source = 'en'", f"target = '{target}'", "dev = 'dev'", "test = 'test'"),
            f"train = '{data.resolve()}/libreoffice-en-{target}/train'",
            *("[systems.stock]", *settings, "[systems.chimera]", *settings),
            f"plugins.chimera = {{ {SECOND_SYSTEMS[target]} }}",
        ]
        write_lines(work / "experiment.toml", experiment)
        shutil.rmtree(work / "out", ignore_errors=True)
        stock, chimera = hybrid.run(work / "experiment.toml", work / "out")["systems"].values()
        scores.append((stock["bleu"], chimera["bleu"]))
        print("stock {:.2f}, chimera {:.2f},".format(*scores[-1]), f"p {chimera['p_value']:.3f}")
    stock, chimera = map(mean, zip(*scores, strict=True))
    print(f"mean: stock {stock:.2f}, chimera {chimera:.2f}, gain {chimera - stock:.2f}")


if __name__ == "__main__":
    cyclopts.run(main)
