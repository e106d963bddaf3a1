"""Standing records are found by their parties, and the records that mail opens by the parties' numbers."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

_YES = "yes y true t 1 1.0 x ✓ ✔ ja j oui si sí sì sim tak evet wahr waar vrai vero verdadero 是 はい"
_INDEX_STORED = """
INSERT INTO standing_parties
SELECT DISTINCT regexp_replace(party, '^.*:', ''), id
FROM records, jsonb_each_text(attributes) AS cell, jsonb_array_elements_text(parties) AS listed (party)
WHERE btrim(lower(key), ' ?:*') = 'standing' AND btrim(lower(value), ' .') = ANY(string_to_array(:yes, ' '))
"""


def upgrade() -> None:
    op.create_table(
        "standing_parties",
        sa.Column("party", sa.Text(), primary_key=True),
        sa.Column("record_id", sa.BigInteger(), sa.ForeignKey("records.id"), primary_key=True, index=True),
    )
    op.create_table(
        "party_numbers",
        sa.Column("standing_id", sa.BigInteger(), sa.ForeignKey("records.id"), primary_key=True),
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("kind", sa.Text(), primary_key=True),
        sa.Column("record_id", sa.BigInteger(), sa.ForeignKey("records.id"), nullable=False, unique=True),
        sa.Column("number", sa.Text(), nullable=False),
    )
    op.execute(sa.text(_INDEX_STORED).bindparams(yes=_YES))
