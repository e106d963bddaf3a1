"""Turns what a person typed into a value fit for an event, or says what is wrong with it."""

import re
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal

from pipeline.records.keys import key_of, tidy
from pipeline.review.states import Refused
from pipeline.text import storable
from pipeline.validation.sensitive import checksums

LONGEST, LONGEST_NOTE = 500, 4000
_AMOUNT_FIELD = re.compile(r"(.*_)?(total|price|amount|net|tax)|amount_due")
_DATE_FIELD = re.compile(r"eta|etd|date|.*_(date|until)")
_GROUPED = r"-?[1-9]\d{0,2}(?:%s\d{3})+(?:%s\d+)?"
#: Each way to write an amount, and its decimal mark.
_SPELLINGS = [
    (re.compile(r"-?\d+(?:\.\d+)?"), "."),
    (re.compile(r"-?\d+,\d+"), ","),
    (re.compile(_GROUPED % ("[, '’]", r"\.")), "."),
    (re.compile(_GROUPED % ("[. '’]", ",")), ","),
    (re.compile(r"-?[1-9]\d?(?:,\d\d)+,\d{3}(?:\.\d+)?"), "."),
]
_DATE_FORMATS = ("%Y-%m-%d", "%Y/%m/%d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d-%b-%Y", "%d.%m.%Y")


def kind_of(field: str) -> str:
    return "amount" if _AMOUNT_FIELD.fullmatch(field) else "date" if _DATE_FIELD.fullmatch(field) else "text"


def plain(typed: str) -> str:
    return " ".join(tidy(storable(typed)).split())


def note_of(typed: str) -> str:
    text = storable(typed).replace("\r\n", "\n").strip()
    if len(text) > LONGEST_NOTE:
        raise Refused(f"A note has at most {LONGEST_NOTE:,} characters.")
    return text


def value_of(field: str, typed: str, *, signed: bool = False) -> str:
    text, label = plain(typed), field.replace("_", " ")
    if len(text) > LONGEST:
        raise Refused(f"The {label} is longer than {LONGEST} characters.")
    if not text:
        return ""
    if kind_of(field) == "amount":
        return _amount(label, text, signed=signed)
    if kind_of(field) == "date":
        return _date(label, text).isoformat()
    if field == "currency" and not re.fullmatch("[A-Za-z]{3}", text):
        raise Refused(f"The currency is “{text}”, and must be a three-letter code such as USD.")
    if field == "iban":
        if not (re.fullmatch(r"[A-Z]{2}\d\d[A-Z0-9]{11,30}", key_of(text), re.ASCII) and checksums.iban(key_of(text))):
            raise Refused("The IBAN fails its check digits. Look for a typing error.")
        return key_of(text)
    return text.upper() if field == "currency" else text


def is_untouched(read: str, typed: str) -> bool:
    """A form shows what was read in its plain spelling. It stays as it is, even if a person could not have typed it."""
    return plain(read) == plain(typed)


def is_same(field: str, one: str | None, other: str | None) -> bool:
    if one and other and kind_of(field) == "amount":
        with suppress(ArithmeticError):
            return abs(Decimal(one)) == abs(Decimal(other))
    return (one or "") == (other or "")


def _amount(label: str, text: str, *, signed: bool) -> str:
    bare = text.strip("$€£¥ ").replace("−", "-")
    marks = [mark for spelling, mark in _SPELLINGS if bare.isascii() or "’" in bare if spelling.fullmatch(bare)]
    if not marks or len(bare) > 30:
        raise Refused(f"The {label} is “{text}”, and must be an amount such as 18420.50.")
    # A point is the decimal mark that the form itself shows, so only a comma leaves a doubt.
    if marks == [",", "."]:
        raise Refused(f"The {label} “{text}” can be read in two ways. Write it with a decimal point, as in 18420.50.")
    amount = Decimal(re.sub(rf"[^\d\-{marks[0]}]", "", bare).replace(",", "."))
    if amount.is_signed() and not signed:
        raise Refused(f"The {label} must not be negative.")
    return f"{amount:f}"


def _date(label: str, text: str) -> date:
    for written in _DATE_FORMATS:
        with suppress(ValueError):
            day = datetime.strptime(text.replace(",", ""), written).date()  # noqa: DTZ007 - a day has no zone
            if 1900 < day.year < 2200:
                return day
    raise Refused(f"The {label} is “{text}”, and must be a date such as 2026-03-04 or 4 March 2026.")
