"""The bills that wait in the inbox, and the conflicts among them."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for name in ("bills", "conflicts"):
        op.add_column("tasks", sa.Column(name, JSONB(), nullable=False, server_default=sa.text("'[]'::jsonb")))
    op.execute("UPDATE tasks SET changed_at = NULL")
