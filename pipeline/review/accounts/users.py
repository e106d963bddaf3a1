"""People, their roles and their passwords."""

import re
import unicodedata
from dataclasses import dataclass
from enum import StrEnum

from argon2 import PasswordHasher
from sqlalchemy import Connection, delete, select, update
from sqlalchemy.dialects.postgresql import insert

from models.accounts import sessions, users
from pipeline.core import audit
from pipeline.core.errors import SetupError
from pipeline.core.text import storable
from pipeline.review.accounts import throttle

SHORTEST_PASSWORD, LONGEST_PASSWORD = 10, 1024
HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
# No colon, which would end the name in a Basic header, and no space, which tells the system's own acts apart.
_NAME = re.compile(r"\w[\w.@+-]{0,63}")


class Role(StrEnum):
    """Each may do all that those before it may."""

    VIEWER = "viewer"
    REVIEWER = "reviewer"
    ADMIN = "admin"


@dataclass(frozen=True)
class User:
    name: str
    role: Role

    def has(self, role: Role) -> bool:
        return list(Role).index(self.role) >= list(Role).index(role)


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", storable(name)).strip().casefold()


def secret_of(password: str) -> bytes:
    """Keyboards differ in how they compose an accent."""
    return unicodedata.normalize("NFKC", password).encode("utf-8", "replace")


def all_users(connection: Connection) -> list[User]:
    rows = connection.execute(select(users.c.name, users.c.role).order_by(users.c.name))
    return [User(name, Role(role)) for name, role in rows]


def add_user(connection: Connection, name: str, role: Role, password: str, *, by: str) -> User:
    user = User(folded(name), role)
    if not _NAME.fullmatch(user.name):
        raise SetupError("a name is up to 64 letters, digits and the signs . _ @ + -, with no space")
    row = insert(users).values(name=user.name, role=role.value, password_hash=_hashed(password, user.name))
    if not connection.scalar(row.on_conflict_do_nothing().returning(users.c.name)):
        raise SetupError(f"there is a user named {user.name} already")
    throttle.forgive(connection, user.name)
    audit.record(connection, by, "user.added", user=user.name, role=role.value)
    return user


def set_password(connection: Connection, name: str, password: str, *, by: str) -> None:
    """It logs the user out everywhere, and lifts a lock-out."""
    name = _existing(connection, name)
    connection.execute(update(users).filter_by(name=name).values(password_hash=_hashed(password, name)))
    connection.execute(delete(sessions).filter_by(user_name=name))
    throttle.forgive(connection, name)
    audit.record(connection, by, "user.password_set", user=name)


def set_role(connection: Connection, name: str, role: Role, *, by: str) -> None:
    name = _existing(connection, name)
    if role is not Role.ADMIN:
        _keep_an_admin(connection, name)
    connection.execute(update(users).filter_by(name=name).values(role=role.value))
    audit.record(connection, by, "user.role_set", user=name, role=role.value)


def remove_user(connection: Connection, name: str, *, by: str) -> None:
    name = _existing(connection, name)
    _keep_an_admin(connection, name)
    connection.execute(delete(users).filter_by(name=name))
    audit.record(connection, by, "user.removed", user=name)


def _existing(connection: Connection, name: str) -> str:
    if not connection.scalar(select(users.c.name).filter_by(name=folded(name))):
        raise SetupError(f"there is no user named {folded(name)}")
    return folded(name)


def _keep_an_admin(connection: Connection, leaving: str) -> None:
    admins = select(users.c.name).filter_by(role=Role.ADMIN.value).order_by(users.c.name).with_for_update()
    if connection.scalars(admins).all() == [leaving]:
        raise SetupError(f"{leaving} is the only admin. Make another one first")


def _hashed(password: str, name: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise SetupError(f"a password has from {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters")
    if folded(password) == name or len(set(password)) < 4:
        raise SetupError("that password is too easy to guess")
    return HASHER.hash(secret_of(password))
