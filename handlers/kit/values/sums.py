"""Picks the sum of money that a label names."""

import re
from decimal import Decimal

from handlers.kit.amounts import Money, find_amounts
from handlers.kit.mention import Mention
from handlers.kit.phrases import Phrases
from handlers.kit.tables import untabled
from handlers.kit.values.labels import (
    MOST_VALUES,
    is_afterthought,
    is_preceded_by,
    is_superseded,
    label_of,
    labelled,
    only,
)
from handlers.kit.values.texts import texts_of
from handlers.kit.view import Mail
from handlers.kit.vocabulary import values as words

TOTAL, PART, NET = Phrases(words.TOTAL), Phrases(words.PART), Phrases(words.NET)
AMOUNT = Phrases(words.AMOUNT)
_SOME, _RELATIVE = Phrases(words.SOME), Phrases(words.RELATIVE)
_PER_MANY = re.compile(words.PER_MANY, re.IGNORECASE)
_BARE_SUM = re.compile(r"(?<![\w.,/-])(?:\d{1,3}(?:[.,]\d{3})+|\d{3,})[.,]\d\d(?![\w.,/-]\w| ?(?:kg|%|cbm))")
_PER_UNIT, _UNIT_PRICE = Phrases(words.PER_UNIT), Phrases(words.UNIT_PRICE)


def pick_amount(text: str, label: Phrases, *others: Phrases, alone: bool = False) -> Money | None:
    """The sum that `label` names. With `alone`, a text's only sum needs no label. A unit price is never picked."""
    every = find_amounts(text)[:MOST_VALUES]
    sums = [mention for mention in every if not (is_unit_price(text, mention) or _is_whole(text, mention))]
    standing = [mention for mention in sums if not is_superseded(text, mention)]
    several = len({mention.value for mention in standing}) > 1
    # Among several sums, a label in another clause is as likely to be another's.
    found = only(text, labelled(text, sums, label, others, near=several))
    if found is None and alone and not several and len(sums) == len(every) and not bare_sums(text):
        found = None if any(labelled(text, sums, other, (label,)) for other in others) else only(text, sums)
    if found is None or not found.sure or (label is AMOUNT and several) or _is_in_doubt(text, found):
        return None
    rest = (one.value for one in standing if label_of(text, one, (label, *others), near=True) not in others)
    exceeded = any(one.currency == found.value.currency and one.amount > found.value.amount for one in rest)
    return None if label is TOTAL and exceeded else found.value


def amount_in(mail: Mail, label: Phrases, *others: Phrases) -> Money | None:
    """As `pick_amount`, from the first of the mail's texts that has any sum."""
    text = next((text for text in texts_of(mail) if find_amounts(text)), "")
    return pick_amount(text, label, *others, alone=True)


def sole_amount(text: str, aside: Phrases) -> Money | None:
    """The one sum that is left once those that directly follow `aside` are set aside."""
    ends = [match.end for match in aside.find(text)]
    left = [
        one
        for one in find_amounts(text)
        if not any(re.fullmatch(r"[^\d,.]{0,20}", text[end : one.start]) for end in ends if end <= one.start)
    ]
    return left[0].value if len(left) == 1 and left[0].sure and not bare_sums(text) else None


def sum_of_parts(text: str) -> Money | None:
    """The sum that a text's other sums add up to, whatever it is called."""
    sums = {found.value for found in find_amounts(text) if found.sure and found.value.amount}
    if len(sums) < 3 or len({money.currency for money in sums}) > 1:
        return None
    largest = max(sums, key=lambda money: money.amount)
    return largest if sum(money.amount for money in sums) == 2 * largest.amount else None


def remainder(text: str) -> Money | None:
    """Of a gross sum, a small fee and their difference, the difference."""
    sums = sorted({one.value for one in find_amounts(text) if one.value.amount}, key=lambda money: money.amount)
    is_fee = len(sums) == 3 and sum_of_parts(text) and sums[0].amount * 10 < sums[2].amount and PART.first(text)
    return sums[1] if is_fee else None


def pick_unit_price(text: str) -> Money | None:
    text = untabled(text)
    found = only(text, [mention for mention in find_amounts(text)[:MOST_VALUES] if is_unit_price(text, mention)])
    if found is None or _PER_MANY.match(text, found.end) or _is_in_doubt(text, found):
        return None
    # A unit price often has three decimals, so "EUR 1.250" need not be over a thousand.
    is_ambiguous = found.value.amount >= 1000 and re.search(
        r"(?<![\d.,])\d\.\d{3}(?![\d.,])", text[found.start : found.end]
    )
    return None if is_ambiguous else found.value


def currency_of(text: str, amount: Decimal) -> str | None:
    currencies = {found.value.currency for found in find_amounts(text) if found.value.amount == amount}
    return currencies.pop() if len(currencies) == 1 else None


def unlabelled_amounts(text: str) -> set[Decimal]:
    found = [one for one in find_amounts(text)[:MOST_VALUES] if one.sure and not is_superseded(text, one)]
    found = [one for one in found if not is_preceded_by(text, one, _RELATIVE)]
    return {one.value.amount for one in found if not (label_of(text, one, (TOTAL, PART)) or is_unit_price(text, one))}


def _is_in_doubt(text: str, picked: Mention[Money]) -> bool:
    return is_preceded_by(text, picked, _RELATIVE) or _is_rethought(text, picked)


def _is_rethought(text: str, picked: Mention[Money]) -> bool:
    """Whether a later sum with no label of its own may replace this one."""
    later = (one for one in find_amounts(text)[:MOST_VALUES] if one.start > picked.start and one.value != picked.value)
    return any(is_afterthought(text, one) and one.value.amount in unlabelled_amounts(text) for one in later)


def is_unit_price(text: str, mention: Mention[Money]) -> bool:
    after = _PER_UNIT.first(text[mention.end : mention.end + 24].partition("\n")[0])
    if after and after.places[0] == 0:
        return True
    return bool(labelled(text, [mention], _UNIT_PRICE, (TOTAL, PART)))


def _is_whole(text: str, mention: Mention[Money]) -> bool:
    return bool(re.search(r"\b(?:of|from) (?:the|your) $", text[: mention.start][-12:], re.I) and _SOME.first(text))


def bare_sums(text: str) -> list[str]:
    """The numbers that look like sums, though they have no currency beside them."""
    spans = [range(found.start, found.end) for found in find_amounts(text)[:MOST_VALUES]]
    return [bare[0] for bare in _BARE_SUM.finditer(text) if all(bare.start() not in span for span in spans)]


def is_total(text: str, mention: Mention[Money]) -> bool:
    return label_of(text, mention, (TOTAL, PART), near=True) is TOTAL and not is_unit_price(text, mention)
