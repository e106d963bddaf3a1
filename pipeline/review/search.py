"""Full-text search over all mail and documents."""

from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement, Connection, cast, literal, select
from sqlalchemy.dialects.postgresql import TSQUERY

from models.base import AnyRow
from models.decisions import classifications
from models.items import DATED, items
from models.records import records
from models.review import search_entries
from pipeline.core.database import among
from pipeline.core.text import storable
from pipeline.review.lexemes import EDITION, HIDDEN, LONGEST_WORD
from pipeline.review.triage.words import words_of
from pipeline.review.unmasking import known_on

PAGE = 50
_MOST_TERMS, _SHORTEST_PREFIX = 16, 3
#: A word that fills a page from this many of the newest items needs no look at the rest.
_RECENT = 2500


def search(connection: Connection, typed: str, *, page: int = 0, masking: bool = False) -> Sequence[AnyRow]:
    """The items that have every word, newest first, and one more than a page if there are more.

    The last word may be the start of one, and figures any part of a number. With `masking`, only what a viewer is
    shown is searched, so that no answer confirms a guess at a number that is hidden.
    """
    terms = [
        words
        for term in storable(typed).split()[:_MOST_TERMS]
        if (words := [*filter(None, words_of(term))][:_MOST_TERMS])
    ]
    if not terms:
        return []
    allowed = {key.lower() for key in known_on(connection, storable(typed)).keys} if masking else None
    wanted = " & ".join(_term(words, allowed, is_last=words is terms[-1]) for words in terms)
    whole = "".join(word for words in terms for word in words)
    has_figures = any(map(str.isdigit, whole))
    if has_figures and terms[1:]:
        wanted = f"({wanted}) | {_term([whole], allowed, is_last=True)}"
    fits: ColumnElement[bool] = search_entries.c.words.bool_op("@@")(cast(literal(wanted), TSQUERY))
    if masking and has_figures:
        # An earlier edition may not have told the hidden numbers apart.
        fits &= search_entries.c.edition >= EDITION
    entries = search_entries.c
    recent = select(entries.item_id, entries.dated, fits.label("fits")).order_by(entries.dated.desc())
    newest = recent.limit(_RECENT).subquery()
    # Materialised, or the planner walks every item in order of date to find a rare word.
    fitting = select(entries.item_id, entries.dated).where(fits).cte().prefix_with("MATERIALIZED")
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


def _term(words: list[str], allowed: Collection[str] | None, *, is_last: bool) -> str:
    whole = "".join(words)
    is_open = len(whole) >= _SHORTEST_PREFIX and (is_last or whole.isdigit())
    found = _word(whole, allowed, is_open=is_open)
    return found if len(words) == 1 else f"({found} | {' & '.join(_word(word, allowed) for word in words)})"


def _word(word: str, allowed: Collection[str] | None, *, is_open: bool = False) -> str:
    """Of the hidden words, only those that are `allowed` match, and only whole. None allows all."""
    ending = ":*" if is_open else ""
    choices = [_quoted(word) + ending]
    if allowed is None or word in allowed:
        choices.append(_quoted(HIDDEN + word) + (ending if allowed is None else ""))
    return f"({' | '.join(choices)})"


def _quoted(word: str) -> str:
    return "'" + word[:LONGEST_WORD].replace("\\", "\\\\").replace("'", "''") + "'"
