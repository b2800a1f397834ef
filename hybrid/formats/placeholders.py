"""What programs fill in or interpret in a message: placeholders and inline tags."""

import re

TAG = re.compile(
    r"""</[A-Za-z][\w:.-]*+\s*+>"""
    r"""|<[A-Za-z][\w:.-]*+(?:\s++[\w:.-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'))*+\s*+/?>"""
)
PLACEHOLDER = re.compile(
    r"%[A-Z][A-Z_]++%?"  # %PRODUCTNAME
    r"|(?<![0-9])%(?:[0-9]++\$|\(\w++\))?[-+#0]?[0-9*]*+(?:\.[0-9*]++)?(?:ll?|hh?|z)?[sdiufeEgGxXoc@r]"
    r"|%[0-9]++|%%"
    r"|\$?\{\{?[\w.\[\]]*+(?:[:!][^{}\s]*+)?\}\}?"
    r"|\$\(\w++\)|\$[A-Za-z_]\w*+\$?"
)
