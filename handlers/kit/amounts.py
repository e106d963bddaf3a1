"""Reads the sums of money in a text. A number with no currency beside it is not one.

price-parser takes `500 pcs at USD 3.20` for 500 dollars.
"""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache

from handlers.kit.mention import Mention
from handlers.kit.notation import currency_meant, number_shape, numbers_meant
from handlers.kit.sentences import LIMIT
from handlers.kit.vocabulary import money

_NAMES = {name.casefold(): code for code, names in money.NAMES.items() for name in names.split("|")}
_NAMES |= {code.casefold(): code for code in money.CODES.split()}
NUMBER = rf"(?<![\d.,]){number_shape(digits=12, decimals=4, careless=True)}(?![.,]?\d)"
#: In "USD 250 500 pcs" the last group is more likely a quantity.
_ENDS_IN_A_COUNT = re.compile(rf"\d{{1,3}}(?: \d{{3}}){{1,4}} ?(?:{money.COUNTED})\b", re.IGNORECASE)


@dataclass(frozen=True)
class Money:
    amount: Decimal
    #: An ISO 4217 code, or None for a sign that the text does not explain.
    currency: str | None


@cache
def _patterns() -> tuple[re.Pattern[str], ...]:
    names = [name for spellings in money.NAMES.values() for name in spellings.split("|")]
    longest_first = "|".join(map(re.escape, sorted([*names, *money.SHARED_SIGNS], key=len, reverse=True)))
    # In lower case, most codes are also words: try, mad, pen.
    currency = rf"(?P<currency>{money.CODES.replace(' ', '|')}|(?i:usd|eur|gbp|{longest_first}))"
    number = rf"(?P<number>{NUMBER})(?: ?(?P<times>(?i:{'|'.join(money.MULTIPLIERS)}))(?![A-Za-z\d]))?"
    return (
        re.compile(rf"(?<![A-Za-z]){currency}(?:\)?:?[ \t\u00a0]{{0,12}}|\n)[$€£]?-?{number}(?! ?%)"),
        re.compile(rf"(?<![A-Za-z/])(?<![A-Za-z\d]-){number}(?:[.,]-)?\s?{currency}(?![A-Za-z])"),
    )


@lru_cache(maxsize=32)
def find_amounts(text: str) -> tuple[Mention[Money], ...]:
    text = text[:LIMIT]
    before, after = (list(pattern.finditer(text)) for pattern in _patterns())
    # In "500 USD 3.20" the currency belongs to the number that follows it.
    taken = {place for match in before for place in (match.start("currency"), match.start("number"))}
    trailing = {match.start("number"): match["currency"] for match in after}
    matches = before + [match for match in after if taken.isdisjoint((match.start("currency"), match.start("number")))]
    found = []
    for match in sorted(matches, key=lambda match: match.start()):
        sign = match["currency"]
        currency = _currency(trailing.get(match.start("number"), sign) if sign in money.SHARED_SIGNS else sign, text)
        amount, sure = read_number(match["number"], currency)
        sure = sure and not _ENDS_IN_A_COUNT.match(text, match.start("number"))
        if match["times"]:
            amount = (amount * money.MULTIPLIERS[match["times"].lower()]).quantize(Decimal(1))
        found.append(Mention(Money(amount, currency), *match.span(), sure=sure))
    return tuple(found)


def read_number(written: str, currency: str | None = None) -> tuple[Decimal, bool]:
    """The number, and whether it is sure: "USD 1.250" may be a little over one dollar or over a thousand."""
    meant = numbers_meant(written)
    return (meant[1], False) if meant[1:] and "." in written and currency in ("USD", "GBP", "CNY") else (meant[0], True)


def _currency(written: str, text: str) -> str | None:
    if written not in money.SHARED_SIGNS:
        return _NAMES[written.casefold()]
    return _meaning_of(written, text)


@lru_cache(maxsize=8)
def _meaning_of(sign: str, text: str) -> str | None:
    spelt = {code for code, words in money.SPELT.items() if re.search(words, text, re.IGNORECASE)}
    return currency_meant(*money.SHARED_SIGNS[sign], {*re.findall(r"\b[A-Z]{3}\b", text), *spelt})
