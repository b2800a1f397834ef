"""The stock recipe's lexical, phrase and reordering tables alone, as one process to be timed."""

import sys
from pathlib import Path

from hybrid.engine.tables.aligned_corpus import read_aligned
from hybrid.engine.tables.builder import Wanted, write_tables
from hybrid.formats.reordering_type import ReorderingType

if __name__ == "__main__":
    source, target, links, out = map(Path, sys.argv[1:5])
    reordering = {out / "reordering.gz": ReorderingType.parse("msd-bidirectional-fe")}
    wanted = Wanted([out / "lex.e2f", out / "lex.f2e"], out / "phrase-table.gz", reordering)
    write_tables(read_aligned(source, target, links, 80), wanted, threads=int(sys.argv[5]))
