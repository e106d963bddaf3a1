"""The commands that manage logins."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from sqlalchemy import Connection

ROLE = click.Choice(["viewer", "reviewer", "admin"], case_sensitive=False)


@click.group()
def users() -> None:
    """Who may log in to the console and to Flower."""


@users.command()
@click.argument("name")
@click.option("--role", type=ROLE, default="reviewer", show_default=True)
def add(name: str, role: str) -> None:
    """Add a user. The password is asked for, or read from standard input."""
    from pipeline.core.audit import COMMAND_LINE
    from pipeline.review.accounts.users import Role, add_user

    secret = _ask_password()
    with transaction("users") as connection:
        user = add_user(connection, name, Role(role), secret, by=COMMAND_LINE)
    click.echo(f"Added {user.name} as {user.role}.")


@users.command("list")
def list_users() -> None:
    """Print each user's name and role."""
    from pipeline.review.accounts.users import all_users

    with transaction("users") as connection:
        for user in all_users(connection):
            click.echo(f"{user.name}\t{user.role}")


@users.command()
@click.argument("name")
def password(name: str) -> None:
    """Set a user's password. It ends their sessions, and lifts a lock-out."""
    from pipeline.core.audit import COMMAND_LINE
    from pipeline.review.accounts.users import set_password

    secret = _ask_password()
    with transaction("users") as connection:
        set_password(connection, name, secret, by=COMMAND_LINE)
    click.echo(f"Set the password of {name}.")


@users.command("role")
@click.argument("name")
@click.argument("role", type=ROLE)
def change_role(name: str, role: str) -> None:
    """Change a user's role."""
    from pipeline.core.audit import COMMAND_LINE
    from pipeline.review.accounts.users import Role, set_role

    with transaction("users") as connection:
        set_role(connection, name, Role(role), by=COMMAND_LINE)
    click.echo(f"{name} is now {role}.")


@users.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove a user. Their decisions keep their name."""
    from pipeline.core.audit import COMMAND_LINE
    from pipeline.review.accounts.users import remove_user

    with transaction("users") as connection:
        remove_user(connection, name, by=COMMAND_LINE)
    click.echo(f"Removed {name}.")


def _ask_password() -> str:
    """Never an argument, which other users of the machine could see."""
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.buffer.readline().decode("utf-8-sig", "replace").rstrip("\r\n")


@contextmanager
def transaction(command: str) -> Iterator["Connection"]:
    from ops.session import configure, connect

    with connect(configure(command)) as session, session.runtime.engine.begin() as connection:
        yield connection


COMMANDS = [users]
