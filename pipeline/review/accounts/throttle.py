"""Slows the guessing of a password: a few tries are free, and then each waits twice as long as the last."""

from datetime import timedelta

from sqlalchemy import Connection, delete, func
from sqlalchemy.dialects.postgresql import insert

from models.accounts import login_tries
from pipeline.review.accounts.digests import digest

FREE_TRIES = 5
FIRST_WAIT = timedelta(seconds=15)
MOST_DOUBLINGS = 6
FORGOTTEN_AFTER = timedelta(days=1)


def may_try(connection: Connection, name: str) -> bool:
    """The try is counted before the password is checked, so that guesses sent together gain nothing."""
    connection.execute(delete(login_tries).where(login_tries.c.tried_at < func.now() - FORGOTTEN_AFTER))
    wait = func.power(2, func.least(login_tries.c.tries - FREE_TRIES, MOST_DOUBLINGS)) * FIRST_WAIT.total_seconds()
    waited = func.extract("epoch", func.now() - login_tries.c.tried_at)
    counted = (
        insert(login_tries)
        .values(digest=digest(name), tries=1)
        .on_conflict_do_update(
            index_elements=["digest"],
            set_={"tries": login_tries.c.tries + 1, "tried_at": func.now()},
            where=(login_tries.c.tries < FREE_TRIES) | (waited >= wait),
        )
    )
    return connection.scalar(counted.returning(login_tries.c.tries)) is not None


def forgive(connection: Connection, name: str) -> None:
    connection.execute(delete(login_tries).filter_by(digest=digest(name)))
