"""Turns what a person typed into a value fit for an event, or says what is wrong with it."""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal

from handlers.kit.documents import KIND_NAMES, KNOWN_FIELDS, FieldKind
from handlers.kit.notation import day_of, is_number, leading_date, numbers_meant
from handlers.kit.vocabulary import money
from pipeline.core.references import key_of, tidy
from pipeline.core.text import storable
from pipeline.documents.sensitive import checksums
from pipeline.review.states import Refused

LONGEST, LONGEST_NOTE = 500, 4000
_AMOUNT_FIELD = re.compile(r"(.*_)?(total|price|amount|net|tax)|amount_due|prepaid")
_DATE_FIELD = re.compile(r"eta|etd|date|.*_(date|until)")
#: Their amounts have three decimals after a point, and are seldom large enough for that to be a thousands mark.
_IN_THOUSANDTHS = ("BHD", "JOD", "KWD", "OMR")
#: The currencies that each sign can stand for.
_SIGNS = {"€": "EUR", "£": "GBP EGP", "₹": "INR", "¥": "CNY JPY", "$": " ".join(map(str, money.SHARED_SIGNS["$"]))}


def kind_of(field: str) -> FieldKind:
    """For a field that no type of document declares."""
    if field in KNOWN_FIELDS:
        return KNOWN_FIELDS[field][0]
    return "amount" if _AMOUNT_FIELD.fullmatch(field) else "date" if _DATE_FIELD.fullmatch(field) else "text"


def plain(typed: str) -> str:
    return " ".join(tidy(storable(typed)).split())


def note_of(typed: str) -> str:
    text = storable(typed).replace("\r\n", "\n").strip()
    if len(text) > LONGEST_NOTE:
        raise Refused(f"A note has at most {LONGEST_NOTE:,} characters.")
    return text


def value_of(field: str, typed: str, *, kind: FieldKind | None = None, currency: str = "", signed: bool = False) -> str:
    """`kind` is the declared one, and `currency` the one beside it on the form."""
    text, label, kind = plain(typed), field.replace("_", " "), kind or kind_of(field)
    if len(text) > LONGEST:
        raise Refused(f"The {label} is longer than {LONGEST} characters.")
    if not text:
        return ""
    if kind in ("integer", "number"):
        return _number(label, text, kind)
    if kind == "amount":
        return _amount(label, text, plain(currency).upper(), signed=signed)
    if kind == "date":
        return _date(label, text).isoformat()
    if kind == "currency" and not re.fullmatch("[A-Za-z]{3}", text):
        raise Refused(f"The {label} is “{text}”, and must be a three-letter code such as USD.")
    if kind == "iban":
        if not (re.fullmatch(r"[A-Z]{2}\d\d[A-Z0-9]{11,30}", key_of(text), re.ASCII) and checksums.iban(key_of(text))):
            raise Refused("The IBAN fails its check digits. Look for a typing error.")
        return key_of(text)
    return text.upper() if kind == "currency" else text


def is_untouched(read: str, typed: str) -> bool:
    """A form shows what was read in its plain spelling. It stays as it is, even if a person could not have typed it."""
    return plain(read) == plain(typed)


def is_same(field: str, one: str | None, other: str | None) -> bool:
    if isinstance(one, str) and isinstance(other, str) and kind_of(field) == "amount":
        with suppress(ArithmeticError):
            return abs(Decimal(one)) == abs(Decimal(other))
    return (one or "") == (other or "")


def _number(label: str, text: str, kind: FieldKind) -> str:
    is_a_number = is_number(digits := text.removeprefix("-"))
    if kind == "integer" and is_a_number and numbers_meant(digits)[1:]:
        text = re.sub(r"[^\d-]", "", text)
    value = Decimal(_amount(label, text, "", signed=True)) if is_a_number else None
    if value is None or (kind == "integer" and value != int(value)):
        raise Refused(f"The {label} is “{text}”, and must be {KIND_NAMES[kind]}.")
    return str(int(value)) if kind == "integer" else f"{value:f}"


def _amount(label: str, text: str, currency: str, *, signed: bool) -> str:
    bare = text.upper().removeprefix(currency).removesuffix(currency).strip("$€£¥₹ ").replace("−", "-")
    if currency and (other := next((each for each in _SIGNS if each in text and currency not in _SIGNS[each]), None)):
        raise Refused(f"The {label} is in {other}, and the currency is {currency}. Change one of them.")
    # A dash for the cents shows which mark is the decimal one.
    bare = re.sub(r"^(\d{1,3})(?:\.(\d{3}),|,(\d{3})\.)[-–]$", r"\1\2\3", bare)
    bare = re.sub(r"[.,][-–]$", "", bare)
    digits, sign = bare.removeprefix("-"), "-" if bare.startswith("-") else ""
    if not is_number(digits) or len(bare) > 30:
        raise Refused(f"The {label} is “{text}”, and must be an amount such as 18420.50.")
    if sign and not signed:
        raise Refused(f"The {label} must not be negative.")
    readings = [each.copy_negate() if sign else each for each in numbers_meant(digits)]
    if readings[1:] and not ("." in bare and currency in _IN_THOUSANDTHS):
        whole, fraction = readings
        # A fourth decimal cannot be a group of thousands.
        spelt = f"{fraction:.2f}" if fraction == round(fraction, 2) else f"{fraction:.4f}"
        raise Refused(
            f"The {label} “{text}” can be read in two ways, as {whole:f} or as {fraction.normalize():f}. "
            f"Type {whole:f} for the first, or {spelt} for the second."
        )
    return f"{readings[-1]:f}"


def _date(label: str, text: str) -> date:
    spelt = text.replace(" the ", " ").rstrip(".")
    found = leading_date(spelt)
    readings = found.readings() if found and found.end >= len(spelt) else []
    # In East Asia 26/09/25 starts with its year.
    figures = re.fullmatch(r"(\d\d)([-/. ])(\d\d?)\2(\d\d?)", text)
    if figures and not (readings and "." in text) and (day := day_of(*figures.group(1, 3, 4))) and day not in readings:
        readings.append(day)
    if not readings:
        raise Refused(f"The {label} is “{text}”, and must be a date such as 2026-03-04 or 4 March 2026.")
    if len(readings) > 1:
        ways = ", or ".join(f"{day} for {day.day} {day:%B %Y}" for day in readings)
        raise Refused(
            f"The {label} “{text}” can be read in {'two' if len(readings) == 2 else 'three'} ways. Type {ways}."
        )
    return readings[0]
