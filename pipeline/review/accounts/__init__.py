"""The logins that the console and Flower share."""

from pipeline.review.accounts.logins import authenticate
from pipeline.review.accounts.users import Role, User

__all__ = ["Role", "User", "authenticate"]
