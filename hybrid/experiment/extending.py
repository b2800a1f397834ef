"""Adding the tables of plugins to a planned system. Whatever else they need joins its `files`."""

from hybrid.core.errors import InputError
from hybrid.core.plugin import PhraseTable, RuleTable
from hybrid.core.step import File, Step
from hybrid.engine.decode.feature import ON_DISK, REORDERING, TABLE
from hybrid.engine.edit import companions
from hybrid.engine.edit.adding import NewTable, with_table
from hybrid.engine.edit.charting import GLUE, with_chart_search, with_flat_rules
from hybrid.engine.edit.classes import class_feature
from hybrid.experiment import rule_steps, training_steps
from hybrid.experiment.sequence_steps import extend_classes
from hybrid.formats.class_table import CLASS_TABLE
from hybrid.formats.moses_ini import FeatureLine, MosesIni
from hybrid.formats.table_kind import TableKind


def with_rule_table(ini: MosesIni, table: RuleTable, files: dict[str, File]) -> MosesIni:
    def flatten(line: FeatureLine, number: int) -> str:
        name, phrases = f"flat-rules.{number}.gz", files.pop(line.arguments["path"])
        files[name] = Step("flat rules", rule_steps.flatten, table=phrases) / rule_steps.RULES
        return name

    if not ini.is_chart:
        for line in (line for line in ini.features() if line.type == REORDERING):
            files.pop(line.arguments["path"], None)
        files[GLUE] = Step("glue", rule_steps.write_glue) / GLUE
        ini = with_chart_search(with_flat_rules(ini, flatten), GLUE)
    kind = TABLE if table.file in files else ON_DISK
    new = NewTable(table.file, TableKind(scores=table.score_count), type=kind)
    return with_table(ini, new._replace(weight=table.weight, span=table.max_span))


def with_phrase_table(ini: MosesIni, table: PhraseTable, files: dict[str, File]) -> MosesIni:
    """Add it as an alternative. Its reordering entries join `files`."""
    if ini.is_chart:
        raise InputError(f"{ini.path}: plugins add phrases to phrase-based builds; use add-table")
    factors = table.input_factors, table.output_factors
    kind = TableKind(len(factors[0]), len(factors[1]), table.score_count)
    ini = with_table(ini, NewTable(table.file, kind, *factors))
    if line := class_feature(ini):
        name = line.arguments["path"]
        arguments = {"classes": files[name], "table": files[table.file]}
        files[name] = Step(f"classes for {table.file}", extend_classes, **arguments) / CLASS_TABLE
    for name, model, known, fields in companions.companions_for(ini, table.file, *factors):
        if not set(known) <= files.keys():
            ini = companions.with_default_scores(ini, model)
            continue
        step = Step(
            f"reordering for {table.file}",
            training_steps.build_companion,
            kind=str(model.kind),
            known=[files[each] for each in known],
            table=files[table.file],
            fields=fields,
            observed=table.reordering.get(str(model.kind)),
        )
        files[name] = step / training_steps.COMPANION
        ini = companions.with_companion(ini, model, name)
    return ini
