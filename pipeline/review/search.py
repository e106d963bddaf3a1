"""Full-text search over all mail and documents.

Words are split here and not by Postgres, whose parser knows neither references nor accents.
"""

import re
from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, cast, literal, select
from sqlalchemy.dialects.postgresql import TSQUERY

from models.base import AnyRow
from models.decisions import classifications
from models.items import DATED, items
from models.records import records
from models.review import search_entries
from pipeline.database import among
from pipeline.text import storable
from pipeline.triage.words import words_of

PAGE = 50
#: What Postgres can hold for one item, with room to spare.
_MOST_BYTES, _LONGEST_WORD = 600_000, 64
_MOST_TERMS, _SHORTEST_PREFIX = 16, 3
#: A word that fills a page from this many of the newest items needs no look at the rest.
_RECENT = 2500
_COMPOUND = re.compile(r"(?<![^\W_])[^\W_]+(?:[-/.,_@][^\W_]+)+")


def lexemes(text: str) -> list[str]:
    """Each word once, and each compound run together, so that PO-26-1001 is found however it is punctuated."""
    joined = ("".join(words_of(compound)) for compound in dict.fromkeys(_COMPOUND.findall(text)))
    found, size = [], 0
    for word in dict.fromkeys([*words_of(text), *joined]):
        if word and (size := size + len(word[:_LONGEST_WORD].encode()) + 4) < _MOST_BYTES:
            found.append(word[:_LONGEST_WORD])
    return found


def matching(query: str) -> ColumnElement[bool]:
    return search_entries.c.words.bool_op("@@")(cast(literal(query), TSQUERY))


def quoted(word: str) -> str:
    return "'" + word[:_LONGEST_WORD].replace("\\", "\\\\").replace("'", "''") + "'"


def search(connection: Connection, typed: str, *, page: int = 0, exact_figures: bool = False) -> Sequence[AnyRow]:
    """The items that have every word, newest first, and one more than a page if there are more.

    The last word may be the start of one. `exact_figures` keeps a viewer from spelling out a number digit by digit.
    """
    terms = [
        words
        for term in storable(typed).split()[:_MOST_TERMS]
        if (words := [*filter(None, words_of(term))][:_MOST_TERMS])
    ]
    if not terms:
        return []
    last = "".join(terms[-1])
    is_open = len(last) >= _SHORTEST_PREFIX and not (exact_figures and any(map(str.isdigit, last)))
    wanted = " & ".join(_term(words, is_open=is_open and words is terms[-1]) for words in terms)
    entries = search_entries.c
    recent = select(entries.item_id, entries.dated, matching(wanted).label("fits")).order_by(entries.dated.desc())
    newest = recent.limit(_RECENT).subquery()
    # Materialised, or the planner walks every item in order of date to find a rare word.
    fitting = select(entries.item_id, entries.dated).where(matching(wanted)).cte().prefix_with("MATERIALIZED")
    ids: Sequence[str] = ()
    for source, *conditions in ((newest, newest.c.fits), (fitting,)):
        ordered = select(source.c.item_id).where(*conditions).order_by(source.c.dated.desc(), source.c.item_id)
        ids = connection.scalars(ordered.offset(page * PAGE).limit(PAGE + 1)).all()
        if len(ids) > PAGE:
            break
    return headlines(connection, ids)


def headlines(connection: Connection, item_ids: Sequence[str]) -> Sequence[AnyRow]:
    """What a list shows of each item, in the order given."""
    columns = items.c["id", "subject", "filename", "sender", "state", "disposition", "reason", "category"]
    chosen = select(*columns, DATED, records.c.reference).select_from(
        items.outerjoin(classifications).outerjoin(records)
    )
    found = {row.id: row for row in connection.execute(chosen.where(among(items.c.id, item_ids)))}
    return [found[item_id] for item_id in item_ids if item_id in found]


def _term(words: list[str], *, is_open: bool) -> str:
    whole = quoted("".join(words)) + (":*" if is_open else "")
    return whole if len(words) == 1 else f"({whole} | {' & '.join(map(quoted, words))})"
