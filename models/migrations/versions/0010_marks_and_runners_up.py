"""Marks on business keys get a table, runners-up a column, and a verdict's actions the form of any other decision."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

_RUNNER_UP = "Another reading is likelier"
_BY_HAND = {"confidence": 1.0, "band": "high", "evidence": "", "version": "person", "state": "published"}
_VERDICTS = sa.text("SELECT id, original, final FROM verdicts WHERE id > :after ORDER BY id LIMIT 500")
_REWRITE = sa.text(
    "UPDATE verdicts SET original = CAST(:original AS jsonb), final = CAST(:final AS jsonb) WHERE id = :id"
)


def upgrade() -> None:
    op.create_table(
        "key_marks",
        sa.Column("number", sa.Text(), primary_key=True),
        sa.Column("action", sa.Text(), primary_key=True),
        sa.Column("origin", sa.Text(), primary_key=True),
        sa.Column("is_withdrawn", sa.Boolean(), nullable=False),
        sa.Column("record_id", sa.BigInteger(), sa.ForeignKey("records.id"), nullable=False),
        sa.Column("total", sa.Numeric(), nullable=True),
    )
    op.execute("""
        WITH marks AS (DELETE FROM bills WHERE event_id = '' RETURNING *)
        INSERT INTO key_marks SELECT number, action, twin, starts_with(twin, 'evt_'), record_id, total FROM marks
    """)
    op.add_column("decisions", sa.Column("is_runner_up", sa.Boolean(), server_default="false", nullable=False))
    op.execute(f"""UPDATE decisions SET is_runner_up = true WHERE holds @> '[{{"detail": "{_RUNNER_UP}"}}]'""")
    # Each stood for a verdict, which says the same.
    op.execute("DELETE FROM decisions WHERE topic = 'review'")
    connection, after = op.get_bind(), 0
    while rows := connection.execute(_VERDICTS, {"after": after}).all():
        connection.execute(_REWRITE, [_rewritten(*row) for row in rows])
        after = rows[-1].id


def _rewritten(verdict_id: int, original: dict[str, Any], final: dict[str, Any]) -> dict[str, Any]:
    original["offers"] = [
        {**offer, "is_runner_up": any(hold["detail"] == _RUNNER_UP for hold in offer["holds"])}
        for offer in original["offers"]
        if offer["topic"] != "review"
    ]
    for act in final["acts"]:
        act["anchor"]["evidence"] = act.pop("reference")
        act.update(_BY_HAND, earlier_event_id=act.pop("replaces"))
    return {"id": verdict_id, "original": json.dumps(original), "final": json.dumps(final)}
