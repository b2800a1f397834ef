"""`hybrid trees` and `hybrid roles project`: parallel treebanks in files."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

from hybrid.core.atomic import check_writable
from hybrid.core.collector import without_collecting
from hybrid.core.errors import InputError, suggest
from hybrid.core.names import Name
from hybrid.core.threads import thread_count
from hybrid.formats.trees.model import Tree
from hybrid.linguistics.accuracy import Accuracy
from hybrid.linguistics.roles.files import with_coarse_roles
from hybrid.linguistics.roles.inventory import Inventory
from hybrid.linguistics.tree_alignment.drawing import draw_html, draw_svg
from hybrid.linguistics.tree_alignment.lexical import compare
from hybrid.linguistics.tree_alignment.methods import Method, align_pairs, sides_with_roles
from hybrid.linguistics.tree_alignment.pairs import (
    TreePair,
    pair_up,
    resolve,
    with_pharaoh,
    with_word_links,
)
from hybrid.linguistics.tree_alignment.projection import project
from hybrid.linguistics.tree_alignment.scoring import score_links
from hybrid.linguistics.tree_alignment.trained import TrainedAligner
from hybrid.linguistics.trees.shape import Shape
from hybrid.linguistics.trees.treebank import read_treebank
lazy from hybrid.system.linking import link_words

_SHOWN = 50

log = logging.getLogger(__name__)


def read_pairs(
    source: Name,
    target: Name,
    needing_roles: int = 0,
    *,
    source_roles: Name | None = None,
    target_roles: Name | None = None,
) -> list[TreePair]:
    """`needing_roles` counts the sides that get coarse roles if they have none."""
    sides = []
    for at, (path, roles) in enumerate([(source, source_roles), (target, target_roles)]):
        trees = read_treebank(path, roles=roles, phrases=True)
        is_lacking = at < needing_roles and all(tree.predicates is None for tree in trees)
        sides.append(with_coarse_roles(trees, path) if is_lacking else trees)
    return pair_up(sides[0], sides[1], source, target)


def with_linked_words(
    pairs: list[TreePair], alignment: Name | None, threads: int
) -> list[TreePair]:
    if alignment:
        return with_word_links(pairs, Path(alignment))
    log.info("No word links were given, so they are computed from these %d pairs.", len(pairs))
    sources, targets = [pair.source.words for pair in pairs], [pair.target.words for pair in pairs]
    links = link_words(sources, targets, threads=threads)
    return with_pharaoh(pairs, links, "the word aligner")


@without_collecting()
def align_trees(
    source: Name,
    target: Name,
    *,
    alignment: Name | None = None,
    method: Method | None = None,
    model: Name | None = None,
    lexicon: Name | None = None,
    inventory: str = "propbank",
    threads: int | None = None,
    **roles: Name | None,
) -> list[TreePair]:
    """Return the pairs of two treebanks, each with the `links` between its nodes.

    The method is "trained" if there is a `model`, and else "leng". `source_roles` and
    `target_roles` are files of the same words whose roles are taken over.
    """
    chosen, threads = method or ("trained" if model else "leng"), thread_count(threads)
    if chosen not in get_args(Method):
        raise InputError(f"there is no aligner '{chosen}'; {suggest(chosen, get_args(Method))}")
    if bool(model) != (chosen == "trained"):
        raise InputError(
            "only the method 'trained' takes a model, and it needs one; see `hybrid trees train`"
        )
    Inventory.named(inventory)
    aligner = TrainedAligner.load(Path(model)) if model else None
    pairs = with_linked_words(
        read_pairs(source, target, sides_with_roles(chosen, aligner), **roles), alignment, threads
    )
    table = Path(lexicon) if lexicon else None
    return list(
        align_pairs(
            pairs, chosen, model=aligner, inventory=inventory, lexicon=table, threads=threads
        )
    )


def train_tree_aligner(
    source: Name,
    target: Name,
    gold: Name,
    output: Name,
    *,
    alignment: Name | None = None,
    lexicon: Name | None = None,
    inventory: str | None = None,
    threads: int | None = None,
    **roles: Name | None,
) -> Path:
    """Learn the links between phrases of the Stockholm file `gold`. With an `inventory`, semantic
    labels are features too."""
    inputs = filter(None, [source, target, gold, alignment, lexicon, *roles.values()])
    check_writable(Path(output), map(Path, inputs))
    threads = thread_count(threads)
    pairs = read_pairs(source, target, 2 * bool(inventory), **roles)
    pairs = with_linked_words(
        [pair for pair in pairs if pair.source.words and pair.target.words], alignment, threads
    )
    compared = compare(pairs, Path(lexicon) if lexicon else None)
    TrainedAligner.train(compared, resolve(pairs, Path(gold)), inventory, threads).save(
        Path(output)
    )
    return Path(output)


def read_aligned_trees(
    source: Name, target: Name, links: Name | None, **roles: Name | None
) -> list[TreePair]:
    """Return the pairs of two treebanks with the links of a Stockholm file."""
    pairs = read_pairs(source, target, **roles)  # type: ignore[arg-type]
    found = resolve(pairs, Path(links)) if links else [[]] * len(pairs)
    return [pair._replace(links=own) for pair, own in zip(pairs, found, strict=True)]


def score_trees(source: Name, target: Name, links: Name, gold: Name) -> dict[str, Accuracy]:
    """Score one Stockholm file against another, as "phrases", "all" and "lenient"."""
    pairs = read_aligned_trees(source, target, links)
    return score_links(pairs, resolve(pairs, Path(gold)))


def draw_trees(
    pairs: Sequence[TreePair], *, sentences: Sequence[str] = (), html: bool = False
) -> str:
    """Return SVG or HTML. `sentences` are the ids of source trees; by default, the first 50."""
    by_name = {pair.source.name: pair for pair in pairs}
    for name in sentences:
        if name not in by_name:
            raise InputError(
                f"there is no sentence '{name}'; the first is '{pairs[0].source.name}'"
            )
    if not sentences and len(pairs) > _SHOWN:
        log.info("Drawing the first %d of %d pairs. --sentence names others.", _SHOWN, len(pairs))
    chosen = [by_name[name] for name in sentences] or pairs[:_SHOWN]
    return draw_html(chosen) if html else draw_svg(chosen)


@without_collecting()
def project_roles(
    source: Name, target: Name, *, links: Name | None = None, **options: Any
) -> list[Tree]:
    """Return the target trees with the roles of the source, carried over the links of a Stockholm
    file. Without one, the trees are aligned by `align_trees` with `options`."""
    if links:
        roles = {key: value for key, value in options.items() if key.endswith("_roles")}
        pairs = read_aligned_trees(source, target, links, **roles)
    else:
        pairs = align_trees(source, target, **options)
    sources = [pair.source for pair in pairs]
    if all(tree.predicates is None for tree in sources):
        sources = with_coarse_roles(sources, source)
    return [
        project(Shape(tree), Shape(pair.target), pair.links)
        for tree, pair in zip(sources, pairs, strict=True)
    ]
