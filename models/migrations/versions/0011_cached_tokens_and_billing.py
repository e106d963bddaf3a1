"""Calls count their cached tokens, and a model's gate says when its account is at fault."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    for name in ("cache_read_tokens", "cache_write_tokens"):
        op.add_column("model_calls", sa.Column(name, sa.Integer(), server_default="0", nullable=False))
    op.add_column("model_gates", sa.Column("unpaid", sa.Text(), server_default="", nullable=False))
