"""A record's lines."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("records", sa.Column("lines", JSONB(), server_default=sa.text("'[]'::jsonb"), nullable=False))
