"""The connection to Postgres, and the advisory locks that processes share."""

from collections.abc import Iterable
from enum import IntEnum
from typing import Any

from sqlalchemy import (
    ARRAY,
    ColumnElement,
    Connection,
    Engine,
    any_,
    bindparam,
    cast,
    create_engine,
    event,
    literal,
    make_url,
    select,
    text,
)
from sqlalchemy.exc import DBAPIError

from models import schema
from pipeline.core.errors import SetupError
from pipeline.core.text import storable_json

CONNECT_SECONDS = 5


def among(column: ColumnElement[Any], values: Iterable[Any]) -> ColumnElement[bool]:
    """`IN` as one array parameter, which takes any number of values and keeps one prepared statement."""
    return column == any_(literal(list(values), ARRAY(column.type)))


def any_of(column: ColumnElement[Any], name: str = "ids") -> ColumnElement[bool]:
    """`among`, for a statement that is built once and given its values under `name`.

    The subquery hides how many they are. Postgres would otherwise plan afresh for each lone value, which costs more
    than the statement does.
    """
    array = ARRAY(column.type)
    return column == any_(cast(select(bindparam(name, type_=array)).scalar_subquery(), array))


def shares_any(column: ColumnElement[Any], name: str = "ids") -> ColumnElement[bool]:
    """`any_of`, for a column that holds an array."""
    return column.bool_op("&&")(cast(select(bindparam(name, type_=column.type)).scalar_subquery(), column.type))


class Lock(IntEnum):
    """The first half of each advisory lock's key."""

    SCHEMA = 0x706F01
    RECORDS = 0x706F02
    THREAD = 0x706F03
    LANE = 0x706F04
    OUTBOX = 0x706F05
    BUSINESS_KEY = 0x706F06
    NEWS = 0x706F07
    BOOK = 0x706F10
    IMPORT = 0x706F11
    ALIASES = 0x706F08
    SOURCE = 0x706F20
    REFRESH_TOKEN = 0x706F21
    BLOBS = 0x706F30


_EXCLUSIVE = text(
    "SELECT pg_advisory_xact_lock(:space, key) FROM"
    " (SELECT DISTINCT hashtext(name) AS key FROM unnest(CAST(:names AS text[])) AS name ORDER BY 1) AS keys"
)
_SHARED = text("SELECT pg_advisory_xact_lock_shared(:space, hashtext(''))")


def lock(connection: Connection, space: Lock, names: Iterable[str] = ("",)) -> None:
    """Holds the named locks until the transaction ends. They are taken in one order, so takers cannot deadlock."""
    connection.execute(_EXCLUSIVE, {"space": space.value, "names": list(names)})


def lock_shared(connection: Connection, space: Lock) -> None:
    connection.execute(_SHARED, {"space": space.value})


def create(url: str, *, idle_seconds: float | None = None) -> Engine:
    """With `idle_seconds`, Postgres ends a transaction that stalls for so long, so a frozen worker frees its locks."""
    address = make_url(url).set(drivername="postgresql+psycopg")
    engine = create_engine(
        address,
        # Parameters are mail content, and would otherwise appear in exceptions.
        hide_parameters=True,
        json_serializer=storable_json,
        connect_args={"connect_timeout": CONNECT_SECONDS, "application_name": "postroom", **address.query},
    )

    def limit_idling(connection: Any, _record: Any) -> None:
        connection.execute(
            f"SET idle_in_transaction_session_timeout = {min(int((idle_seconds or 0) * 1000), 2**31 - 1)}"
        )
        connection.commit()

    if idle_seconds:
        event.listen(engine, "connect", limit_idling)
    return engine


def autocommit(engine: Engine) -> Connection:
    """A connection with no transaction around its statements, which saves two round trips."""
    return engine.connect().execution_options(isolation_level="AUTOCOMMIT")


def prepare(engine: Engine) -> None:
    """Checks that the database can be used, and migrates it if it is behind."""
    known = schema.revisions()
    try:
        with engine.begin() as connection:
            revision = schema.current_revision(connection)
            if revision == known[-1]:
                return
            if revision is not None and revision not in known:
                raise SetupError(f"the database has schema {revision}, from a newer postroom. Upgrade this one")
            if (encoding := connection.scalar(text("SHOW server_encoding"))) not in ("UTF8", b"UTF8"):
                raise SetupError(f"the database's encoding is {encoding}, and mail needs UTF8")
        with engine.begin() as connection:
            lock(connection, Lock.SCHEMA)
            schema.upgrade(connection)
    except DBAPIError as error:
        where = engine.url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)
        raise SetupError(f"cannot use the database at {where}: {cause_of(error)}") from None


def cause_of(error: DBAPIError) -> str:
    """The driver's own first line. It may quote stored values, so it is for an operator's terminal and not for logs."""
    return str(error.orig).strip().partition("\n")[0].rpartition("failed: ")[2]
