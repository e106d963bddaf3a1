"""Parts what a sender wrote from the signature and the small print.

A line that is wrongly taken for signature is news lost, so in doubt a line stays in the text.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pipeline.mail.body.intros import next_written
from pipeline.mail.body.small_print import Sifted, split_small_print, tells_of_the_matter
from pipeline.mail.vocabulary import boilerplate as words

_MAX_CARD_LINE = 110
_MAX_TAIL = 80
_MAX_FOOTER = 120
_MAX_PARAGRAPH = 3000
_LABELLED = re.compile(r"[^:：]{1,30}[:：]\s*\S|.*\S(?:\t| {3,}|\.{4,})\s*\S")


class Signed(NamedTuple):
    text: str
    signature: str
    #: Sentences of the text that may be a footer after all.
    afterwords: tuple[str, ...]


def split_signature(lines: Sequence[str], names: frozenset[str]) -> Signed:
    """`names` are the words of the sender's name and address, in lower case."""
    lines, small_print, impersonal = without_small_print(lines, names)
    start = sign_off(lines, names, _MAX_TAIL)
    if start is None:
        return Signed(_joined(lines), _joined(small_print), impersonal)
    text, signature = list(lines[:start]), [lines[start]]
    delimited = lines[start] == words.SIGNATURE_DELIMITER
    # The name and title stand together, right under the farewell. The card runs on as far as its contact details.
    on_card, in_news, named = True, False, not _is_farewell(lines[start]) and lines[start].strip() != "--"
    contacts = [at for at in range(start, len(lines)) if words.CONTACT.search(lines[at].strip()[:_MAX_CARD_LINE])]
    for at, line in enumerate(lines[start + 1 :], start + 1):
        if not line.strip():
            on_card, in_news = on_card and (not named or at < max(contacts, default=0)), False
            text.append("")
            signature.append("")
        elif in_news or _is_news(line, on_card=on_card, delimited=delimited):
            in_news = True
            text.append(line)
        else:
            on_card, named = True, named or not _is_farewell(line)
            signature.append(line)
    said = " ".join(" ".join(text[start:]).split())
    afterwords = tuple(sentence for sentence in impersonal if sentence in said)
    return Signed(_joined(text), _joined([*signature, "", *small_print]), afterwords)


def name_words(name: str, address: str | None) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W\d_]{2,}", f"{name} {(address or '').partition('@')[0]}".lower()))


def is_courtesy(line: str, names: frozenset[str], *, thanks: bool = False) -> bool:
    """Whether a line is blank, or only a greeting, a farewell or the sender's name."""
    line = line.strip()
    if len(line) > _MAX_CARD_LINE:
        return False
    if words.THANKS.match(line):
        return thanks and _is_farewell(line)
    return not line or bool(words.GREETING.fullmatch(line)) or _is_farewell(line) or is_name(line, names)


def _signs(lines: Sequence[str], index: int, names: frozenset[str]) -> bool:
    line = lines[index].strip()
    if not line or len(line) > _MAX_CARD_LINE:
        return False
    if line == "--" or words.FAREWELL.fullmatch(line):
        return _has_news(lines, index)
    if words.THANKS.fullmatch(line):
        following = next_written(lines, index + 1)
        return following < len(lines) and is_name(lines[following], names) and _has_news(lines, index)
    return is_name(line, names) and _has_news(lines, index) and not lines[index - 1].rstrip().endswith(":")


def _has_news(lines: Sequence[str], end: int) -> bool:
    return any(line.strip() and not words.GREETING.fullmatch(line.strip()) for line in lines[:end])


def is_name(line: str, names: frozenset[str]) -> bool:
    lead = re.split(r"[,|/(]| - ", words.TITLE.sub("", line).strip(" -*"))[0]
    if re.search(r"[\d:：?!]", lead) or words.FIGURES.search(line):
        return False
    given = re.findall(r"[^\W\d_]{2,}", lead)
    known = sum(word.lower() in names for word in given)
    if len(lead) < len(line.strip()) - 12 and known < 2:
        # `Mei, the goods are ready` speaks to a namesake.
        return False
    # Letters after a name, or the name in another script, are the only other words that may stand with it.
    others = [word for word in given if word.lower() not in names]
    extras = all(not word.isascii() or (word.isupper() and len(word) <= 5) for word in others)
    return known > 0 and (not others or (known >= 2 and extras))


def _is_farewell(line: str) -> bool:
    return bool(words.FAREWELL.fullmatch(line.strip()) or words.THANKS.fullmatch(line.strip()))


def _is_news(line: str, *, on_card: bool, delimited: bool) -> bool:
    line = line.strip()
    if len(line) > _MAX_PARAGRAPH or words.POSTSCRIPT.match(line) or words.FIGURES.search(line):
        return True
    if tells_of_the_matter(line):
        return True
    if delimited or (len(line) <= 2 * _MAX_CARD_LINE and words.CONTACT.search(line) and not _is_prose(line)):
        return False
    return not on_card or len(line) > _MAX_CARD_LINE or _is_prose(line) or bool(_LABELLED.match(line))


def _is_prose(line: str) -> bool:
    lower_case = sum(word.isalpha() and word.islower() for word in line.split())
    return lower_case >= 6 or (lower_case >= 2 and line.endswith((".", "?", "!"))) or line.endswith(("。", "？"))


def without_small_print(lines: Sequence[str], names: frozenset[str]) -> Sifted:
    devices: list[str] = []
    body: list[str] = []
    for line in lines:
        is_device = len(line) <= _MAX_CARD_LINE and words.DEVICE_LINE.fullmatch(line.strip())
        (devices if is_device and not words.FIGURES.search(line) else body).append(line)
    sifted = split_small_print(body, sign_off(body, names))
    return sifted._replace(small_print=[*devices, *sifted.small_print])


def sign_off(lines: Sequence[str], names: frozenset[str], reach: int = _MAX_TAIL + _MAX_FOOTER) -> int | None:
    return next((at for at in range(max(len(lines) - reach, 0), len(lines)) if _signs(lines, at, names)), None)


def _joined(lines: Sequence[str]) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in lines)).strip("\n")
