"""Search goes by the mail's own date and knows which entries to make again, and our own mail has a date."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("search_entries", sa.Column("edition", sa.Integer(), server_default="0", nullable=False))
    # Postgres 18 names the constraint after the column, so it is made again under the new name.
    op.alter_column("search_entries", "received_at", new_column_name="dated", nullable=True)
    op.alter_column("search_entries", "dated", nullable=False)
    op.execute("ALTER INDEX search_entries_received_at_idx RENAME TO search_entries_dated_idx")
    op.add_column("sent_mails", sa.Column("sent_at", sa.DateTime(timezone=True), nullable=True))
