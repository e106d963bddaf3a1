"""The API's tokens."""

from sqlalchemy import ARRAY, Column, DateTime, Table, Text

from models.base import metadata, stamp

api_tokens = Table(
    "api_tokens",
    metadata,
    Column("name", Text, primary_key=True),
    # A hash of the token, so that a copy of the database opens nothing.
    Column("digest", Text, nullable=False, unique=True),
    Column("scopes", ARRAY(Text), nullable=False),
    stamp("created_at"),
    Column("expires_at", DateTime(timezone=True)),
    Column("used_at", DateTime(timezone=True)),
)
