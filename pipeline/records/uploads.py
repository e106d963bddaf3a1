"""Takes a table from a file or a request to checked rows, with the columns that a person has accepted."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from hashlib import sha256
from pathlib import Path

from sqlalchemy import Connection, func, select
from sqlalchemy.dialects.postgresql import insert

from models.records import column_choices
from pipeline.core.errors import SetupError
from pipeline.records import columns
from pipeline.records.columns import Choices, Layout
from pipeline.records.table import Table


@dataclass(frozen=True)
class Upload:
    #: `records`, `lines` or `sent`.
    what: str
    table: Table

    @classmethod
    def open(cls, what: str, path: Path, data: bytes | None = None, sheet: str | None = None) -> "Upload":
        table = Table.open(path, partial(columns.score, what), data, sheet)
        if not table.header:
            raise SetupError(f"{path} has no header row")
        return cls(what, table)

    def lay_out(self, connection: Connection, given: Choices) -> Layout:
        saved = select(column_choices.c.choices).filter_by(what=self.what).order_by(column_choices.c.saved_at.desc())
        earlier: Sequence[Choices] = [Choices(**each) for each in connection.scalars(saved)]
        return columns.lay_out(self.what, self.table, given, earlier)


def save(connection: Connection, what: str, layout: Layout) -> None:
    """For the next table that has the same titles, in whatever order."""
    if not layout.is_own:
        choices = layout.choices()
        titles = sha256(" ".join(sorted(choices.columns)).encode()).hexdigest()
        values = {"choices": asdict(choices), "saved_at": func.now()}
        statement = insert(column_choices).values(what=what, titles=titles, **values)
        connection.execute(statement.on_conflict_do_update(index_elements=["what", "titles"], set_=values))
