"""Moves a table's rows out of Postgres and into it. It needs no client program, and no special right."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg import sql
from sqlalchemy import Connection, text

from pipeline.core.errors import SetupError

_SEQUENCE = "CAST(pg_get_serial_sequence(quote_ident(:table), :column) AS regclass)"
_LAST, _SET = text(f"SELECT pg_sequence_last_value({_SEQUENCE})"), text(f"SELECT setval({_SEQUENCE}, :value)")
#: Whatever a server's own settings are, values are written in one way and a long copy is not cut off.
_SETTINGS = {
    "datestyle": "ISO",
    "extra_float_digits": "3",
    "statement_timeout": "0",
    "idle_in_transaction_session_timeout": "0",
}


def prepare(connection: Connection) -> None:
    for name, value in _SETTINGS.items():
        connection.execute(text(f"SET LOCAL {name} = {value}"))


def rows_of(connection: Connection, table: str, columns: Sequence[str]) -> Iterator[bytes]:
    """One line for each row."""
    with _copy(connection, table, columns, "TO STDOUT") as copy:
        yield from map(bytes, copy)


def fill(connection: Connection, table: str, columns: Sequence[str], chunks: Iterable[bytes]) -> None:
    """Its triggers are off meanwhile, since what they once wrote is in the backup too."""
    altered = f"ALTER TABLE {connection.dialect.identifier_preparer.quote_identifier(table)}"
    connection.exec_driver_sql(f"{altered} DISABLE TRIGGER USER")
    with _copy(connection, table, columns, "FROM STDIN") as copy:
        for chunk in chunks:
            copy.write(chunk)
    connection.exec_driver_sql(f"{altered} ENABLE TRIGGER USER")


def last_value(connection: Connection, table: str, column: str) -> int:
    return connection.scalar(_LAST, {"table": table, "column": column}) or 0


def continue_after(connection: Connection, table: str, column: str, value: int) -> None:
    if value:
        connection.execute(_SET, {"table": table, "column": column, "value": value})


@contextmanager
def _copy(connection: Connection, table: str, columns: Sequence[str], way: str) -> Iterator[psycopg.Copy]:
    names = sql.SQL(", ").join(map(sql.Identifier, columns))
    statement = sql.SQL("COPY {} ({}) {} (ENCODING 'UTF8')").format(sql.Identifier(table), names, sql.SQL(way))
    driver: Any = connection.connection.driver_connection
    try:
        with driver.cursor() as cursor, cursor.copy(statement) as copy:
            yield copy
    except psycopg.Error as error:
        # The server's own words may quote a row.
        raise SetupError(f"the database failed while {table} was copied: {type(error).__name__}") from None
