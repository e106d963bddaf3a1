"""Brings a database to the schema that this version declares."""

from importlib import import_module
from pathlib import Path

from sqlalchemy import Connection, MetaData, text

from models.base import metadata

MIGRATIONS = Path(__file__).parent / "migrations"
VERSION_TABLE = "postroom_version"
_TABLE_MODULES = (
    "items",
    "records",
    "decisions",
    "bills",
    "controls",
    "jobs",
    "calls",
    "accounts",
    "review",
    "sources",
    "tokens",
    "care",
    "book",
    "pairings",
    "telling",
)


def declared() -> MetaData:
    for name in _TABLE_MODULES:
        import_module(f"models.{name}")
    return metadata


def revisions() -> list[str]:
    """Oldest first. A migration's file name starts with its revision, which spares each command Alembic's import."""
    return sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def current_revision(connection: Connection) -> str | None:
    if connection.scalar(text("SELECT to_regclass(:table)"), {"table": VERSION_TABLE}) is None:
        return None
    revision: str | None = connection.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}"))
    return revision


def upgrade(connection: Connection, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)
