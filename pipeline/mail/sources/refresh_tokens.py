"""Keeps the refresh token that an OAuth2 server hands out in place of the configured one, for every host to use."""

import base64
import hmac

from cryptography.fernet import Fernet
from sqlalchemy import Connection, select
from sqlalchemy.dialects.postgresql import insert

from models.sources import refresh_tokens
from pipeline.core.database import Lock, lock


class TokenChain:
    """The descendants of one configured token. Without that token, what the database holds is of no use."""

    def __init__(self, connection: Connection, configured: str) -> None:
        self._connection = connection
        self._id = hmac.digest(configured.encode(), b"id", "sha256").hex()
        self._cipher = Fernet(base64.urlsafe_b64encode(hmac.digest(configured.encode(), b"key", "sha256")))
        # Some servers take each token once, and revoke them all when one comes twice.
        lock(connection, Lock.REFRESH_TOKEN, [self._id])

    def latest(self) -> str | None:
        sealed = self._connection.scalar(select(refresh_tokens.c.sealed).where(refresh_tokens.c.id == self._id))
        return self._cipher.decrypt(sealed).decode() if sealed else None

    def keep(self, token: str) -> None:
        sealed = {"sealed": self._cipher.encrypt(token.encode()).decode()}
        statement = insert(refresh_tokens).values(id=self._id, **sealed)
        self._connection.execute(statement.on_conflict_do_update(index_elements=["id"], set_=sealed))
