"""What a handler's check is told of earlier events: who wrote each, and the records to which they were a party."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("decisions", sa.Column("author", sa.Text(), nullable=True))
    op.execute("""
        UPDATE decisions SET author = coalesce(
            (SELECT coalesce(forward #>> '{forwards,-1,sender}', forward ->> 'sender') FROM documents
             WHERE item_id = decisions.item_id AND forward IS NOT NULL ORDER BY position DESC LIMIT 1),
            message #>> '{forwards,-1,sender}',
            message ->> 'sender'
        )
        FROM messages WHERE messages.item_id = decisions.item_id AND event_id IS NOT NULL
    """)
    op.add_column("bills", sa.Column("party_to", sa.ARRAY(sa.BigInteger()), nullable=True))
    op.execute("UPDATE bills SET party_to = ARRAY[record_id, charged_to] WHERE charged_to IS NOT NULL")
    op.create_index("bills_record_id_idx", "bills", ["record_id"])
    op.execute("UPDATE tasks SET bills = '[]', changed_at = NULL")
