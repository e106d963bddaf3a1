"""One request to the console: who made it, what they sent, and the ways to answer."""

import hashlib
import hmac
import json
import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from starlette.datastructures import ImmutableMultiDict
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from ops.console import wording
from pipeline.core.text import storable
from pipeline.review.accounts import Role, User
from pipeline.review.aftermath import Aftermath, aftermath_of
from pipeline.review.states import Refused
from workers.runtime import Runtime

if TYPE_CHECKING:
    from pipeline.review.sorting.clerk import Clerk

Choice = TypeVar("Choice", bound=StrEnum)

# Browsers read a backslash as a slash, and drop tabs, so either could make a path into another site's address.
_LOCAL_PATH = re.compile(r"/(?!/)[!-\[\]-~]*")
_LONGEST_FLASH = 600


class Missing(Exception):
    """There is no such page."""


class Flash(NamedTuple):
    """A message for the next page."""

    message: str
    error: bool
    #: A batch of a corpus's, which the message offers to undo.
    batch: str | None


@dataclass
class Console:
    runtime: Runtime

    @cached_property
    def clerk(self) -> "Clerk":
        """For the one item that a person has open. The `clerk` process sorts the rest."""
        return self.runtime.make_clerk()


@dataclass
class Visit:
    console: Console
    request: Request
    #: The form of a POST, or the query of a GET.
    given: ImmutableMultiDict[str, str]
    user: User | None = None

    @property
    def runtime(self) -> Runtime:
        return self.console.runtime

    @property
    def name(self) -> str:
        assert self.user
        return self.user.name

    def has(self, role: Role) -> bool:
        return self.user is not None and self.user.has(role)

    def part(self, name: str) -> str:
        """A part of the path."""
        return storable(self.request.path_params[name])

    def text(self, name: str) -> str:
        return storable(self.given.get(name, ""))

    def number(self, name: str, default: int = 0) -> int:
        if not (text := self.text(name).strip()):
            return default
        if not re.fullmatch(r"[0-9]{1,15}", text):
            raise Refused(f"The {name} must be a whole number.")
        return int(text)

    def choice(self, name: str, kind: type[Choice]) -> Choice | None:
        try:
            return kind(self.text(name)) if self.text(name) else None
        except ValueError:
            raise Refused(f"The {name} must be one of {', '.join(kind)}.") from None

    def cookie(self, name: str) -> str:
        return self.request.cookies.get(self._cookie_name(name), "")

    def set_cookie(self, response: Response, name: str, value: str, seconds: int | None = None) -> None:
        secure = self.runtime.settings.review.secure_cookies or self.request.url.scheme == "https"
        response.set_cookie(
            self._cookie_name(name), value, seconds if value else 0, secure=secure, httponly=True, samesite="lax"
        )

    @property
    def csrf(self) -> str:
        return token_for(self.cookie("session" if self.user else "visitor"))

    def local(self, name: str, otherwise: str = "/") -> str:
        """An address that the request names, if it is one of ours."""
        return self.text(name) if _LOCAL_PATH.fullmatch(self.text(name)) else otherwise

    def go(self, path: str, message: str = "", *, error: bool = False, batch: str | None = None) -> Response:
        response = RedirectResponse(path, 303)
        if message:
            flash = json.dumps(Flash(storable(message)[:_LONGEST_FLASH], error, batch), ensure_ascii=False)
            self.set_cookie(response, "flash", urlsafe_b64encode(flash.encode()).decode().rstrip("="), 60)
        return response

    def back(self, message: str = "", *, error: bool = False) -> Response:
        return self.go(self.local("back"), message, error=error)

    def show(self, template: str, *, status: int = 200, **values: Any) -> Response:
        from ops.console.rendering import render, render_masked

        aftermath = Aftermath()
        if self.has(Role.REVIEWER) and status < 500:
            with self.runtime.reading() as connection:
                aftermath = aftermath_of(connection, self.name)
        query = self.request.scope["query_string"].decode("latin-1")
        shared = {
            "section": None,
            "user": self.user,
            "csrf": self.csrf,
            "can_review": self.has(Role.REVIEWER),
            "is_admin": self.has(Role.ADMIN),
            "here": self.request.scope["path"] + (f"?{query}" if query else ""),
            "corpora": self.runtime.settings.corpora,
            "flash": self._flash(),
            "aftermath": aftermath,
            "plainly": partial(wording.plainly, actions=self.runtime.actions if self.user else ()),
        }
        # A page that reports a fault of ours holds no mail, and the database may be the fault.
        if self.user and not self.has(Role.REVIEWER) and status < 500:
            with self.runtime.reading() as connection:
                response = HTMLResponse(render_masked(connection, template, {**shared, **values}), status)
        else:
            response = HTMLResponse(render(template, {**shared, **values}), status)
        if self.cookie("flash") and "flash" not in values:
            self.set_cookie(response, "flash", "")
        return response

    def _flash(self) -> Flash | None:
        with suppress(ValueError, TypeError):
            return Flash(*json.loads(urlsafe_b64decode(self.cookie("flash") + "==")))
        return None

    def _cookie_name(self, name: str) -> str:
        """Cookies ignore the port, so two homes on one host would log each other out."""
        port = self.request.headers.get("host", "").rpartition(":")[2]
        return f"postroom_{name}_{port}" if port.isascii() and port.isdigit() else f"postroom_{name}"


def token_for(secret: str) -> str:
    """What a form must carry. Only a page that was drawn for the holder of this cookie has it."""
    return hmac.new(secret.encode("utf-8", "replace"), b"csrf", hashlib.sha256).hexdigest() if secret else ""
