"""The few rules of a style sheet that change what a text means: which words are raised, small, coloured or hidden."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice

from pipeline.mail.body.markup import Tag

_MAX_SHEETS, _MAX_SHEET = 10, 100_000
_SHEET = re.compile(r"<style\b[^<>]{0,200}+>(?:\s*+<!--)?([^<]*+)", re.I)
_CLASS_SELECTOR = re.compile(r"\.([\w-]{1,60})\s*(?:,|$)")
_LONE_CLASS = re.compile(r"(?:^|,)\s*+(?:div|span|p)?\.([\w-]{1,60})(?=\s*+(?:,|$))")
_FOR_OUTLOOK = re.compile(r"<!--\[if [^\]]{0,60}\]>\s*$", re.I)
_VALUE = r"[#\w.,%() -]{1,40}"
_LOOKS = re.compile(
    rf"(?<![\w-])(?:vertical-align|font-size|color|background(?:-color|-image)?)\s*:\s*(?!0\b(?!\.)|0p){_VALUE}", re.I
)
_HIDES = re.compile(rf"(?<![\w-])(?:display|visibility|opacity|overflow|max-height)\s*:{_VALUE}", re.I)
_SHOWS = re.compile(r"(?<![\w-])display\s*:\s*+(?!none)", re.I)
_DARKENS = re.compile(r"background(?:-color|-image)?\s*:\s*+(?!white|#fff\b|#ffffff|transparent|none)", re.I)
_CLASSES = re.compile(r"""\bclass=(?:["']([\w -]{0,200})|([\w-]{1,60}))""", re.I)


def class_rules(markup: str) -> dict[str, str]:
    rules: dict[str, str] = {}
    hiding: dict[str, str] = {}
    shown = set[str]()
    for selectors, body in _rules(markup):
        names = _CLASS_SELECTOR.findall(selectors)
        if looks := ";".join(_LOOKS.findall(body)[:5]):
            rules |= dict.fromkeys(names, looks)
        if _SHOWS.search(body):
            shown.update(names)
        # A rule that hides a class only within another element is not followed.
        elif found := _HIDES.findall(body)[:5]:
            hiding |= dict.fromkeys(_LONE_CLASS.findall(selectors), ";".join(found))
    hiding |= dict.fromkeys(shown, "display:block")
    return rules | {name: f"{looks};{rules.get(name, '')}" for name, looks in hiding.items()}


def paints_unknown_backgrounds(markup: str) -> bool:
    """Whether a sheet gives a background other than white to elements that it does not pick by their class."""
    return any(_DARKENS.search(body) and not _CLASS_SELECTOR.search(selectors) for selectors, body in _rules(markup))


def _rules(markup: str) -> Iterator[tuple[str, str]]:
    """Selectors and body. Rules for another medium, such as print, and sheets for Outlook alone are left out."""
    for sheet in islice(_SHEET.finditer(markup), _MAX_SHEETS):
        if _FOR_OUTLOOK.search(markup, max(sheet.start() - 200, 0), sheet.start()):
            continue
        depth = 0
        for rule in sheet[1][:_MAX_SHEET].split("}"):
            selectors, _, body = rule.partition("{")
            if not depth and "{" not in body:
                yield selectors.rpartition("*/")[2][-300:], body
            depth = max(depth + rule.count("{") - 1, 0)


def with_rules(tag: Tag, rules: Mapping[str, str]) -> Tag:
    """The tag with its classes' rules behind its own style, which so comes first."""
    found = rules and _CLASSES.search(tag.source)
    looks = ";".join(rules[name] for name in (found[1] or found[2] or "").split() if name in rules) if found else ""
    return replace(tag, source=f'{tag.source} looks="{looks}"') if looks else tag
