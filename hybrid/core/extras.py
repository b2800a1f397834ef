"""Libraries that are installed only by an extra."""

from importlib import import_module
from typing import Any

from hybrid.core.errors import ToolError

_EXTRAS = {
    "simplemma": "lemmas",
    "spacy": "spacy",
    "ufal": "udpipe",
    "wn": "wordnets",
    "rdflib": "wordnets",
    "lightgbm": "trees",
    "sklearn": "trees",
    "distributed": "cluster",
    "torch": "neural",
    "transformers": "neural",
}


def optional(module: str, purpose: str) -> Any:
    """Import a module, or say how to install it."""
    package = module.partition(".")[0]
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] != package:
            raise
        raise ToolError(
            f"{purpose} needs {package}; in hybrid's folder, run: "
            f"pip install '.[{_EXTRAS[package]}]'"
        ) from None
