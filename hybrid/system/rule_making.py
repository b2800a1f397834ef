"""`hybrid rules`: rule tables from treebanks, and from one form to another."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hybrid.core.atomic import atomic_folder, check_writable, require_new_folder
from hybrid.core.collector import without_collecting
from hybrid.core.errors import InputError
from hybrid.core.names import Name
from hybrid.core.sentences import Sentences
from hybrid.core.threads import thread_count
from hybrid.core.validation import validated
from hybrid.engine.edit.charting import write_flat_rules
from hybrid.engine.prepare.truecaser import Truecaser
from hybrid.formats.factors import escape
from hybrid.formats.markup import with_constituents
from hybrid.formats.on_disk import pack_table
from hybrid.formats.on_disk_reader import read_on_disk
from hybrid.formats.pharaoh import parse_links
from hybrid.formats.rules import write_rules
from hybrid.formats.table_kind import inspect_table
from hybrid.formats.trees.model import Tree
from hybrid.linguistics.roles.files import with_coarse_roles
from hybrid.linguistics.tree_alignment.methods import align_pairs, sides_with_roles
from hybrid.linguistics.tree_alignment.pairs import resolve
from hybrid.linguistics.tree_alignment.trained import TrainedAligner
from hybrid.linguistics.trees.treebank import read_treebank
from hybrid.plugins.linomat.flattenings import write_linomat_rules
from hybrid.plugins.linomat.options import RuleOptions, aligner_for
from hybrid.plugins.trees.aligning import node_links
from hybrid.plugins.trees.labels import constituents
from hybrid.system.tree_aligning import read_pairs, with_linked_words


@without_collecting()
def linomat_rules(
    source: Name,
    target: Name,
    output: Name,
    *,
    alignment: Name | None = None,
    links: Name | None = None,
    aligner: Name | None = None,
    source_roles: Name | None = None,
    target_roles: Name | None = None,
    examples: Name | None = None,
    truecase: bool = True,
    threads: int | None = None,
    **options: Any,
) -> int:
    """Write tree-to-string rules from two treebanks, and return how many there are.

    `links` is a Stockholm file; without it the trees are aligned as `variant` calls for. `options`
    are `variant`, `min_count`, `reordering_only`, `max_symbols` and `max_gaps`.
    """
    chosen, threads = validated(RuleOptions, options, "rules"), thread_count(threads)
    inputs = [
        Path(each)
        for each in (source, target, alignment, links, aligner, source_roles, target_roles)
        if each
    ]
    for path in filter(None, [output, examples]):
        check_writable(Path(path), inputs)
    method = aligner_for(chosen.variant, bool(aligner))
    model = TrainedAligner.load(Path(aligner)) if aligner else None
    roles = int(chosen.variant != "synt") if links else sides_with_roles(method, model)
    pairs = read_pairs(source, target, roles, source_roles=source_roles, target_roles=target_roles)
    pairs = with_linked_words(pairs, alignment, threads)
    aligned = (
        (
            pair._replace(links=own)
            for pair, own in zip(pairs, resolve(pairs, Path(links)), strict=True)
        )
        if links
        else align_pairs(pairs, method, model=model, threads=threads)
    )
    sides = [_prepared([pair[side] for pair in pairs], truecase) for side in (0, 1)]  # type: ignore[misc]
    linked = parse_links(
        [" ".join(f"{k.source}-{k.target}" for k in pair.word_links) for pair in pairs], "links"
    )
    nodes = ((at, node_links(pair)) for at, pair in enumerate(aligned) if pair.links)
    files = Path(output), Path(examples) if examples else None
    return write_linomat_rules(*files, (sides[0], sides[1], linked), nodes, chosen, threads)


def _words(tree: Tree) -> str:
    return " ".join([escape("_".join(word.form.split()) or "_") for word in tree.words])


def _prepared(trees: list[Tree], truecase: bool) -> Sentences:
    text = Sentences.encode(map(_words, trees))
    return (
        Sentences.encode(map(Truecaser.train(text).truecase, text.decode())) if truecase else text
    )


def tree_input(
    trees: Name, *, roles: Name | None = None, truecaser: Name | None = None
) -> Iterator[str]:
    """Yield the decoder's input for each tree: its words, with every label of every node.

    `truecaser` is a model's truecase-model file.
    """
    found = read_treebank(trees, roles=roles)
    if all(tree.predicates is None for tree in found):
        found = with_coarse_roles(found, trees)
    lines = map(_words, found)
    cased = map(Truecaser.load(Path(truecaser)).truecase, lines) if truecaser else lines
    return map(with_constituents, cased, map(constituents, found), strict=True)


def pack_rules(table: Name, output: Name, *, threads: int | None = None) -> None:
    """Write a text rule table as a new folder, for PhraseDictionaryOnDisk."""
    require_new_folder(Path(output))
    with atomic_folder(Path(output)) as folder:
        pack_table(Path(table), folder, thread_count(threads))


def unpack_rules(folder: Name, output: Name, *, threads: int | None = None) -> None:
    """Write an on-disk rule table as text."""
    check_writable(Path(output), inputs=Path(folder).glob("*.dat"))
    write_rules(Path(output), read_on_disk(Path(folder)), thread_count(threads))


def flatten_phrases(table: Name, output: Name) -> None:
    """Write a phrase table as rules without gaps."""
    check_writable(Path(output), inputs=[Path(table)])
    if inspect_table(Path(table)).has_rules:
        raise InputError(f"{table}: holds rules already; use it as it is")
    write_flat_rules(Path(table), Path(output))
