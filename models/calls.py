"""Calls to hosted models: what each cost, what it answered, and whether the next may go."""

from sqlalchemy import (
    Column,
    Date,
    DateTime,
    Double,
    ForeignKey,
    Index,
    Integer,
    Numeric,
    Table,
    Text,
    UniqueConstraint,
)

from models.base import item_id, metadata, serial_id, stamp

# It holds no mail content, and outlives its item so that the accounts stay whole.
model_calls = Table(
    "model_calls",
    metadata,
    serial_id(),
    Column("item_id", Text, ForeignKey("items.id", ondelete="SET NULL"), index=True),
    Column("step", Text, nullable=False),
    Column("model", Text, nullable=False),
    Column("prompt_version", Text, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("input_tokens", Integer, nullable=False),
    Column("output_tokens", Integer, nullable=False),
    # Those of the input tokens that the provider read from its cache, and wrote to it.
    Column("cache_read_tokens", Integer, nullable=False, server_default="0"),
    Column("cache_write_tokens", Integer, nullable=False, server_default="0"),
    # In US dollars.
    Column("cost", Numeric, nullable=False),
    Column("seconds", Double, nullable=False),
    stamp("called_at"),
    Index("model_calls_called_at_idx", "called_at"),
)

# An answer quotes its mail, so it goes when its item does.
model_answers = Table(
    "model_answers",
    metadata,
    # A hash of the model and the whole prompt.
    Column("key", Text, primary_key=True),
    item_id(primary_key=True, index=True),
    # Null where the model gave no usable answer.
    Column("answer", Text),
    Column("expires_at", DateTime(timezone=True), nullable=False, index=True),
)

# What a model made of a mail, by the action's name. Its standing is worked out from the latest of these.
model_readings = Table(
    "model_readings",
    metadata,
    serial_id(),
    item_id(),
    Column("step", Text, nullable=False),
    Column("model", Text, nullable=False),
    Column("label", Text, nullable=False),
    # What another reader made of it, if that one was sure.
    Column("expected", Text),
    UniqueConstraint("item_id", "step"),
    Index("model_readings_model_idx", "model", "step", "id"),
)

# The sum of each UTC day's calls, so that checking the budget reads one row.
model_spending = Table(
    "model_spending",
    metadata,
    Column("day", Date, primary_key=True),
    Column("cost", Numeric, nullable=False),
)

# Each model's pace and health, shared by the fleet. The times are seconds since 1970, by the database's clock.
model_gates = Table(
    "model_gates",
    metadata,
    Column("model", Text, primary_key=True),
    Column("next_call", Double, nullable=False, server_default="0"),
    Column("last_return", Double, nullable=False, server_default="0"),
    Column("closed_until", Double, nullable=False, server_default="0"),
    Column("probe_until", Double, nullable=False, server_default="0"),
    Column("failing_since", Double, nullable=False, server_default="0"),
    Column("failures", Integer, nullable=False, server_default="0"),
    # Why the provider's account takes no calls, or empty.
    Column("unpaid", Text, nullable=False, server_default=""),
)
