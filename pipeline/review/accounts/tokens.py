"""The tokens with which other systems use the API."""

import re
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, delete, func, select, update
from sqlalchemy.dialects.postgresql import insert

from models.base import AnyRow
from models.scopes import Scope
from models.tokens import api_tokens
from pipeline.core import audit
from pipeline.core.errors import SetupError
from pipeline.review.accounts.digests import digest

#: It lets a scanner of source code know a leaked token.
PREFIX = "postroom_"
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")
_IS_VALID = api_tokens.c.expires_at.is_(None) | (api_tokens.c.expires_at > func.now())
# A write for each request would make every read wait for the disk.
_USE_IS_NEWS = api_tokens.c.used_at.is_(None) | (api_tokens.c.used_at < func.now() - timedelta(minutes=1))


@dataclass(frozen=True)
class Token:
    name: str
    scopes: tuple[str, ...]
    created_at: datetime
    expires_at: datetime | None
    used_at: datetime | None

    @classmethod
    def of(cls, row: AnyRow) -> "Token":
        return cls(row.name, tuple(row.scopes), row.created_at, row.expires_at, row.used_at)


def add_token(connection: Connection, name: str, scopes: Iterable[Scope], *, days: int | None = None, by: str) -> str:
    """Returns the token, which is never known again."""
    granted = sorted({scope.value for scope in scopes})
    if not _NAME.fullmatch(name):
        raise SetupError("a token's name must be made of up to 64 letters, digits, dots, - and _")
    if Scope.MAIL_VOUCH in granted and Scope.MAIL_WRITE not in granted:
        raise SetupError(f"the scope {Scope.MAIL_VOUCH} is of no use without {Scope.MAIL_WRITE}")
    secret = PREFIX + secrets.token_hex(32)
    expires_at = func.now() + timedelta(days=days) if days else None
    add = insert(api_tokens).values(name=name, digest=digest(secret), scopes=granted, expires_at=expires_at)
    if not connection.scalar(add.on_conflict_do_nothing().returning(api_tokens.c.name)):
        raise SetupError(f"there is a token named {name} already. Revoke it, or choose another name")
    audit.record(connection, by, "token.added", token=name, scopes=granted, days=days)
    return secret


def revoke_token(connection: Connection, name: str, *, by: str) -> None:
    if not (_NAME.fullmatch(name) and connection.execute(delete(api_tokens).filter_by(name=name)).rowcount):
        raise SetupError("no token has that name. See them with: postroom tokens list")
    audit.record(connection, by, "token.revoked", token=name)


def all_tokens(connection: Connection) -> list[Token]:
    return [Token.of(row) for row in connection.execute(select(api_tokens).order_by(api_tokens.c.name))]


def find_token(connection: Connection, secret: str) -> Token | None:
    """Asked at each request, so that a revocation holds at once on every host."""
    is_it = api_tokens.c.digest == digest(secret)
    row = connection.execute(select(api_tokens, _USE_IS_NEWS.label("is_news")).where(is_it, _IS_VALID)).first()
    if row and row.is_news:
        connection.execute(update(api_tokens).where(is_it).values(used_at=func.now()))
    return Token.of(row) if row else None
