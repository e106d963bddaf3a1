"""Any action may have a business key, and its values are compared with those of its copies."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("bills", sa.Column("digests", JSONB(), nullable=True))
    op.execute("UPDATE tasks SET bills = '[]', changed_at = NULL")
