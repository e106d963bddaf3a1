"""Keeps each waiting item's conflicts with the others, and with what has been published since it was read.

Each was checked on arrival, but only against what had been published then. In shadow mode that is nothing.
"""

import threading
from collections import defaultdict

from sqlalchemy import Engine, func, select, update

from models.review import tasks
from pipeline.core.database import autocommit
from pipeline.decisions.policy import Policy
from pipeline.item import codec
from pipeline.item.decision import Cause, Hold
from pipeline.review.sorting.check_conflicts import CheckConflicts
from pipeline.review.sorting.key_conflicts import KeyConflicts
from pipeline.review.sorting.news_conflicts import NewsConflicts

_STORED = select(*tasks.c["item_id", "conflicts"]).where(func.jsonb_array_length(tasks.c.conflicts) > 0)


class Referee:
    """Threads may share it."""

    def __init__(self, engine: Engine, policy: Policy) -> None:
        self._engine = engine
        self._busy = threading.Lock()
        self._keyed, self._news = KeyConflicts(policy.actions), NewsConflicts(engine, policy.actions)
        self._checks = CheckConflicts(policy.handlers, policy.shared)

    def compare(self) -> list[str]:
        """Returns the items whose conflicts have changed, to be sorted again."""
        with self._busy, autocommit(self._engine) as connection:
            found: dict[str, list[Hold]] = defaultdict(list)
            for item_id, hold in (*self._keyed.find(connection), *self._news.find(connection)):
                found[item_id].append(hold)
            held = {item_id for item_id, holds in found.items() if any(each.cause is not Cause.DOUBT for each in holds)}
            for item_id, hold in self._checks.find(connection, held):
                found[item_id].append(hold)
            stored = {row.item_id: row.conflicts for row in connection.execute(_STORED)}
            changed = [each for each in {*found, *stored} if stored.get(each) != codec.dump(found[each])]
            # One that has no row yet is compared again once it is sorted.
            written = (
                update(tasks).filter_by(item_id=each).values(conflicts=codec.dump(found[each]), changed_at=None)
                for each in changed
            )
            return [item_id for each in written for item_id in connection.scalars(each.returning(tasks.c.item_id))]
