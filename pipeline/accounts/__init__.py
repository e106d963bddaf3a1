"""The logins that the console and Flower share."""

from pipeline.accounts.logins import authenticate
from pipeline.accounts.users import Role, User

__all__ = ["Role", "User", "authenticate"]
