"""Picks the sum of money that a label names."""

import re
from decimal import Decimal

from handlers.kit.amounts import Money, find_amounts
from handlers.kit.mention import Mention
from handlers.kit.phrases import Phrases
from handlers.kit.tables import untabled
from handlers.kit.values.labels import MOST_VALUES, is_superseded, label_of, labelled, only
from handlers.kit.values.texts import texts_of
from handlers.kit.view import Mail
from handlers.kit.vocabulary import values as words

TOTAL, PART, NET = Phrases(words.TOTAL), Phrases(words.PART), Phrases(words.NET)
AMOUNT = Phrases(words.AMOUNT)
_PER_UNIT, _UNIT_PRICE = Phrases(words.PER_UNIT), Phrases(words.UNIT_PRICE)


def pick_amount(text: str, label: Phrases, *others: Phrases, alone: bool = False) -> Money | None:
    """The sum that `label` names. With `alone`, a text's only sum needs no label. A unit price is never picked."""
    sums = [mention for mention in find_amounts(text)[:MOST_VALUES] if not _is_unit_price(text, mention)]
    standing = {each.value for each in sums if not is_superseded(text, each)}
    # Among several sums, a label in another clause is as likely to be another's.
    found = only(text, labelled(text, sums, label, others, near=len(standing) > 1))
    if found is None and alone and len(standing) == 1:
        found = None if any(labelled(text, sums, other, (label,)) for other in others) else only(text, sums)
    if found and label is AMOUNT and len(standing) > 1:
        return None
    return found.value if found and found.sure else None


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
    return left[0].value if len(left) == 1 and left[0].sure else None


def sum_of_parts(text: str) -> Money | None:
    """The sum that a text's other sums add up to, whatever it is called."""
    sums = {found.value for found in find_amounts(text) if found.sure}
    if len(sums) < 3 or len({money.currency for money in sums}) > 1:
        return None
    largest = max(sums, key=lambda money: money.amount)
    return largest if sum(money.amount for money in sums) == 2 * largest.amount else None


def remainder(text: str) -> Money | None:
    """Of a gross sum, a small fee and their difference, the difference."""
    sums = sorted({found.value for found in find_amounts(text)}, key=lambda money: money.amount)
    is_fee = len(sums) == 3 and sum_of_parts(text) and sums[0].amount * 10 < sums[2].amount and PART.first(text)
    return sums[1] if is_fee else None


def pick_unit_price(text: str) -> Money | None:
    text = untabled(text)
    found = only(text, [mention for mention in find_amounts(text)[:MOST_VALUES] if _is_unit_price(text, mention)])
    return found.value if found else None


def currency_of(text: str, amount: Decimal) -> str | None:
    currencies = {found.value.currency for found in find_amounts(text) if found.value.amount == amount}
    return currencies.pop() if len(currencies) == 1 else None


def unlabelled_amounts(text: str) -> set[Decimal]:
    found = [one for one in find_amounts(text)[:MOST_VALUES] if one.sure and not is_superseded(text, one)]
    return {one.value.amount for one in found if not (label_of(text, one, (TOTAL, PART)) or _is_unit_price(text, one))}


def _is_unit_price(text: str, mention: Mention[Money]) -> bool:
    after = _PER_UNIT.first(text[mention.end : mention.end + 24].partition("\n")[0])
    if after and after.places[0] == 0:
        return True
    return bool(labelled(text, [mention], _UNIT_PRICE, (TOTAL, PART)))
