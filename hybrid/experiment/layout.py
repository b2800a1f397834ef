"""The names of a model's files, which follow Moses's."""

from hybrid.engine.recipe import Recipe
from hybrid.engine.tables.settings import FactorMap
from hybrid.formats.reordering_type import ReorderingType

OPERATION_MODEL = "operations.probing"
CLASS_ORDER = 6


def phrase_table(factors: FactorMap) -> str:
    return f"phrase-table{_infix(factors)}.gz"


def lexical_tables(factors: FactorMap) -> tuple[str, str]:
    return f"lex{_infix(factors)}.e2f", f"lex{_infix(factors)}.f2e"


def reordering_table(kind: ReorderingType, factors: FactorMap) -> str:
    return f"reordering-table{_infix(factors)}.{kind}.gz"


def generation_table(factors: FactorMap) -> str:
    return f"generation.{factors}.gz"


def language_model(factor: int, order: int) -> str:
    return f"lm.{factor}.{order}-gram.probing"


def all_tables(recipe: Recipe) -> list[str]:
    return [
        *map(phrase_table, recipe.translation_maps),
        *(name for factors in recipe.translation_maps for name in lexical_tables(factors)),
        *(reordering_table(*model) for model in recipe.reordering_models),
        *map(generation_table, recipe.generation_maps),
    ]


def _infix(factors: FactorMap) -> str:
    return "" if factors == FactorMap() else f".{factors}"
