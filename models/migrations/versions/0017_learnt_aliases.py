"""Aliases that are learnt from published actions, records by party, and what an event says of a bank account."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.create_table(
        "learnt_aliases",
        sa.Column("id", sa.BigInteger(), sa.Identity(), primary_key=True),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("spelling", sa.Text(), nullable=False),
        sa.Column("record_id", sa.BigInteger(), sa.ForeignKey("records.id"), nullable=False),
        sa.Column("item_id", sa.Text(), sa.ForeignKey("items.id", ondelete="CASCADE"), nullable=False),
        sa.Column("event_id", sa.Text(), nullable=False),
        sa.Column("party", sa.Text()),
        sa.Column("is_own", sa.Boolean(), nullable=False),
        sa.Column("learnt_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
    )
    for column in ("key", "record_id", "item_id", "event_id", "learnt_at"):
        op.create_index(f"learnt_aliases_{column}_idx", "learnt_aliases", [column])
    names = """(regexp_replace(parties::text, '"[^":]*:', '"', 'g')::jsonb)"""
    op.create_index("records_party_names_idx", "records", [sa.text(names)], postgresql_using="gin")
    op.add_column("events", sa.Column("bank_account", sa.Text()))
