"""The commands that manage the API's tokens."""

from datetime import UTC, datetime

import click

from models.scopes import Scope
from ops.cli.users import transaction


@click.group()
def tokens() -> None:
    """Which systems may use the API, and for what."""


@tokens.command()
@click.argument("name")
@click.option(
    "--scope",
    "scopes",
    type=click.Choice([scope.value for scope in Scope]),
    multiple=True,
    required=True,
    help="What it may do. Repeat it for several.",
)
@click.option("--days", type=click.IntRange(1, 36_500), help="Let it expire after so many days.")
def add(name: str, scopes: tuple[str, ...], days: int | None) -> None:
    """Make a token and print it. It cannot be shown again."""
    from pipeline.core.audit import COMMAND_LINE
    from pipeline.review.accounts.tokens import add_token

    with transaction("tokens") as connection:
        secret = add_token(connection, name, map(Scope, scopes), days=days, by=COMMAND_LINE)
    click.echo(secret)
    click.echo(f"Keep this token of {name} now: only its hash is stored.", err=True)


@tokens.command("list")
def list_tokens() -> None:
    """Print each token's name, scopes, last use and expiry."""
    from pipeline.review.accounts.tokens import all_tokens

    with transaction("tokens") as connection:
        for token in all_tokens(connection):
            used, expiry = _day(token.used_at), _day(token.expires_at)
            click.echo(f"{token.name}\t{' '.join(token.scopes)}\tlast used {used}\texpires {expiry}")


@tokens.command()
@click.argument("name")
def revoke(name: str) -> None:
    """End a token, at once and on every host."""
    from pipeline.core.audit import COMMAND_LINE
    from pipeline.review.accounts.tokens import revoke_token

    with transaction("tokens") as connection:
        revoke_token(connection, name, by=COMMAND_LINE)
    click.echo(f"Revoked {name}.")


def _day(moment: datetime | None) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%MZ}" if moment else "never"


COMMANDS = [tokens]
