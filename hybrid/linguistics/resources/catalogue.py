"""The resources of each language, and where they are kept."""

from pathlib import Path
from typing import NamedTuple

from hybrid.core.errors import ToolError
from hybrid.core.home import home

SPACY_VERSION = "3.8.0"
SPACY_PACKAGES = {
    code: f"{code}_core_{'web' if code in ('en', 'zh') else 'news'}_md"
    for code in "ca da de el en es fi fr hr it ja ko lt mk nb nl pl pt ro ru sl sv uk zh".split()  # noqa: SIM905
}
# The Open Multilingual Wordnet names its files by three-letter codes.
OMW_CODES = {
    **{"ar": "arb", "bg": "bul", "ca": "cat", "da": "dan", "el": "ell", "es": "spa", "eu": "eus"},
    **{"fi": "fin", "fr": "fra", "gl": "glg", "he": "heb", "hr": "hrv", "id": "ind", "is": "isl"},
    **{"it": "ita", "ja": "jpn", "lt": "lit", "ms": "zsm", "nb": "nob", "nl": "nld", "nn": "nno"},
    **{"pl": "pol", "pt": "por", "ro": "ron", "sk": "slk", "sl": "slv", "sq": "als", "sv": "swe"},
    **{"th": "tha", "zh": "cmn"},
}


class Resource(NamedTuple):
    kind: str
    language: str
    title: str
    path: Path
    is_published: bool  # whether it can be downloaded

    @property
    def is_available(self) -> bool:
        return self.is_published or self.path.exists()

    def require(self) -> Path:
        if not self.path.exists():
            origin = "" if self.is_published else " --from FILE"
            raise ToolError(
                f"{self.title} for '{self.language}' is missing; get it with: "
                f"hybrid resources get {self.language}{origin}"
            )
        return self.path


def _folder(language: str) -> Path:
    return home() / "resources" / language


def spacy_model(language: str) -> Resource:
    path = _folder(language) / "spacy"
    return Resource("spacy", language, "a spaCy model", path, language in SPACY_PACKAGES)


def udpipe_model(language: str) -> Resource:
    return Resource("udpipe", language, "a UDPipe model", _folder(language) / "udpipe", False)


def wordnet(language: str) -> Resource:
    """A folder, with WordNet's database files or with one file of another format."""
    is_published = language == "en" or language in OMW_CODES
    return Resource("wordnet", language, "a wordnet", _folder(language) / "wordnet", is_published)


def semcor() -> Resource:
    return Resource("semcor", "en", "SemCor", _folder("en") / "semcor", True)


def resources_of(language: str) -> list[Resource]:
    own = [spacy_model(language), udpipe_model(language), wordnet(language)]
    return own + [semcor()] * (language == "en")
