"""Picks the reference that a label names."""

import re
from collections.abc import Sequence

from handlers.kit.amounts import find_amounts
from handlers.kit.dates import find_dates
from handlers.kit.phrases import Phrases
from handlers.kit.sentences import words_of
from handlers.kit.values.news import news_text
from handlers.kit.values.texts import texts_of
from handlers.kit.view import Mail
from handlers.kit.vocabulary import values as words

_REFERENCE = r"[A-Z\d][A-Z\d/_.-]{2,38}[A-Z\d]"
# Carriers print a long number in groups. A last group that is short may be a count: "4471 0922 3 cartons".
_SPACED = (
    r"(?-i:(?:[A-Z]{0,4}\d{2,6}|\d[A-Z]|\d{3}-\d{4})(?: \d{4}){1,5}"
    r"(?: (?:\d{1,3}|[A-Z]{2})(?=[.,;)。，]|\s*\n|$))?)(?![A-Za-z\d/-]|[.,]\d)"
)
_REPLACED = re.compile(words.REPLACED, re.IGNORECASE)
_AFTER_LABEL = re.compile(
    rf"[ \t:#.°º：(]{{0,24}}\n?(?:(?:{words.NUMBER})(?![a-z])[ \t:#.°º：]{{0,24}}\n?){{0,3}}({_SPACED}|{_REFERENCE})",
    re.IGNORECASE,
)
_NEXT_IN_LIST = re.compile(rf"(?:, ?| (?:and|und|et|y|e|en|&|\+) )({_REFERENCE})(?![\w,.]\d)")
_ANY = re.compile(rf"(?<![A-Za-z\d/.,+-])(?:{_SPACED}|{_REFERENCE})(?![A-Za-z\d/-]|[.,]\d)")
#: A container, and a measure.
_NO_REFERENCE = re.compile(r"[A-Z]{3}U ?\d{7}|\d+\.\d+")
_OTHER, _OWN = Phrases(words.OTHER_REFERENCES), Phrases(words.OWN_REFERENCE)
_UNDER = frozenset(words.FILED_UNDER.split())
_CALLED = _UNDER.union(words.CALLED.split())
_FOR_A_SUM = re.compile(r",? \(?(?:(?:for|of|at|über|de|di|por|van|na) )?")
#: A reference with so many digits is no quantity, article or voyage.
_LONG = 6


def number_in(mail: Mail, label: Phrases) -> str | None:
    """The reference that directly follows `label`, in the first of the mail's texts that has one. Never our own."""
    numbers = numbers_after(mail, label)
    told = {each for each in numbers if each in news_text(mail)}
    return next((min(found) for found in (numbers, told) if len(found) == 1), None)


def number_in_news(mail: Mail, label: Phrases) -> str | None:
    """As `number_in`, or else the news's one reference that is only called a number, stands alone or has a sum."""
    named = number_in(mail, label)
    told = _in_news(mail)
    own = {number for number, is_own in told if is_own}
    if numbers_after(mail, label) and (not own or any(each in news_text(mail) for each in numbers_after(mail, label))):
        return named
    return own.pop() if len(own) == 1 else None


def unexplained_in_news(mail: Mail) -> list[str]:
    """The news's long references that nothing calls an order, a container or the like."""
    return [number for number, is_own in _in_news(mail) if is_own or _digits(number) >= _LONG + number.isdigit()]


def _in_news(mail: Mail) -> list[tuple[str, bool]]:
    """Each reference that may be the news's own, and whether it is written as that."""
    text, ours = news_text(mail), _our_references(mail)
    taken = {place for one in find_amounts(text) for place in range(one.start, one.end)}
    taken |= {place for one in find_dates(text, mail.sent_on) for place in range(one.start, one.end)}
    found = []
    for match in _ANY.finditer(text):
        number, before = match[0], text[: match.start()].rpartition("\n")[2][-60:]
        is_ours = _key(number) in ours or any(_shape(number) == _shape(each) for each in ours if not each.isdigit())
        if _digits(number) < 3 or is_ours or match.start() in taken or _NO_REFERENCE.fullmatch(number):
            continue
        lead = list(words_of(before))
        while lead and lead[-1] in (*_CALLED, ":", "is"):
            lead.pop()
        label = words_of(before)[len(lead) :]
        is_another = _OTHER.first(number.partition("-")[0], *(lead[-1:] if _UNDER.isdisjoint(label) else ()))
        if not (is_another or _REPLACED.search(before)):
            found.append((number, _is_own(match, "".join(lead[-1:]), label)))
    return found


def _is_own(match: re.Match[str], lead: str, label: Sequence[str]) -> bool:
    """`lead` is the word before the reference and its label. One that opens a line, as in a row, is ours as a rule."""
    text, number = match.string, match[0]
    is_apart = lead in (",", "(", "-", "as")
    if not _UNDER.isdisjoint(label) or (not _CALLED.isdisjoint(label) and (is_apart or _OWN.first(lead))):
        return True
    is_long = _digits(number) >= (_LONG + 3 if number.isdigit() else _LONG)
    if is_long and (is_apart or not lead) and re.match(r"[.,)](?!\S)|\n|$", text[match.end() :]):
        return True
    gap = _FOR_A_SUM.match(text, match.end())
    is_year_or_count = re.fullmatch(r"20\d\d|\d{3}", number)
    return bool(gap and gap[0].strip() and not is_year_or_count) and any(
        gap and one.start == gap.end() for one in find_amounts(text)
    )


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
    numbers = set()
    for match in label.find(text):
        found = None if _REPLACED.search(text[: match.start][-40:]) else _AFTER_LABEL.match(text, match.end)
        first = found[1] if found else ""
        # "Invoices 4411 and 4412" names two.
        while found and _shape(found[1]) == _shape(first) and _digits(found[1]) > 2:
            numbers.add(found[1])
            found = _NEXT_IN_LIST.match(text, found.end())
    return {each for each in numbers if not re.fullmatch(r"\d{1,4}([-/.])\w{1,3}\1\d{2,4}", each)}


def _digits(reference: str) -> int:
    return sum(map(str.isdigit, reference))


def _shape(reference: str) -> str:
    return re.sub(r"\d", "0", _key(reference))


def _our_references(mail: Mail) -> set[str]:
    record, found = mail.anchor, set()
    while record:
        found.add(_key(record.reference))
        record = record.parent
    return found


def _key(reference: str) -> str:
    return "".join(filter(str.isalnum, reference)).casefold()
