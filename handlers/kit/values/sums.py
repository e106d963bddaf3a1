"""Picks the sum of money that a label names."""

import re
from dataclasses import replace
from decimal import Decimal

from handlers.kit.amounts import NUMBER, Money, find_amounts, read_number
from handlers.kit.mention import Mention
from handlers.kit.phrases import Phrases
from handlers.kit.sentences import LIMIT
from handlers.kit.tables import untabled
from handlers.kit.values.labels import (
    MOST_VALUES,
    in_sentence_with,
    is_afterthought,
    is_preceded_by,
    is_superseded,
    label_of,
    labelled,
    only,
)
from handlers.kit.values.news import BYGONE, is_before_news, is_in_news, news_text, present_text
from handlers.kit.values.texts import texts_of
from handlers.kit.view import Mail
from handlers.kit.vocabulary import values as words

TOTAL, PART, NET = Phrases(words.TOTAL), Phrases(words.PART), Phrases(words.NET)
AMOUNT = Phrases(words.AMOUNT)
_SOME, _RELATIVE = Phrases(words.SOME), Phrases(words.RELATIVE)
_PER_MANY = re.compile(words.PER_MANY, re.IGNORECASE)
_BARE_SUM = re.compile(
    r"(?<![\w.,/-])(?:\d{1,3}(?:[.,]\d{3})+|\d{3,})[.,]\d\d(?![\w.,/-]\w| ?(?:kg|%|cbm))"
    # These name several currencies.
    r"|\bRs\.? ?\d[\d,]*|(?<![\w.,])\d[\d,.]* (?:francs|kronor|kroner|kr|pesos|rupees|dirhams)\b"
)
_TERMS, _ENGLISH = re.compile(words.PRICE_TERMS, re.IGNORECASE), Phrases(words.ENGLISH)
_A_THING = re.compile(r" an? (?!\w+ (?:ago|later|earlier|back)\b|few\b|little\b)[a-z]+")
_PER_UNIT, _UNIT_PRICE = Phrases(words.PER_UNIT), Phrases(words.UNIT_PRICE)


def pick_amount(text: str, label: Phrases, *others: Phrases, alone: bool = False) -> Money | None:
    """The sum that `label` names. With `alone`, a text's only sum needs no label. A unit price is never picked."""
    every = find_amounts(text)[:MOST_VALUES] if label is AMOUNT else _as_totals(text)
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
    text = next((text for text in (text_of_sums(mail), *texts_of(mail)) if find_amounts(text)), "")
    return unless_recalled(mail, pick_amount(text, label, *others, alone=True))


def unless_recalled(mail: Mail, money: Money | None) -> Money | None:
    """None for a sum that stands only before a news that has other sums, unless these add up to it."""
    found = _as_totals(untabled(mail.text))
    told = {one.value for one in found if is_in_news(mail, one)}
    written = [one for one in found if one.value == money]
    is_recalled = told and written and all(is_before_news(mail, one) for one in written)
    return None if is_recalled and money and money.amount != sum(each.amount for each in told) else money


def text_of_sums(mail: Mail) -> str:
    """The text, without the sums that it recalls if its news has one of its own."""
    return present_text(mail) if find_amounts(news_text(mail)) else untabled(mail.text)


def sum_in_news(mail: Mail, *others: Phrases) -> Money | None:
    """The one sum in the news, for an action whose sum is never made up of the mail's other sums.

    A later sum may replace it, unless one of `others` names that.
    """
    text, news = text_of_sums(mail), news_text(mail)
    told = [one for one in _as_totals(text) if is_in_news(mail, one)]
    rest = [one for one in _as_totals(text) if one not in told]
    picked = pick_amount(news, TOTAL, *others, alone=True)
    found = next((one for one in told if one.value == picked), None)
    if found is None or _is_rethought(text, found) or (rest and BYGONE.first(news)):
        return None
    later = (one for one in rest if not is_before_news(mail, one) and one.value != picked)
    return picked if all(label_of(text, one, (*others, TOTAL, NET)) in others for one in later) else None


def price_and_total(text: str, price: Money | None) -> tuple[Money, Money] | None:
    """The two sums of which one is the other times a quantity that the text gives."""
    found = [one for one in find_amounts(text)[:MOST_VALUES] if not is_superseded(text, one)]
    taken = {place for one in find_amounts(text) for place in range(one.start, one.end)}
    numbers = {read_number(one[0])[0] for one in re.finditer(NUMBER, text[:LIMIT]) if one.start() not in taken}
    pairs = {
        (one.value, other.value)
        for one in found
        for other in found
        if 0 < one.value.amount < other.value.amount
        and one.value.currency == other.value.currency
        and (one.value == price or (price is None and len(found) == 2))
        and label_of(text, other, (TOTAL, PART), near=True) is not PART
        and other.value.amount / one.value.amount in numbers
    }
    return pairs.pop() if len(pairs) == 1 else None


def _as_totals(text: str) -> list[Mention[Money]]:
    """Only a unit price has three decimals, so a total of "USD 68.000" is in thousands."""
    return [
        one
        if one.sure
        else replace(one, value=replace(one.value, amount=Decimal(int(one.value.amount * 1000))), sure=True)
        for one in find_amounts(text)[:MOST_VALUES]
    ]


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
    every = [found.value for found in _as_totals(text) if found.value.amount]
    if len(every) < 3 or len({money.currency for money in every}) > 1:
        return None
    largest = max(every, key=lambda money: money.amount)
    parts = [money.amount for money in every if money != largest]
    return largest if len(parts) > 1 and largest.amount in (sum(parts), sum(set(parts))) else None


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
    following = text[mention.end : mention.end + 48].partition("\n")[0]
    following = following[terms.end() :] if (terms := _TERMS.match(following)) else following
    after = _PER_UNIT.first(following[:24])
    if (after and after.places[0] == 0) or re.match(r" ?/ ?[^\W\d]", following):
        return True
    if _A_THING.match(following) and in_sentence_with(text, mention, _ENGLISH):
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
