"""Running the other system."""

from pathlib import Path

from hybrid.core.errors import ToolError
from hybrid.plugins.external import Program, name_of, run_program

_ROLE = "the second system"


def run_second_system(
    system: Program, lines: list[str], text: str, folder: Path, timeout: float | None
) -> list[str]:
    """Return its translations of the lines. `text` names them in errors."""
    output = run_program(system, _ROLE, lines, text, folder, timeout)
    if len(output) != len(lines):
        raise ToolError(
            f"{name_of(system, _ROLE)} gave {len(output)} lines for the {len(lines)} of {text}; "
            "it must give one line for each"
        )
    return output
