"""A receipt says whose mail service handed the mail over."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("receipts", sa.Column("provider", sa.Text(), nullable=True))
