"""The one door to every page: the login, the role, the CSRF token and the security headers."""

import hmac
from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode

import structlog
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import ImmutableMultiDict
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from ops.console.visit import Console, Missing, Visit
from pipeline.core.errors import SetupError, StageError
from pipeline.ledger.retry import is_database_outage
from pipeline.review.accounts import Role
from pipeline.review.accounts.logins import user_of
from pipeline.review.states import Refused

log = structlog.get_logger()

Answer = Callable[[Visit], Response]
LARGEST_FORM = 2 * 1024 * 1024
HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
}


@dataclass(frozen=True)
class Endpoint:
    method: str
    path: str
    #: None for the login and the assets.
    role: Role | None
    answer: Answer


@dataclass
class Pages:
    all: list[Endpoint] = field(default_factory=list)

    def get(self, path: str, role: Role | None) -> Callable[[Answer], Answer]:
        return self._adding("GET", path, role)

    def post(self, path: str, role: Role | None) -> Callable[[Answer], Answer]:
        return self._adding("POST", path, role)

    def _adding(self, method: str, path: str, role: Role | None) -> Callable[[Answer], Answer]:
        def add(answer: Answer) -> Answer:
            self.all.append(Endpoint(method, path, role, answer))
            return answer

        return add


def route_for(page: Endpoint, console: Console) -> Route:
    async def endpoint(request: Request) -> Response:
        sent = request.scope["query_string"] if page.method == "GET" else await _body(request)
        response: Response = PlainTextResponse("The form is too large.", 413)
        if sent is not None:
            given = ImmutableMultiDict(parse_qsl(sent.decode("utf-8", "replace"), keep_blank_values=True))
            response = await run_in_threadpool(_answer, page, Visit(console, request, given))
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    return Route(page.path, endpoint, methods=[page.method], include_in_schema=False)


async def _body(request: Request) -> bytes | None:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > LARGEST_FORM:
            return None
    return bytes(body)


def _answer(page: Endpoint, visit: Visit) -> Response:
    try:
        return _refusal(page, visit) or page.answer(visit)
    except Missing:
        return _problem(visit, 404, "There is no such page. What was here may have been decided or purged.")
    except (Refused, SetupError) as cause:
        return visit.back(str(cause), error=True) if page.method == "POST" else _problem(visit, 400, str(cause))
    except StageError as cause:
        return _problem(visit, 503, cause.summary)
    except Exception as error:
        if is_database_outage(error):
            return _problem(visit, 503, "The database is out of reach. Try again in a moment.")
        log.exception("a page failed", page=page.path)
        return _problem(visit, 500, "Something went wrong. The log has the cause.")


def _refusal(page: Endpoint, visit: Visit) -> Response | None:
    if page.role:
        if token := visit.cookie("session"):
            with visit.runtime.reading() as connection:
                visit.user = user_of(connection, token)
        if visit.user is None:
            scope = visit.request.scope
            asked = f"{scope['path']}?{scope['query_string'].decode('latin-1')}".rstrip("?")
            if page.method == "GET" or page.path == "/logout":
                return visit.go(f"/login?{urlencode({'next': asked if page.method == 'GET' else '/'})}")
            return visit.go(f"/login?{urlencode({'next': visit.local('back'), 'lost': 'yes'})}")
        if not visit.has(page.role):
            return _problem(visit, 403, f"This needs the {page.role} role, and yours is {visit.user.role}.")
    if page.method == "POST":
        is_ours = visit.request.headers.get("sec-fetch-site", "same-origin") in ("same-origin", "none")
        if not (is_ours and visit.csrf and hmac.compare_digest(visit.csrf.encode(), visit.text("csrf").encode())):
            return _problem(visit, 403, "Nothing was recorded: the form is too old, or is not from this console.")
    return None


def _problem(visit: Visit, status: int, message: str) -> Response:
    is_post = visit.request.method == "POST"
    doubt = " What you sent may not have been recorded." if is_post and status >= 500 else ""
    back = visit.local("back") if is_post else "/"
    return visit.show("problem.html", status=status, message=message + doubt, code=status, back=back)
