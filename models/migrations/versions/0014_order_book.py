"""The order book. It starts empty, and is filled from what is stored when it is first read."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0014"
down_revision = "0013"

_FUNCTIONS = {
    "note_item": "INSERT INTO book_changes (item_id) VALUES (NEW.id)",
    # With the parent that it has left, and the records that take its parties and attributes.
    "note_record": "INSERT INTO book_changes (record_id) SELECT NEW.id"
    " UNION ALL SELECT OLD.parent_id WHERE OLD.parent_id <> coalesce(NEW.parent_id, 0)"
    " UNION ALL SELECT id FROM records"
    " WHERE parent_id = NEW.id AND (OLD.parties, OLD.attributes) <> (NEW.parties, NEW.attributes)",
    "note_anchor": "INSERT INTO book_changes (record_id)"
    " SELECT DISTINCT id FROM unnest(ARRAY[OLD.record_id, NEW.record_id]) AS id WHERE id IS NOT NULL",
    "note_correction": "INSERT INTO book_changes (item_id)"
    " SELECT item_id FROM decisions WHERE event_id = NEW.supersedes",
}
_TRIGGERS = (
    ("items", "UPDATE", "NEW.state <> 'pending'", "note_item"),
    ("records", "INSERT OR UPDATE", "true", "note_record"),
    ("sent_mails", "INSERT OR UPDATE OR DELETE", "true", "note_anchor"),
    ("classifications", "UPDATE OF record_id OR DELETE", "OLD.record_id IS NOT NULL", "note_anchor"),
    ("decisions", "UPDATE OR DELETE", "OLD.record_id IS NOT NULL", "note_anchor"),
    ("events", "INSERT", "NEW.supersedes IS NOT NULL", "note_correction"),
)


def _lines() -> sa.Column[object]:
    return sa.Column("lines", JSONB(), server_default=sa.text("'[]'::jsonb"), nullable=False)


def upgrade() -> None:
    op.create_table(
        "record_states",
        sa.Column("record_id", sa.BigInteger(), sa.ForeignKey("records.id"), primary_key=True),
        sa.Column("stage", sa.Text(), index=True),
        sa.Column("promised", sa.Date()),
        sa.Column("currency", sa.Text()),
        sa.Column("ordered", sa.Numeric()),
        sa.Column("dispatched", sa.SmallInteger()),
        sa.Column("received", sa.SmallInteger()),
        sa.Column("billed", sa.SmallInteger()),
        sa.Column("billed_amount", sa.Numeric()),
        _lines(),
        sa.Column("parties", sa.Text(), server_default="", nullable=False),
        sa.Column("last_news", sa.Date()),
        sa.Column("fault", sa.Text()),
    )
    op.create_table(
        "points",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("opens_on", sa.Date(), primary_key=True),
        sa.Column("ends_on", sa.Date()),
        sa.Column("record_id", sa.BigInteger(), sa.ForeignKey("records.id"), nullable=False, index=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("party", sa.Text(), nullable=False),
        sa.Column("date", sa.Date(), nullable=False),
        sa.Column("summary", sa.Text(), nullable=False),
        _lines(),
        sa.Column("message_id", sa.Text()),
        sa.Column("item_id", sa.Text()),
    )
    op.create_index("points_open_idx", "points", [sa.text("coalesce(ends_on, 'infinity'::date)"), "opens_on"])
    op.create_table(
        "point_marks",
        sa.Column("point_id", sa.Text(), primary_key=True),
        sa.Column("marked_on", sa.Date(), nullable=False),
        sa.Column("back_on", sa.Date()),
        sa.Column("marked_by", sa.Text(), nullable=False),
    )
    op.create_table(
        "book_changes",
        sa.Column("id", sa.BigInteger(), sa.Identity(), primary_key=True),
        sa.Column("record_id", sa.BigInteger()),
        sa.Column("item_id", sa.Text()),
    )
    op.create_table(
        "book_editions",
        sa.Column("digest", sa.Text(), primary_key=True),
        sa.Column("begun_at", sa.DateTime(timezone=True), server_default=sa.func.now(), nullable=False),
    )
    op.create_index("records_kind_idx", "records", ["kind"])
    for name, table, column in (
        ("record_states_fault_idx", "record_states", "fault"),
        ("book_changes_record_id_idx", "book_changes", "record_id"),
        ("decisions_earlier_idx", "decisions", "earlier_event_id"),
    ):
        op.create_index(name, table, [column], postgresql_where=sa.text(f"{column} IS NOT NULL"))
    # A restore drops the tables, which leaves these behind.
    for name, body in _FUNCTIONS.items():
        code = f"$$BEGIN {body}; RETURN NULL; END$$"
        op.execute(f"CREATE OR REPLACE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS {code}")
    for table, changes, condition, function in _TRIGGERS:
        op.execute(
            f"CREATE TRIGGER {function} AFTER {changes} ON {table}"
            f" FOR EACH ROW WHEN ({condition}) EXECUTE FUNCTION {function}()"
        )
