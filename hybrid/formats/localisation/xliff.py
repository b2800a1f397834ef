"""XLIFF 1.2 and 2."""

import re
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path

from lxml import etree

from hybrid.formats.localisation.messages import (
    Languages,
    Pairs,
    Translate,
    is_reversed,
    require_direction,
    translate_messages,
)
from hybrid.formats.localisation.xml_files import CODES, Element, name_of, parse, plain_text

_UNFINISHED = ("new", "needs-", "initial")  # how such a state starts
_STAND_IN = re.compile(r"<(/?)xliff-code-(\d+)(/?)>")
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _segments(
    root: Element,
) -> Iterator[tuple[Element, Element | None, tuple[str | None, str | None]]]:
    """Yield each source that is to be translated, its target, and the languages stated for them."""
    for file in root.iter("{*}file"):
        stated = (
            file.get("source-language") or root.get("srcLang"),
            file.get("target-language") or root.get("trgLang"),
        )
        for holder in file.iter("{*}trans-unit", "{*}segment"):
            answers = (each.get("translate") for each in (holder, *holder.iterancestors()))
            source = holder.find("{*}source")
            if source is not None and next(filter(None, answers), "yes") != "no":
                yield source, holder.find("{*}target"), stated


def _state(source: Element, target: Element) -> str:
    return target.get("state") or source.getparent().get("state") or ""


def read_xliff(path: Path, languages: Languages) -> Pairs:
    """Targets that are marked as unfinished are left out."""
    for source, target, stated in _segments(parse(path, "xliff")):
        is_swapped = is_reversed(path, stated, languages)
        if target is not None and not _state(source, target).startswith(_UNFINISHED):
            pair = plain_text(source), plain_text(target)
            yield pair[::-1] if is_swapped else pair


def fill_xliff(path: Path, languages: Languages, translate: Translate) -> tuple[bytes, int]:
    """Return the file in UTF-8, and the number of targets filled and marked for review."""
    root, gaps = parse(path, "xliff"), []
    is_first_version = not root.get("version", "1").startswith("2")
    for source, target, stated in _segments(root):
        require_direction(path, stated, languages)
        if plain_text(source).strip() and _is_wanting(source, target):
            gaps.append((source, target, list[Element]()))
    texts = translate_messages([_flattened(source, codes) for source, _, codes in gaps], translate)
    for (source, target, codes), text in zip(gaps, texts, strict=True):
        target = _new_target(source) if target is None else target
        _fill(target, text, codes)
        if is_first_version:
            target.attrib.update(
                {"state": "needs-review-translation", "state-qualifier": "mt-suggestion"}
            )
        else:
            source.getparent().attrib.update(
                {"state": "initial", "subState": "hybrid:needs-review"}
            )
    for holder in root.iter("{*}file") if is_first_version else [root]:
        key = "target-language" if is_first_version else "trgLang"
        holder.set(key, holder.get(key) or languages[1].replace("_", "-"))
    return etree.tostring(root.getroottree(), encoding="UTF-8", xml_declaration=True) + b"\n", len(
        gaps
    )


def _is_wanting(source: Element, target: Element | None) -> bool:
    """Some tools put a copy of the source into a new target."""
    if target is None or not (
        plain_text(target).strip() or any(name_of(e) in CODES for e in target)
    ):
        return True
    return target.get("state") in ("new", "needs-translation") and plain_text(target) == plain_text(
        source
    )


def _new_target(source: Element) -> Element:
    before = next(source.itersiblings("{*}seg-source"), source)
    target = source.makeelement(source.tag.removesuffix("source") + "target")
    earlier = source.getprevious()
    indent = source.getparent().text if earlier is None else earlier.tail
    before.addnext(target)
    target.tail, before.tail = before.tail or target.tail, indent
    return target


def _flattened(element: Element, codes: list[Element]) -> str:
    """Return the text with a plain tag for each inline element. They are added to `codes`."""
    parts = [element.text or ""]
    opened: dict[str, tuple[int, int]] = {}  # by id: its place in the parts, and its number
    for child in element:
        name, number = name_of(child), len(codes)
        codes.append(child)
        key = child.get("rid") or child.get("startRef") or child.get("id")
        if name in ("ept", "ex", "ec") and key in opened:  # the second of two separate codes
            parts[opened[key][0]] = f"<xliff-code-{opened[key][1]}>"
            codes[opened[key][1]] = codes[opened[key][1]], child
            parts.append(f"</xliff-code-{opened.pop(key)[1]}>")
        elif (
            name in CODES
            or not name
            or child.get("translate") == "no"
            or child.get("mtype") == "protected"
        ):
            opened |= {key: (len(parts), number)} if name in ("bpt", "bx", "sc") else {}
            parts.append(f"<xliff-code-{number}/>")
        else:
            parts.append(f"<xliff-code-{number}>{_flattened(child, codes)}</xliff-code-{number}>")
        parts.append(child.tail or "")
    return "".join(parts)


def _fill(target: Element, text: str, codes: list[Element]) -> None:
    target[:], target.text = [], None
    holders, parts = [target], _STAND_IN.split(_ILLEGAL.sub("", text))
    target.text = parts[0]
    for closes, number, is_empty, after in zip(*[iter(parts[1:])] * 4, strict=True):
        code = codes[int(number)] if int(number) < len(codes) else None
        if isinstance(code, tuple) or (is_empty and code is not None):
            holders[-1].append(
                last := deepcopy(code[bool(closes)] if isinstance(code, tuple) else code)
            )
            last.tail = after
        elif closes and len(holders) > 1:
            holders.pop().tail = after
        elif code is not None and not closes:
            holders.append(etree.SubElement(holders[-1], code.tag, code.attrib))
            holders[-1].text = after
