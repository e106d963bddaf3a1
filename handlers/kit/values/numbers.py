"""Picks the reference that a label names."""

import re

from handlers.kit.phrases import Phrases
from handlers.kit.values.texts import texts_of
from handlers.kit.view import Mail
from handlers.kit.vocabulary import values as words

_REFERENCE = r"[A-Z\d][A-Z\d/_.-]{2,38}[A-Z\d]"
_REPLACED = re.compile(words.REPLACED, re.IGNORECASE)
_AFTER_LABEL = re.compile(
    rf"[ \t:#.°º：(]{{0,24}}\n?(?:(?:{words.NUMBER})(?![a-z])[ \t:#.°º：]{{0,24}}\n?){{0,3}}({_REFERENCE})",
    re.IGNORECASE,
)


def number_in(mail: Mail, label: Phrases) -> str | None:
    """The reference that directly follows `label`, in the first of the mail's texts that has one. Never our own."""
    numbers = numbers_after(mail, label)
    return numbers.pop() if len(numbers) == 1 else None


def numbers_after(mail: Mail, label: Phrases) -> set[str]:
    ours = _our_references(mail)
    found = ({each for each in _numbers(text, label) if _key(each) not in ours} for text in texts_of(mail))
    return next(filter(None, found), set())


def references(mail: Mail) -> set[str]:
    """The words of the text that look like somebody else's reference."""
    ours = _our_references(mail)
    found = re.findall(rf"(?<![\w/.-])(?=[A-Z\d/_.-]*[A-Z])(?=[A-Z/_.-]*\d)({_REFERENCE})(?![\w/-])", mail.text)
    return {each for each in found if len(each) > 5 and _key(each) not in ours}


def _numbers(text: str, label: Phrases) -> set[str]:
    following = (
        _AFTER_LABEL.match(text, match.end)
        for match in label.find(text)
        if not _REPLACED.search(text[: match.start][-40:])
    )
    numbers = {found[1] for found in following if found and sum(map(str.isdigit, found[1])) > 2}
    return {each for each in numbers if not re.fullmatch(r"\d{1,4}([-/.])\w{1,3}\1\d{2,4}", each)}


def _our_references(mail: Mail) -> set[str]:
    record, found = mail.anchor, set()
    while record:
        found.add(_key(record.reference))
        record = record.parent
    return found


def _key(reference: str) -> str:
    return "".join(filter(str.isalnum, reference)).casefold()
