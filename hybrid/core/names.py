"""How a caller names a file or a folder."""

from os import PathLike

type Name = str | PathLike[str]
