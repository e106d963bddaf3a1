"""Actions that are shared among records, and the pairings of items that people have confirmed."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    for table in ("decisions", "bills"):
        op.add_column(table, sa.Column("shared_with", sa.ARRAY(sa.BigInteger())))
        is_shared = sa.text("shared_with IS NOT NULL")
        op.create_index(
            f"{table}_shared_with_idx", table, ["shared_with"], postgresql_using="gin", postgresql_where=is_shared
        )
    op.add_column("bills", sa.Column("shares", JSONB()))
    op.add_column("bills", sa.Column("net", sa.Numeric()))
    op.create_table(
        "pairings",
        sa.Column("id", sa.BigInteger(), sa.Identity(), primary_key=True),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("party", "name", "written", "goods")),
        sa.Column("factor", sa.Numeric(), nullable=False),
        sa.Column("item_id", sa.Text(), sa.ForeignKey("items.id", ondelete="CASCADE"), nullable=False, index=True),
        sa.Column("event_id", sa.Text(), nullable=False, index=True),
        sa.Column("confirmed_by", sa.Text(), nullable=False),
        sa.Column("confirmed_at", sa.DateTime(timezone=True), server_default=sa.func.now(), nullable=False),
    )
    op.create_index("pairings_name_idx", "pairings", ["party", "name"])
    op.create_index("pairings_goods_idx", "pairings", ["party", "goods"])
    # The order book follows an action's further records as it does its first.
    op.execute(
        "CREATE OR REPLACE FUNCTION note_shares() RETURNS trigger LANGUAGE plpgsql AS"
        " $$BEGIN INSERT INTO book_changes (record_id) SELECT unnest(OLD.shared_with); RETURN NULL; END$$"
    )
    op.execute(
        "CREATE TRIGGER note_shares AFTER UPDATE OR DELETE ON decisions"
        " FOR EACH ROW WHEN (OLD.shared_with IS NOT NULL) EXECUTE FUNCTION note_shares()"
    )
