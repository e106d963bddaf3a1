"""What the mail sources remember."""

from sqlalchemy import ARRAY, Boolean, Column, DateTime, ForeignKey, Index, Table, Text, text

from models.base import Json, metadata, stamp

sources = Table(
    "sources",
    metadata,
    # Such as `imap:buying/INBOX`. It starts with its kind.
    Column("name", Text, primary_key=True),
    Column("cursor", Json),
    Column("fetched_at", DateTime(timezone=True)),
    # The last error stays once it is over. `failing_since` is null by then.
    Column("error", Text),
    Column("failed_at", DateTime(timezone=True)),
    Column("failing_since", DateTime(timezone=True)),
)

# What a source has stored, where its listings name a mail again and again.
taken_mails = Table(
    "taken_mails",
    metadata,
    Column("source", Text, ForeignKey("sources.name", ondelete="CASCADE"), primary_key=True),
    Column("key", Text, primary_key=True),
)

# The latest OAuth2 refresh token, encrypted with the one in the settings, from which it descends.
refresh_tokens = Table(
    "refresh_tokens",
    metadata,
    Column("id", Text, primary_key=True),
    Column("sealed", Text, nullable=False),
)

# Mail from a Sent folder that does not yet name one known record.
waiting_sent_mails = Table(
    "waiting_sent_mails",
    metadata,
    Column("message_id", Text, primary_key=True),
    Column("mail", Json, nullable=False),
    Column("reason", Text, nullable=False),
    # What it waits for, as `unmatched_keys` spells it.
    Column("keys", ARRAY(Text), nullable=False),
    # One of its keys has arrived.
    Column("due", Boolean, nullable=False),
    stamp("recorded_at"),
    Index("waiting_sent_mails_keys_idx", "keys", postgresql_using="gin"),
    Index("waiting_sent_mails_due_idx", "recorded_at", postgresql_where=text("due")),
)
