"""Notices and their deliveries, reminders, and the times at which a home was restored."""

from datetime import datetime

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0018"
down_revision = "0017"


def _stamp(name: str) -> sa.Column[datetime]:
    return sa.Column(name, sa.DateTime(timezone=True), server_default=sa.func.now(), nullable=False)


def upgrade() -> None:
    op.add_column("sent_mails", sa.Column("subject", sa.Text()))
    op.add_column("sent_mails", sa.Column("reminds", sa.Text()))
    op.create_table(
        "notices",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("sequence", sa.BigInteger(), nullable=False, unique=True),
        sa.Column("name", sa.Text(), nullable=False),
        _stamp("occurred_at"),
        sa.Column("item_id", sa.Text(), sa.ForeignKey("items.id", ondelete="CASCADE"), index=True),
        sa.Column("point_id", sa.Text(), unique=True),
        sa.Column("anchor", JSONB()),
        sa.Column("payload", JSONB(), nullable=False),
    )
    op.create_table(
        "notice_deliveries",
        sa.Column("notice_id", sa.Text(), sa.ForeignKey("notices.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("subscriber", sa.Text(), primary_key=True),
        sa.Column("state", sa.Text(), server_default="queued", nullable=False),
        sa.Column("tries", sa.Integer(), server_default="0", nullable=False),
        _stamp("due_at"),
        sa.Column("summary", sa.Text()),
    )
    op.create_index(
        "notice_deliveries_open_idx",
        "notice_deliveries",
        ["subscriber", "due_at"],
        postgresql_where=sa.text("state IN ('queued', 'failed')"),
    )
    op.create_table(
        "reminders",
        sa.Column("id", sa.BigInteger(), sa.Identity(), primary_key=True),
        sa.Column("record_id", sa.BigInteger(), sa.ForeignKey("records.id"), nullable=False, index=True),
        sa.Column("point_id", sa.Text(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("version", sa.Integer(), server_default="1", nullable=False),
        sa.Column("message_id", sa.Text(), nullable=False, unique=True),
        sa.Column("thread", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("sender", sa.Text()),
        sa.Column("recipients", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("remark", sa.Text()),
        sa.Column("changed_by", sa.Text(), nullable=False),
        _stamp("changed_at"),
        sa.Column("sent_at", sa.DateTime(timezone=True)),
        sa.UniqueConstraint("point_id", "round"),
    )
    op.create_table(
        "restores",
        sa.Column("id", sa.BigInteger(), sa.Identity(), primary_key=True),
        sa.Column("taken_at", sa.DateTime(timezone=True), nullable=False),
        _stamp("restored_at"),
    )
