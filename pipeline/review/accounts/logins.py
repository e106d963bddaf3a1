"""Checks a password, and keeps the sessions of those who gave the right one."""

import secrets
from datetime import timedelta
from functools import cache

from argon2.exceptions import VerificationError
from sqlalchemy import Connection, delete, func, insert, select

from models.accounts import sessions, users
from pipeline.core import audit
from pipeline.review.accounts import throttle
from pipeline.review.accounts.digests import digest
from pipeline.review.accounts.users import HASHER, LONGEST_PASSWORD, Role, User, folded, secret_of


def authenticate(connection: Connection, name: str, password: str) -> User | None:
    """None for a wrong name or password, and for a name that has been tried too often of late.

    It counts the try, so commit whatever it answers, or pass a connection from `autocommit`.
    """
    name = folded(name[:200])
    if len(password) > LONGEST_PASSWORD or not throttle.may_try(connection, name):
        return None
    row = connection.execute(select(users).filter_by(name=name)).first()
    try:
        HASHER.verify(row.password_hash if row else _decoy(), secret_of(password))
    except VerificationError:
        if row:
            audit.record(connection, name, "login.refused")
        return None
    throttle.forgive(connection, name)
    return User(name, Role(row.role)) if row else None


def open_session(connection: Connection, user: User, lasts: timedelta) -> str:
    token = secrets.token_urlsafe(32)
    connection.execute(delete(sessions).where(sessions.c.expires_at < func.now()))
    row = {"digest": digest(token), "user_name": user.name, "expires_at": func.now() + lasts}
    connection.execute(insert(sessions).values(row))
    audit.record(connection, user.name, "login")
    return token


def user_of(connection: Connection, token: str) -> User | None:
    live = (sessions.c.digest == digest(token), sessions.c.expires_at > func.now())
    row = connection.execute(select(users.c.name, users.c.role).join(sessions).where(*live)).first()
    return User(row.name, Role(row.role)) if row else None


def close_session(connection: Connection, token: str) -> None:
    if name := connection.scalar(delete(sessions).filter_by(digest=digest(token)).returning(sessions.c.user_name)):
        audit.record(connection, name, "logout")


@cache
def _decoy() -> str:
    """An unknown name takes as long to refuse as a known one."""
    return HASHER.hash(secrets.token_bytes(32))
