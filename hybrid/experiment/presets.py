"""The plugins that each preset has."""

from typing import Any

PRESET_PLUGINS: dict[str, dict[str, dict[str, Any]]] = {
    "moses": {},
    "best": {"joint": {}},
    "max": {"chimera": {"transformer": True, "transfer": "if-possible"}, "joint": {}, "neural": {}},
}
