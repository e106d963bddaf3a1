"""Renders the templates. Every value is escaped, and for a viewer it is masked as well."""

import hashlib
import html
import re
from collections.abc import Mapping
from contextvars import ContextVar
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import cache
from importlib.resources import files
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from sqlalchemy import Connection

from handlers.kit.payloads import columns_of, in_brief
from ops.console import wording
from pipeline.core.text import storable
from pipeline.review.deciding import lists
from pipeline.review.deciding.values import kind_of, plain
from pipeline.review.masking import SENSITIVE_FIELDS, Known, masked
from pipeline.review.triage.words import host_of
from pipeline.review.unmasking import known_on

ASSETS = {
    "console.css": "text/css",
    "icon.svg": "image/svg+xml",
    **dict.fromkeys(("console.js", "rows.js", "forms.js"), "text/javascript"),
}
# These reorder the text around them, as in a program's name that ends in "fdp.exe".
_DIRECTION_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_SPANS = ((86400, "d"), (3600, "h"), (60, "min"))
#: What lies further back or ahead is shown by its date.
_BACK, _AHEAD = timedelta(days=1), timedelta(days=60)


_known: ContextVar[Known] = ContextVar("known")


def render(template: str, values: Mapping[str, Any]) -> str:
    return storable(_environment(masking=False).get_template(template).render(values))


def render_masked(connection: Connection, template: str, values: Mapping[str, Any]) -> str:
    """The page is drawn twice: first whole, to learn which of its numbers may stay."""
    _known.set(known_on(connection, html.unescape(render(template, values))))
    return storable(_environment(masking=True).get_template(template).render(values))


@cache
def asset(name: str) -> bytes:
    return files("ops.console").joinpath("static", name).read_bytes()


@cache
def _asset_url(name: str) -> Markup:
    return Markup("/static/{}?v=v{}").format(name, hashlib.sha256(asset(name)).hexdigest()[:10])


@cache
def _environment(*, masking: bool) -> Environment:
    def finalize(value: object) -> object:
        if value is None:
            return ""
        if isinstance(value, Markup | int | float):
            return value
        return _DIRECTION_CONTROLS.sub("\ufffd", masked(str(value), _known.get()) if masking else str(value))

    environment = Environment(
        loader=PackageLoader("ops.console"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=finalize,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "when": _when,
        "moment": _moment,
        "day": lambda day: f"{day.day} {day:%b %Y}",
        "money": _money,
        "percent": _percent,
        "spaced": _spaced,
        "size": _size,
        "figure": _figure,
        "plain": plain,
        "brief": in_brief,
        "rows_text": lists.text_of,
        "columns": columns_of,
        "action": wording.action,
        "control": wording.control,
        "n": "{:,}".format,
    }
    environment.globals |= {
        "asset": _asset_url,
        "url": _url,
        "item_url": _item_url,
        "words": wording,
        "kind_of": kind_of,
        "as_typed": lists.as_typed,
        "host_of": host_of,
        "SENSITIVE": SENSITIVE_FIELDS,
    }
    return environment


def _url(path: str, /, **query: object) -> Markup:
    given = urlencode({name: value for name, value in query.items() if value}, errors="replace")
    return Markup.escape(f"{path}?{given}" if given else path)


def _item_url(item_id: str) -> Markup:
    """As markup it escapes masking, which would take an id for a long number."""
    return _url(f"/items/{item_id}")


def _when(moment: datetime) -> Markup:
    seconds = (datetime.now(UTC) - moment).total_seconds()
    span = next((f"{round(abs(seconds) / size)} {unit}" for size, unit in _SPANS if abs(seconds) >= size), None)
    text = "just now" if span is None else f"{span} ago" if seconds > 0 else f"in {span}"
    if not -_AHEAD.total_seconds() < seconds < _BACK.total_seconds():
        text = _moment(moment).partition(",")[0]
    return Markup('<time datetime="{}" title="{}">{}</time>').format(moment.isoformat(), _moment(moment), text)


def _moment(moment: datetime | str) -> str:
    utc = (datetime.fromisoformat(moment) if isinstance(moment, str) else moment).astimezone(UTC)
    return f"{utc.day} {utc:%b %Y, %H:%M} UTC"


def _figure(number: Decimal | None, places: int = 0) -> str:
    """With at least so many decimals, and at most five."""
    if number is None:
        return ""
    whole, _, fraction = f"{number:,.5f}".partition(".")
    return f"{whole}.{fraction.rstrip('0').ljust(places, '0')}".rstrip(".")


def _money(amount: Decimal | None, currency: str | None) -> str:
    return "" if amount is None else f"{currency or ''} {amount:,.2f}".lstrip()


def _percent(share: float | None) -> str:
    """Rounded down, so that nothing under a threshold is shown as on it."""
    return "–" if share is None else f"{int(share * 100 + 1e-6)}%"


def _spaced(name: object) -> str:
    text = str(name).replace("_", " ")
    return text.upper() if text in ("iban", "eta", "etd", "bic", "ocr", "rfq") else text[:1].upper() + text[1:]


def _size(size: int) -> str:
    return f"{size / 1024**2:.1f} MB" if size >= 1024**2 else f"{max(1, round(size / 1024))} KB"
