"""Who may log in, who is logged in, and what each of them did."""

from sqlalchemy import Column, DateTime, ForeignKey, Integer, Table, Text

from models.base import Json, metadata, serial_id, stamp

users = Table(
    "users",
    metadata,
    Column("name", Text, primary_key=True),
    Column("role", Text, nullable=False),
    Column("password_hash", Text, nullable=False),
    stamp("created_at"),
)

sessions = Table(
    "sessions",
    metadata,
    # A hash of the cookie, so that a copy of the database logs nobody in.
    Column("digest", Text, primary_key=True),
    Column("user_name", Text, ForeignKey("users.name", ondelete="CASCADE"), nullable=False, index=True),
    Column("expires_at", DateTime(timezone=True), nullable=False),
)

login_tries = Table(
    "login_tries",
    metadata,
    # A hash of the name as typed, which may be nobody's name, or a password in the wrong box.
    Column("digest", Text, primary_key=True),
    Column("tries", Integer, nullable=False),
    stamp("tried_at"),
)

# It holds ids and names, never mail content, so it outlives what it speaks of.
audit_log = Table(
    "audit_log",
    metadata,
    serial_id(),
    stamp("at"),
    Column("actor", Text, nullable=False),
    Column("act", Text, nullable=False),
    Column("item_id", Text, index=True),
    Column("detail", Json, nullable=False),
)
