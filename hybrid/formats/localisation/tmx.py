"""Translation memories."""

from pathlib import Path

from hybrid.core.errors import InputError
from hybrid.formats.localisation.messages import Languages, Pairs, codes_for
from hybrid.formats.localisation.xml_files import XML_LANG, parse, plain_text


def read_tmx(path: Path, languages: Languages) -> Pairs:
    units = [
        {
            variant.get(XML_LANG) or variant.get("lang") or "": plain_text(segment)
            for variant in unit.iterfind("{*}tuv")
            for segment in variant.iterfind("{*}seg")
        }
        for unit in parse(path, "tmx").iter("{*}tu")
    ]
    present = sorted({code for unit in units for code in unit})
    sides = [codes_for(wanted, present) for wanted in languages]
    for wanted, codes in zip(languages, sides, strict=True):
        if len({code.lower().replace("_", "-") for code in codes}) != 1:
            raise InputError(
                f"{path}: has {'several kinds of' if codes else 'no'} '{wanted}'; name one of its "
                f"languages: {', '.join(present[:50]) or 'it has none'}"
            )
    return [
        (unit[f], unit[e])
        for unit in units
        for f in sides[0]
        for e in sides[1]
        if f in unit and e in unit
    ]
