"""Turns what a person typed into a value fit for an event, or says what is wrong with it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from decimal import Decimal

from handlers.kit import find_dates
from handlers.kit.documents import KIND_NAMES, KNOWN_FIELDS, FieldKind
from pipeline.core.references import key_of, tidy
from pipeline.core.text import storable
from pipeline.documents.sensitive import checksums
from pipeline.review.states import Refused

LONGEST, LONGEST_NOTE = 500, 4000
_AMOUNT_FIELD = re.compile(r"(.*_)?(total|price|amount|net|tax)|amount_due|prepaid")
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
#: Their amounts have three decimals after a point, and are seldom large enough for that to be a thousands mark.
_IN_THOUSANDTHS = ("BHD", "JOD", "KWD", "OMR")
_DATE_IN_FIGURES = re.compile(r"(\d{1,4}) ?([-/. ]) ?(\d\d?) ?\2 ?(\d{1,4})\.?|(\d{4})()(\d\d)(\d\d)", re.ASCII)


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
    if kind == "integer" and re.fullmatch(_GROUPED % ("[,. '’]", "(?!)"), text):
        text = re.sub(r"[^\d-]", "", text)
    is_a_number = any(spelling.fullmatch(text) for spelling, _ in _SPELLINGS)
    value = Decimal(_amount(label, text, "", signed=True)) if is_a_number else None
    if value is None or (kind == "integer" and value != int(value)):
        raise Refused(f"The {label} is “{text}”, and must be {KIND_NAMES[kind]}.")
    return str(int(value)) if kind == "integer" else f"{value:f}"


def _amount(label: str, text: str, currency: str, *, signed: bool) -> str:
    bare = text.upper().removeprefix(currency).removesuffix(currency).strip("$€£¥₹ ").replace("−", "-")
    bare = re.sub(r"[.,][-–]$", "", bare)
    marks = [mark for spelling, mark in _SPELLINGS if bare.replace("’", "").isascii() if spelling.fullmatch(bare)]
    if not marks or len(bare) > 30:
        raise Refused(f"The {label} is “{text}”, and must be an amount such as 18420.50.")
    readings = [Decimal(re.sub(rf"[^\d\-{mark}]", "", bare).replace(",", ".")) for mark in marks]
    if len(set(readings)) > 1 and not ("." in bare and currency in _IN_THOUSANDTHS):
        fraction, whole = sorted(readings, key=abs)
        # A fourth decimal cannot be a group of thousands.
        spelt = f"{fraction:.2f}" if fraction == round(fraction, 2) else f"{fraction:.4f}"
        raise Refused(
            f"The {label} “{text}” can be read in two ways, as {whole:f} or as {fraction.normalize():f}. "
            f"Type {whole:f} for the first, or {spelt} for the second."
        )
    if readings[0].is_signed() and not signed:
        raise Refused(f"The {label} must not be negative.")
    return f"{readings[0]:f}"


def _date(label: str, text: str) -> date:
    figures = _DATE_IN_FIGURES.fullmatch(text)
    days = _in_figures(*(each for each in figures.groups() if each is not None)) if figures else _in_words(text)
    readings = [day for day in dict.fromkeys(days) if 1900 < day.year < 2200]
    if not readings:
        raise Refused(f"The {label} is “{text}”, and must be a date such as 2026-03-04 or 4 March 2026.")
    if len(readings) > 1:
        ways = ", or ".join(f"{day} for {day.day} {day:%B %Y}" for day in readings)
        raise Refused(
            f"The {label} “{text}” can be read in {'two' if len(readings) == 2 else 'three'} ways. Type {ways}."
        )
    return readings[0]


def _in_figures(first: str, mark: str, second: str, third: str) -> Iterator[date]:
    """Every day that it can mean. Those who write points put the day first, if it can be."""
    for year, month, day in ((third, second, first), (third, first, second), (first, second, third)):
        if len(year) in (2, 4) and len(month) <= 2 and len(day) <= 2:
            with suppress(ValueError):
                yield date(int(year) + (2000 if len(year) == 2 else 0), int(month), int(day))
                if mark == ".":
                    return


def _in_words(text: str) -> Iterator[date]:
    """With its month by name, in any language that mail is read in. Its year and its day must both be there."""
    spelt = re.sub(r"^(\d{4})[-/ ]([^\W\d]+)[-/ ](\d\d?)$", r"\3 \2 \1", text)
    spelt = re.sub(r"^(\d\d?[-/ ]?[^\W\d]+\.?[-/ ]?)(\d\d)$", r"\g<1>20\2", spelt)
    spelt = re.sub("[-/]", " ", spelt)
    numbers = [int(each) for each in re.findall(r"\d+", spelt)]
    for year in (each for each in numbers if 1900 < each < 2200):
        for found in find_dates(spelt, date(year, 7, 1)):
            day = found.value
            if found.end >= len(spelt.rstrip(".")) and sorted(numbers) in (
                [day.day, day.year],
                sorted([day.day, day.month, day.year]),
            ):
                yield day
