"""The few rules of a style sheet that change what a text means: which words are raised, small or coloured."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import islice

from pipeline.mail.body.markup import Tag

_MAX_SHEETS, _MAX_SHEET = 10, 100_000
_SHEET = re.compile(r"<style\b[^<>]{0,200}+>(?:\s*+<!--)?([^<]*+)", re.I)
_CLASS_SELECTOR = re.compile(r"\.([\w-]{1,60})\s*(?:,|$)")
_LOOKS = re.compile(r"(?<![\w-])(?:vertical-align|font-size|color)\s*:\s*(?!0\b(?!\.)|0p)[#\w.,%() -]{1,40}", re.I)
_CLASSES = re.compile(r"""\bclass=(?:["']([\w -]{0,200})|([\w-]{1,60}))""", re.I)


def class_rules(markup: str) -> dict[str, str]:
    rules: dict[str, str] = {}
    for sheet in islice(_SHEET.finditer(markup), _MAX_SHEETS):
        for rule in sheet[1][:_MAX_SHEET].split("}"):
            selectors, _, body = rule.partition("{")
            # A second brace opens a rule for another medium, such as print.
            if "{" not in body and (looks := ";".join(_LOOKS.findall(body)[:3])):
                rules |= dict.fromkeys(_CLASS_SELECTOR.findall(selectors[-300:]), looks)
    return rules


def with_rules(tag: Tag, rules: Mapping[str, str]) -> Tag:
    """The tag with its classes' rules behind its own style, which so comes first."""
    found = rules and _CLASSES.search(tag.source)
    looks = ";".join(rules[name] for name in (found[1] or found[2] or "").split() if name in rules) if found else ""
    return replace(tag, source=f'{tag.source} looks="{looks}"') if looks else tag
