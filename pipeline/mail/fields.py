"""Reads addresses, dates and message ids out of header values."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone
from email.utils import parsedate_tz

from mailparser.utils import get_addresses

from pipeline.mail.mime.headers import Headers, one_line
from pipeline.mail.mime.words import decode_words

# Each of these values is indexed, and Postgres limits the size of an index entry.
MAX_ADDRESS = 320
MAX_ID = 500
MAX_SUBJECT = 2000
MAX_REFERENCES = 100

ADDRESS = re.compile(r"(?<![\w.+'=%&-])[\w+][\w.+'=%&-]{0,127}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,10}")
# Outlook's users part addresses with a semicolon, and mail-parser then drops all but the last.
# Groups end with one too, so their names are taken out.
_SEMICOLON = re.compile(
    r"""(?P<kept>"(?:\\.|[^"\\])*+"?|\([^()]*+\))|(?<![^,;])[^,;:"<@()?]*+:
    |(?P<address_end>@[\w.-]++'?>?\s*+(?:\([^()]*+\)\s*+)?);""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Mailbox:
    address: str | None = None
    name: str = ""


def read_subject(headers: Headers) -> str:
    return headers.text("subject")[:MAX_SUBJECT]


def read_sender(headers: Headers) -> Mailbox:
    value = headers.raw("from")
    found = read_mailboxes(value)
    if not found:
        return Mailbox(None, headers.text("from").strip('"<> ')[:MAX_ADDRESS])
    if "," in value and "<" in value and not ADDRESS.search(lead := value.partition("<")[0]) and '"' not in lead:
        # `Surname, Name <address>` without the quotes that it needs.
        return Mailbox(found[0].address, one_line(decode_words(lead))[:MAX_ADDRESS])
    return found[0]


def read_mailboxes(value: str) -> list[Mailbox]:
    """Encoded words are decoded only after the list is split, so that a name cannot pose as an address."""
    return [
        Mailbox(_without_quotes(address).lower(), one_line(decode_words(name)).strip("'\" ")[:MAX_ADDRESS])
        for name, address in _parse(value) or _salvage(value)
        if len(address) <= MAX_ADDRESS
    ]


def _without_quotes(address: str) -> str:
    """Outlook copies an address from its cache with single quotes around it."""
    return address[1:-1] if address[0] == address[-1] == "'" else address


def _parse(value: str) -> list[tuple[str, str]]:
    if ";" in value:
        value = _SEMICOLON.sub(lambda found: found["kept"] or f"{found['address_end'] or ''},", value)
    try:
        return [(name, address) for name, address in get_addresses(one_line(value)) if "@" in address]
    except RecursionError:
        return []


def _salvage(value: str) -> list[tuple[str, str]]:
    """mail-parser finds nobody in `Mei <mei@mill.example`, or in a header that was encoded whole."""
    for text in (value, decode_words(value)):
        bracketed = [found for inside in re.findall(r"<([^<>]*)>", text) if (found := ADDRESS.search(inside))]
        if bracketed:
            return [(text.partition("<")[0], bracketed[-1][0])]
    text = decode_words(value)
    return [("", address) for address in ADDRESS.findall(text, max(text.rfind("<"), 0))]


def read_ids(value: str) -> list[str]:
    value = decode_words(value) if value.startswith("=?") else value
    ids = re.findall(r"<([^<>]+)>", value)
    if not ids:
        words = re.findall(r"[^\s<>,;]+", value)
        ids = words if len(words) == 1 else [word for word in words if "@" in word]
    # A long id may have been folded in the middle.
    tidied = [tidy[:MAX_ID] for each in ids if (tidy := "".join(one_line(each).split()))]
    return tidied if len(tidied) <= MAX_REFERENCES else [tidied[0], *tidied[1 - MAX_REFERENCES :]]


def read_id(value: str) -> str | None:
    return next(iter(read_ids(value)), None)


def read_date(value: str) -> datetime | None:
    """None for a date that is missing, impossible, or beyond what a database holds. With no zone, it is UTC."""
    value = value.strip()[:100]
    try:
        if re.match(r"\d{4}-\d\d-\d\d", value):
            moment = datetime.fromisoformat(value)
            moment = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
        elif parts := parsedate_tz(re.sub(r"(?:GMT|UTC)?([+-]\d\d):?(\d\d)\b(?!.*:)", r"\1\2", value)):
            year, month, day, hour, minute, second = parts[:6]
            hour = hour % 12 + 12 * (half[1] in "Pp") if (half := re.search(r"(?i)\d ([ap])m\b", value)) else hour
            zone = timezone(timedelta(seconds=parts[9] or 0))
            moment = datetime(year, month, day, hour, minute, min(second, 59), tzinfo=zone)
        else:
            return None
    except (ValueError, OverflowError, IndexError):
        return None
    offset = moment.utcoffset() or timedelta()
    return moment if 1970 < moment.year < 2200 and abs(offset) <= timedelta(hours=15) else None
