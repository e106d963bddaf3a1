"""Checks that what a model says it has read is really in the mail."""

import re
from datetime import date
from decimal import Decimal

from handlers.kit.amounts import NUMBER, find_amounts, read_number
from handlers.kit.dates import find_dates
from handlers.kit.sentences import LIMIT, unaccented
from handlers.kit.view import Mail


def is_quoted(quote: str, *texts: str) -> bool:
    """Whether these whole words stand in one of the texts, whatever the case, spacing and punctuation."""
    wanted = _bare(quote)
    return bool(wanted.strip()) and any(wanted in _bare(text[:LIMIT]) for text in texts)


def _bare(text: str) -> str:
    words = re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", unaccented(text.casefold()))
    return f" {' '.join(words)} "


def is_written(value: str | Decimal | date, mail: Mail) -> bool:
    """Whether the mail or a document states the value in any form: "next Friday" is a date, and "€" is EUR."""
    plain = as_text(value)
    read = (field for each in mail.documents for row in (each.fields, *each.lines) for field in row.values())
    if any(plain in (field, field.lstrip("-")) for field in read):
        return True
    texts = [mail.text, mail.subject, *(document.text[:LIMIT] for document in mail.documents)]
    if re.fullmatch(r"\d{4}-\d\d-\d\d", plain):
        return any(found.value.isoformat() == plain for text in texts for found in find_dates(text, mail.sent_on))
    sums = [found.value for text in texts for found in find_amounts(text)]
    if re.fullmatch(r"\d+(\.\d+)?", plain):
        numbers = {read_number(written)[0] for text in texts for written in re.findall(NUMBER, text)}
        return Decimal(plain) in numbers | {money.amount for money in sums}
    return plain in {money.currency for money in sums} or is_quoted(plain, *texts)


def as_text(value: str | Decimal | date) -> str:
    if isinstance(value, Decimal):
        return f"{value:f}"
    return value.isoformat() if isinstance(value, date) else str(value)
