"""Receipts keep their source's binding, and events name their mailbox and sender."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0008"
down_revision = "0007"

_NAME_STORED = """
UPDATE events
SET sender = items.sender, mailbox = (SELECT mailbox FROM receipts WHERE item_id = items.id ORDER BY id LIMIT 1)
FROM items
WHERE items.id = events.item_id
"""


def upgrade() -> None:
    op.add_column("receipts", sa.Column("binding", JSONB(), nullable=True))
    op.add_column("events", sa.Column("mailbox", sa.Text(), nullable=True))
    op.add_column("events", sa.Column("sender", sa.Text(), nullable=True))
    op.execute(_NAME_STORED)
