"""The columns that people have accepted for their exports, and one shape for all aliases of one outline."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.create_table(
        "column_choices",
        sa.Column("what", sa.Text(), nullable=False),
        sa.Column("titles", sa.Text(), nullable=False),
        sa.Column("choices", JSONB(), nullable=False),
        sa.Column("saved_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.PrimaryKeyConstraint("what", "titles", name=op.f("column_choices_pkey")),
    )
    op.execute(
        "INSERT INTO reference_shapes SELECT DISTINCT regexp_replace(shape, '[^#]', '@', 'g'), true"
        " FROM reference_shapes WHERE alias ON CONFLICT DO NOTHING"
    )
    op.execute("DELETE FROM reference_shapes WHERE alias AND shape ~ '[^#@]'")
