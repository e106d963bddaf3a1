"""Mail's own dates, turns on a record, and more of what tells one bill from another."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _add_dates()
    op.create_table(
        "turns",
        sa.Column("item_id", sa.Text(), nullable=False),
        sa.Column("line", sa.Text(), nullable=False),
        sa.Column("dated", sa.DateTime(timezone=True), nullable=False),
        sa.Column("behind", sa.ARRAY(sa.Text()), nullable=True),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name=op.f("turns_item_id_fkey"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("item_id", "line", name=op.f("turns_pkey")),
    )
    op.create_index("turns_line_idx", "turns", ["line", "dated"])
    op.add_column("bills", sa.Column("amount_due", sa.Numeric(), nullable=True))
    op.add_column("bills", sa.Column("prepaid", sa.Numeric(), nullable=True))
    op.add_column("bills", sa.Column("lines", sa.Text(), nullable=True))
    op.create_table(
        "bill_revisions",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name=op.f("bill_revisions_pkey")),
    )


def _add_dates() -> None:
    for table, column in (("items", "sent_at"), ("events", "sent_at"), ("decisions", "written_at")):
        op.add_column(table, sa.Column(column, sa.DateTime(timezone=True), nullable=True))
    op.execute(
        "UPDATE items SET sent_at = (message ->> 'sent_at')::timestamptz FROM messages"
        " WHERE item_id = items.id AND message ->> 'sent_at' IS NOT NULL"
    )
    op.execute("UPDATE events SET sent_at = items.sent_at FROM items WHERE items.id = item_id")
    op.execute("UPDATE decisions SET written_at = coalesce(sent_at, received_at) FROM items WHERE items.id = item_id")
    published = sa.text("event_id IS NOT NULL")
    op.create_index("decisions_news_idx", "decisions", ["record_id", "written_at"], postgresql_where=published)
    op.create_index("decisions_event_id_idx", "decisions", ["event_id"], postgresql_where=published)
