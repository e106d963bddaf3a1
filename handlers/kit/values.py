"""Picks, from the dates and sums in a text, the one that a label names. Where two could be meant, it picks none."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from handlers.kit.amounts import Money, find_amounts
from handlers.kit.dates import find_dates
from handlers.kit.labels import MOST_VALUES, is_superseded, label_of, labelled, only
from handlers.kit.mention import Mention
from handlers.kit.phrases import Match, Phrases
from handlers.kit.sentences import Sentence, sentences
from handlers.kit.view import Mail
from handlers.kit.vocabulary import values as words

READY, SHIP, ETD, ETA = Phrases(words.READY), Phrases(words.SHIP), Phrases(words.ETD), Phrases(words.ETA)
DELIVERY, DUE, VALID = Phrases(words.DELIVERY), Phrases(words.DUE), Phrases(words.VALID)
TOTAL, PART, NET = Phrases(words.TOTAL), Phrases(words.PART), Phrases(words.NET)
ATTACHED = Phrases(words.ATTACHED)
_OTHER_DATES, _PER_UNIT, _UNIT_PRICE = Phrases(words.OTHER_DATES), Phrases(words.PER_UNIT), Phrases(words.UNIT_PRICE)
_REFERENCE = r"[A-Z\d][A-Z\d/_.-]{2,38}[A-Z\d]"
_AFTER_LABEL = re.compile(
    rf"[ \t:#.°º：(]{{0,24}}\n?(?:(?:{words.NUMBER})(?![a-z])[ \t:#.°º：]{{0,24}}\n?){{0,3}}({_REFERENCE})",
    re.IGNORECASE,
)


def pick_date(text: str, today: date, label: Phrases, *others: Phrases) -> Mention[date] | None:
    """The date that `label` names, unless one of `others` stands nearer to it or it has been superseded."""
    return only(text, labelled(text, find_dates(text, today), label, (*others, _OTHER_DATES)))


def date_in(mail: Mail, label: Phrases, *others: Phrases) -> date | None:
    """As `pick_date`, from the first of the mail's texts that speaks of one, and only if it can be read one way."""
    for text in texts_of(mail):
        if found := labelled(text, find_dates(text, mail.sent_on), label, (*others, _OTHER_DATES)):
            picked = only(text, found)
            return picked.value if picked and picked.sure else None
    return None


def texts_of(mail: Mail) -> Iterator[str]:
    """What the sender wrote this time: the text, a subject of their own, then the documents."""
    yield mail.text
    if not mail.is_reply:
        yield mail.subject
    yield from (document.text for document in mail.documents)


def pick_amount(text: str, label: Phrases, *others: Phrases, alone: bool = False) -> Money | None:
    """The sum that `label` names. With `alone`, a text's only sum needs no label. A unit price is never picked."""
    sums = [mention for mention in find_amounts(text)[:MOST_VALUES] if not _is_unit_price(text, mention)]
    found = only(text, labelled(text, sums, label, others))
    if found is None and alone and len({each.value for each in sums if not is_superseded(text, each)}) == 1:
        found = None if any(labelled(text, sums, other, (label,)) for other in others) else only(text, sums)
    return found.value if found and found.sure else None


def amount_in(mail: Mail, label: Phrases, *others: Phrases) -> Money | None:
    """As `pick_amount`, from the first of the mail's texts that has any sum."""
    text = next((text for text in texts_of(mail) if find_amounts(text)), "")
    return pick_amount(text, label, *others, alone=True)


def sum_of_parts(text: str) -> Money | None:
    """The sum that a text's other sums add up to, whatever it is called."""
    sums = {found.value for found in find_amounts(text) if found.sure}
    if len(sums) < 3 or len({money.currency for money in sums}) > 1:
        return None
    largest = max(sums, key=lambda money: money.amount)
    return largest if sum(money.amount for money in sums) == 2 * largest.amount else None


def remainder(text: str) -> Money | None:
    """Of a gross sum, a fee and their difference, the difference."""
    fees = {found.value for found in labelled(text, find_amounts(text), PART, (TOTAL, NET))}
    rest = {found.value for found in find_amounts(text)} - fees - {gross := sum_of_parts(text)}
    return (
        rest.pop() if gross and fees and len(rest) == 1 and min(fee.amount for fee in fees) * 5 < gross.amount else None
    )


def lines_headed(text: str, heading: Phrases) -> list[str]:
    """Each sentence that opens with `heading`, joined to the next if it is no more than the heading."""
    found = sentences(text)
    return [
        f"{line.text.strip()} {following.text.strip()}" if _is_bare(line, match) else line.text
        for line, following in zip(found, (*found[1:], *found[-1:]), strict=True)
        for match in heading.within(line)[-1:]
    ]


def _is_bare(line: Sentence, match: Match) -> bool:
    return line.words[-1] == ":" or match.places[-1] == len(line.words) - 1


def pick_unit_price(text: str) -> Money | None:
    found = only(text, [mention for mention in find_amounts(text)[:MOST_VALUES] if _is_unit_price(text, mention)])
    return found.value if found else None


def pick_number(text: str, label: Phrases) -> str | None:
    """The reference that directly follows `label`, such as a booking number."""
    return _the_one(_numbers(text, label))


def number_in(mail: Mail, label: Phrases) -> str | None:
    """As `pick_number`, from the first of the mail's texts that has one. Our own references are never it."""
    ours = _our_references(mail)
    found = ({each for each in _numbers(text, label) if _key(each) not in ours} for text in texts_of(mail))
    return _the_one(next(filter(None, found), set()))


def currency_of(text: str, amount: Decimal) -> str | None:
    return (
        _the_one({found.value.currency or "" for found in find_amounts(text) if found.value.amount == amount}) or None
    )


def unlabelled_dates(text: str, today: date) -> set[date]:
    labels = (READY, SHIP, ETD, ETA, DELIVERY, DUE, VALID, _OTHER_DATES)
    found = find_dates(text, today)[:MOST_VALUES]
    return {one.value for one in found if one.sure and not (label_of(text, one, labels) or is_superseded(text, one))}


def unlabelled_amounts(text: str) -> set[Decimal]:
    found = [one for one in find_amounts(text)[:MOST_VALUES] if one.sure and not is_superseded(text, one)]
    return {one.value.amount for one in found if not (label_of(text, one, (TOTAL, PART)) or _is_unit_price(text, one))}


def references(mail: Mail) -> set[str]:
    """The words of the text that look like somebody else's reference."""
    ours = _our_references(mail)
    found = re.findall(rf"(?<![\w/.-])(?=[A-Z\d/_.-]*[A-Z])(?=[A-Z/_.-]*\d)({_REFERENCE})(?![\w/-])", mail.text)
    return {each for each in found if len(each) > 5 and _key(each) not in ours}


def _numbers(text: str, label: Phrases) -> set[str]:
    following = (_AFTER_LABEL.match(text, match.end) for match in label.find(text))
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


def _the_one(found: set[str]) -> str | None:
    return next(iter(found)) if len(found) == 1 else None


def _is_unit_price(text: str, mention: Mention[Money]) -> bool:
    after = _PER_UNIT.first(text[mention.end : mention.end + 24].partition("\n")[0])
    if after and after.places[0] == 0:
        return True
    return bool(labelled(text, [mention], _UNIT_PRICE, (TOTAL, PART)))
