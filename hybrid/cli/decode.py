"""`hybrid decode`."""

from typing import Annotated

from cyclopts import Parameter

lazy from hybrid.cli.moses_session import MosesSession


def decode(*flags: Annotated[str, Parameter(allow_leading_hyphen=True)]) -> None:
    """Decode prepared text with a moses.ini, as Moses does.

    Usage: hybrid decode -f moses.ini [Moses's flags] < prepared > out

    Parameters
    ----------
    flags
        Moses's own, such as -i FILE, -threads N, -n-best-list FILE N distinct, -xml-input MODE,
        -stack N, -distortion-limit N, -print-alignment-info, -weight-overwrite 'LM0= 0.5' and
        -show-weights. Also --encoding NAME and --memory SIZE.
    """
    MosesSession(flags).run()
