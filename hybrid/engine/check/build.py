"""Checking a whole build."""

from pathlib import Path

from hybrid.core.names import Name
from hybrid.core.threads import thread_count
from hybrid.engine.check.features import check_features, check_weights
from hybrid.engine.check.findings import Finding, Findings
from hybrid.engine.check.paths import check_paths
from hybrid.engine.check.tables import Survey, survey_table
from hybrid.engine.decode import feature as kinds
from hybrid.engine.decode.chart.table import RuleTable
from hybrid.engine.decode.feature import Feature
from hybrid.engine.decode.settings import DecoderSettings, check_section, integer_of
from hybrid.engine.lm.model import LanguageModel
from hybrid.formats.moses_ini import MosesIni, find_ini

_LEVELS = ("error", "warning", "note")


def check(model: Name, *, threads: int | None = None) -> list[Finding]:
    """Read a moses.ini and every file that it names. Errors come first."""
    path, found = find_ini(Path(model)), Findings()
    with found.catching():
        ini = MosesIni.read(path)
        _check_settings(ini, found)
        features = check_features(ini, found)
        check_weights(ini, features, found)
        surveys: dict[str, Survey] = {}
        for feature in features.values():
            with found.catching():
                if feature.path.is_file() and feature.type in (
                    kinds.LANGUAGE_MODEL,
                    kinds.OPERATIONS,
                ):
                    _check_language_model(ini, feature, found)
                elif feature.type == kinds.ON_DISK and feature.path.is_dir():
                    RuleTable(feature, thread_count(threads))
                elif feature.path.is_file():
                    surveys[feature.name] = survey_table(ini, feature, found, thread_count(threads))
        check_paths(ini, features, surveys, found)
    return sorted(found, key=lambda finding: _LEVELS.index(finding.level))


def _check_settings(ini: MosesIni, found: Findings) -> None:
    sound = {}
    for name, section in ini.sections.items():
        with found.catching():
            check_section(name, section)
            sound[name] = section
    with found.catching():
        DecoderSettings.read(MosesIni(ini.path, ini.lines, sound))
    with found.catching():
        if not ini.is_chart and "distortion-limit" not in ini.sections:
            message = "no [distortion-limit], so Moses reorders without limit; 6 is usual"
            found.add("warning", str(ini.path), message)
        elif not ini.is_chart and integer_of(ini, "distortion-limit", 0, -1) == 1:
            found.add(
                "warning",
                ini.sections["distortion-limit"].place,
                "the distortion limit also bounds the return to the first gap, so 1 allows no "
                "reordering at all; give 2 or more, or 0",
            )


def _check_language_model(ini: MosesIni, feature: Feature, found: Findings) -> None:
    model = LanguageModel.load(feature.path)
    stated = next(line for line in ini.features() if line.name == feature.name).arguments.get(
        "order"
    )
    if stated not in (None, str(model.order)):
        message = f"KenLM ignores order={stated}: the file of {feature.name} has {model.order}"
        found.add("warning", feature.entry.place, message)
