"""Hybrid statistical machine translation: train, tune and compare Moses systems without Moses.

Each name is imported when it is first used, so that importing the package costs nothing.
"""

from hybrid.core.version import __version__ as __version__
lazy from hybrid.core.errors import HybridError
lazy from hybrid.engine.check.build import check
lazy from hybrid.engine.decode.decoder import Decoder, decode
lazy from hybrid.engine.edit.exporting import export_moses2
lazy from hybrid.engine.edit.filtering import filter_model, filter_table
lazy from hybrid.engine.edit.merging import merge_tables
lazy from hybrid.engine.edit.pruning import prune_table
lazy from hybrid.engine.lm.model import LanguageModel
lazy from hybrid.engine.lm.training import train_lm
lazy from hybrid.engine.rules.hierarchical import extract_rules
lazy from hybrid.engine.tables.consolidating import consolidate
lazy from hybrid.engine.tables.extracting import extract_pairs, train_lexicon
lazy from hybrid.engine.tables.scoring import score_extract, train_reordering
lazy from hybrid.evaluation.files import evaluate
lazy from hybrid.evaluation.human.ranking import rank_by_judgements
lazy from hybrid.evaluation.human.sheet import write_ranking_sheet
lazy from hybrid.evaluation.retrieval import evaluate_retrieval
lazy from hybrid.evaluation.submission import write_submission
lazy from hybrid.evaluation.suites.checking import read_suite, run_suite
lazy from hybrid.experiment.alignment import align
lazy from hybrid.experiment.factoring import write_factors
lazy from hybrid.experiment.running import run
lazy from hybrid.experiment.starting import init
lazy from hybrid.experiment.training import train, train_transfer
lazy from hybrid.linguistics.lexicography.frames import valency_frames
lazy from hybrid.linguistics.lexicography.relations import treebank_relations
lazy from hybrid.linguistics.projection.scoring import score_labels
lazy from hybrid.linguistics.puns.files import interpret_puns, locate_puns, score_puns
lazy from hybrid.linguistics.resources.getting import get_resources, list_resources
lazy from hybrid.linguistics.roles.files import label_roles, score_roles, train_roles
lazy from hybrid.linguistics.sketches.files import choose_translations, sketch_links, word_sketch
lazy from hybrid.linguistics.trees.treebank import read_treebank
lazy from hybrid.linguistics.wordnet.loading import load_wordnet
lazy from hybrid.plugins.sketches.table import sketch_table
lazy from hybrid.plugins.transfer.system import TransferSystem, load_transfer
lazy from hybrid.serving.app import create_app
lazy from hybrid.serving.server import serve
lazy from hybrid.system.adding import add_table
lazy from hybrid.system.annotating import annotate
lazy from hybrid.system.catalogues import translate_file
lazy from hybrid.system.disambiguating import score_senses, tag_senses, wsd
lazy from hybrid.system.explaining import explain
lazy from hybrid.system.neural import perplexity, train_neural_lm, train_vectors
lazy from hybrid.system.neural_translator import train_transformer, translate_with_transformer
lazy from hybrid.system.preparation import prepare
lazy from hybrid.system.projecting import project_parallel, project_tagged, project_translated
lazy from hybrid.system.rule_making import (
    flatten_phrases,
    linomat_rules,
    pack_rules,
    tree_input,
    unpack_rules,
)
lazy from hybrid.system.second_table import chimera_table
lazy from hybrid.system.semantics import rmrs
lazy from hybrid.system.translator import Translator, load, translate
lazy from hybrid.system.tree_aligning import (
    align_trees,
    draw_trees,
    project_roles,
    read_aligned_trees,
    score_trees,
    train_tree_aligner,
)
lazy from hybrid.system.treebanks import export_treebank, propose_entries
lazy from hybrid.system.tuning import tune

__all__ = [
    "Decoder",
    "HybridError",
    "LanguageModel",
    "TransferSystem",
    "Translator",
    "add_table",
    "align",
    "align_trees",
    "annotate",
    "check",
    "chimera_table",
    "choose_translations",
    "consolidate",
    "create_app",
    "decode",
    "draw_trees",
    "evaluate",
    "evaluate_retrieval",
    "explain",
    "export_moses2",
    "export_treebank",
    "extract_pairs",
    "extract_rules",
    "filter_model",
    "filter_table",
    "flatten_phrases",
    "get_resources",
    "init",
    "interpret_puns",
    "label_roles",
    "linomat_rules",
    "list_resources",
    "load",
    "load_transfer",
    "load_wordnet",
    "locate_puns",
    "merge_tables",
    "pack_rules",
    "perplexity",
    "prepare",
    "project_parallel",
    "project_roles",
    "project_tagged",
    "project_translated",
    "propose_entries",
    "prune_table",
    "rank_by_judgements",
    "read_aligned_trees",
    "read_suite",
    "read_treebank",
    "rmrs",
    "run",
    "run_suite",
    "score_extract",
    "score_labels",
    "score_puns",
    "score_roles",
    "score_senses",
    "score_trees",
    "serve",
    "sketch_links",
    "sketch_table",
    "tag_senses",
    "train",
    "train_lexicon",
    "train_lm",
    "train_neural_lm",
    "train_reordering",
    "train_roles",
    "train_transfer",
    "train_transformer",
    "train_tree_aligner",
    "train_vectors",
    "translate",
    "translate_file",
    "translate_with_transformer",
    "tree_input",
    "treebank_relations",
    "tune",
    "unpack_rules",
    "valency_frames",
    "word_sketch",
    "write_factors",
    "write_ranking_sheet",
    "write_submission",
    "wsd",
]
