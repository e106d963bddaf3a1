"""Keeps the book up with what has changed. Whoever reads it catches up first, so it is right with no fleet running."""

import hashlib
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from functools import cached_property, partial

from sqlalchemy import Connection, Engine, delete, func, insert, select, update

from handlers.kit import Handler
from models.base import AnyRow
from models.book import book_changes, book_editions, points, record_states
from models.decisions import classifications, decisions
from models.records import records, sent_mails
from pipeline.core.database import Lock, among, autocommit, lock
from pipeline.core.settings.load import Settings
from pipeline.core.settings.packs import SHIPPED
from pipeline.core.version import VERSION
from pipeline.item.parties import Party
from pipeline.review.book import news, replies
from pipeline.review.book.reckoning import Reckoning, Row, Tree
from pipeline.review.book.trees import Forest

#: The changes that are worked in under one hold of the book's lock, which its readers wait for.
BATCH = 250
#: The edition of a book on which processes with different handlers or settings have worked.
_MIXED = "mixed"
_STANDING = select(*(select(each).scalar_subquery() for each in (func.max(book_changes.c.id), book_editions.c.digest)))
_DAYS = {"answer_days", "due_days", "weekend", "holidays", "time_zone"}


class Keeper:
    def __init__(self, engine: Engine, settings: Settings, handlers: Callable[[], Mapping[str, Handler]]) -> None:
        self._engine, self._settings, self._handlers = engine, settings, handlers
        self._has_checked_edition = False

    @cached_property
    def _edition(self) -> str:
        """It is made from the handlers' files, so that an idle process need not import them."""
        folders = [*(SHIPPED / pack for pack in self._settings.packs), *self._settings.folders_of_handlers()]
        days = self._settings.attention.model_dump_json(include=_DAYS)
        digest = hashlib.sha256(f"{VERSION} {days} {self._settings.anchoring.parties}".encode())
        for path in (path for folder in folders for path in sorted(folder.glob("[!.]*.py"))):
            digest.update(path.read_bytes())
        return digest.hexdigest()

    def catch_up(self, seconds: float = float("inf")) -> bool:
        """Works in all that was committed before the call. False if it stopped short of that, after `seconds`."""
        deadline = time.monotonic() + seconds
        with autocommit(self._engine) as connection:
            last, edition = connection.execute(_STANDING).one()
        # Once only, or two processes that differ would have each other start again for ever.
        if edition is None or not (self._has_checked_edition or edition == self._edition):
            last = self._start_again()
        self._has_checked_edition = True
        while last is not None and self._step(last):
            if time.monotonic() > deadline:
                return False
        return True

    def _start_again(self) -> int | None:
        with self._engine.begin() as connection:
            lock(connection, Lock.BOOK)
            if connection.scalar(select(book_editions.c.digest)) != self._edition:
                connection.execute(delete(book_editions))
                connection.execute(insert(book_editions).values(digest=self._edition))
                connection.execute(delete(book_changes))
                newest_first = select(records.c.id).order_by(records.c.id.desc())
                connection.execute(insert(book_changes).from_select(["record_id"], newest_first))
            last: int | None = connection.scalar(select(func.max(book_changes.c.id)))
            return last

    def _step(self, last: int) -> bool:
        """Whether there is more. The changes are taken before anything is read, so no later one is lost."""
        handlers = self._handlers()
        with self._engine.begin() as connection:
            lock(connection, Lock.BOOK)
            wanted = select(book_changes).where(book_changes.c.id <= last).order_by(book_changes.c.id)
            if not (first := connection.execute(wanted.limit(BATCH)).all()):
                return False
            connection.execute(delete(book_changes).where(among(book_changes.c.id, [row.id for row in first])))
            self._write(connection, self._forest(connection, _records_of(connection, first)), handlers)
            connection.execute(
                update(book_editions).where(book_editions.c.digest != self._edition).values(digest=_MIXED)
            )
            return connection.execute(wanted.limit(1)).first() is not None

    def _forest(self, connection: Connection, record_ids: set[int]) -> Forest:
        """It takes the later changes to the same trees too, or a large one would be worked out again for each batch."""
        shared = [Party.parse(each) for each in self._settings.anchoring.parties]
        forest = Forest.around(connection, record_ids, shared)
        later = delete(book_changes).where(among(book_changes.c.record_id, forest.record_ids))
        taken = set(connection.scalars(later.returning(book_changes.c.record_id)))
        return Forest.around(connection, record_ids | taken, shared) if taken else forest

    def _write(self, connection: Connection, forest: Forest, handlers: Mapping[str, Handler]) -> None:
        days, families = self._settings.attention, forest.families
        top_of = {member: top for top, members in forest.trees.items() for member in members}
        specs = {spec.name: spec for handler in handlers.values() for spec in handler.actions}
        published = news.news_of(connection, top_of, families, specs, days)
        sent = defaultdict(list)
        for row in connection.execute(select(sent_mails).where(among(sent_mails.c.record_id, top_of))):
            sent[top_of[row.record_id]].append(row)
        asked = {member for top in sent for member in forest.trees[top]}
        received = replies.replies_to(connection, asked, families, top_of.__getitem__)
        states: list[Row] = []
        spans: list[Row] = []
        for top, members in forest.trees.items():
            told = sorted((each for member in members for each in published.get(member, ())), key=lambda one: one.place)
            tree = Tree(members, families, told, sent[top], received.get(top, ()), partial(news.text_of, connection))
            own_states, own_spans = Reckoning(tree, handlers, days).rows()
            states += own_states
            spans += own_spans
        for table, rows in ((record_states, states), (points, spans)):
            connection.execute(delete(table).where(among(table.c.record_id, top_of)))
            if rows:
                connection.execute(insert(table), rows)


def forget_changed(connection: Connection) -> None:
    """Removes what the book made of mail and addresses that have been erased. The rest of it is made again."""
    lock(connection, Lock.BOOK)
    changed = _records_of(connection, connection.execute(select(book_changes)).all())
    record_ids = Forest.around(connection, changed).record_ids
    for table in (points, record_states):
        connection.execute(delete(table).where(among(table.c.record_id, record_ids)))


def _records_of(connection: Connection, changes: Collection[AnyRow]) -> set[int]:
    found = {row.record_id for row in changes}
    if item_ids := {row.item_id for row in changes} - {None}:
        for table in (classifications, decisions):
            found.update(connection.scalars(select(table.c.record_id).where(among(table.c.item_id, item_ids))))
        shares = select(func.unnest(decisions.c.shared_with)).where(among(decisions.c.item_id, item_ids))
        found.update(connection.scalars(shares))
    return found - {None}
