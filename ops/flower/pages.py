"""The pages that postroom adds to Flower."""

import asyncio
from datetime import timedelta
from http import HTTPStatus
from typing import Any

from flower.utils.tasks import get_task_by_id
from flower.views import BaseHandler
from sqlalchemy.exc import DBAPIError
from tornado import httputil, web

from models.states import Stage
from pipeline.core.errors import SetupError
from pipeline.ledger import replay
from pipeline.ledger.failures import failure_groups, latest_replays
from pipeline.ledger.outages import current_outages
from pipeline.review.accounts import Role, User, authenticate
from pipeline.review.accounts.logins import close_session, open_session, user_of
from workers.runtime import Runtime

COOKIE = "postroom_flower"
SESSION = timedelta(hours=12)


def admin_of(request: httputil.HTTPServerRequest, runtime: Runtime) -> User | None:
    if COOKIE not in request.cookies:
        return None
    try:
        with runtime.reading() as connection:
            user = user_of(connection, request.cookies[COOKIE].value)
    except DBAPIError:
        return None
    return user if user and user.has(Role.ADMIN) else None


class FlowerPage(BaseHandler):  # type: ignore[misc]
    @property
    def runtime(self) -> Runtime:
        runtime: Runtime = self.application.runtime
        return runtime

    @property
    def admin(self) -> str:
        if (user := admin_of(self.request, self.runtime)) is None:
            raise web.HTTPError(HTTPStatus.FORBIDDEN)
        return user.name

    def set_default_headers(self) -> None:
        super().set_default_headers()
        self.set_header("X-Frame-Options", "DENY")

    def check_xsrf_cookie(self) -> None:
        """Flower skips the check when it has no login of its own."""
        web.RequestHandler.check_xsrf_cookie(self)

    def write_error(self, status_code: int, **_details: Any) -> None:
        """Flower's own page shows the traceback."""
        self.finish(f"{status_code} {HTTPStatus(status_code).phrase}")

    def field(self, name: str) -> str | None:
        return self.get_body_argument(name, "").replace("\x00", "") or None


class ToLogin(web.RequestHandler):
    def check_xsrf_cookie(self) -> None:
        """Nothing is changed here."""

    def prepare(self) -> None:
        self.redirect("/login", status=303)


class Login(FlowerPage):
    def get(self) -> None:
        self.render("login.html", problem=None)

    async def post(self) -> None:
        token = await asyncio.to_thread(
            self._log_in, self.field("name") or "", self.get_body_argument("password", "", False)
        )
        if token is None:
            self.set_status(HTTPStatus.FORBIDDEN)
            self.render("login.html", problem="That is not an admin's name and password, or it was tried too often.")
            return
        secure = self.request.headers.get("X-Forwarded-Proto") == "https"
        self.set_cookie(COOKIE, token, httponly=True, samesite="Lax", secure=secure)
        self.redirect("/failures", status=303)

    def _log_in(self, name: str, password: str) -> str | None:
        with self.runtime.engine.begin() as connection:
            user = authenticate(connection, name, password)
            return open_session(connection, user, SESSION) if user and user.has(Role.ADMIN) else None


class Logout(FlowerPage):
    def post(self) -> None:
        with self.runtime.engine.begin() as connection:
            close_session(connection, self.get_cookie(COOKIE, ""))
        self.clear_cookie(COOKIE)
        self.redirect("/login", status=303)


class TaskPage(FlowerPage):
    def get(self, task_id: str) -> None:
        with self.runtime.reading() as connection:
            groups = failure_groups(connection, replay.Selection(task_id=task_id))
        if task := get_task_by_id(self.application.events, task_id):
            self.render("task.html", task=self.format_task(task), read_only=True, groups=groups, task_id=task_id)
        else:
            self.render("forgotten.html", groups=groups, task_id=task_id)


class Failures(FlowerPage):
    def get(self, problem: str | None = None) -> None:
        with self.runtime.reading() as connection:
            groups = failure_groups(connection, replay.Selection())
            known = {"outages": current_outages(connection), "replays": latest_replays(connection)}
        done = {verb: self.get_argument(verb, type=int) for verb in ("replayed", "skipped")}
        self.render("failures.html", groups=groups, problem=problem, **done, **known)

    async def post(self) -> None:
        note, skipping = self.field("note"), self.field("skip")
        act = replay.skip if skipping else replay.replay
        try:
            found = await asyncio.to_thread(act, self.runtime.ledger, self._selection(), by=self.admin, note=note or "")
        except SetupError as error:
            self.set_status(HTTPStatus.BAD_REQUEST)
            self.get(str(error).capitalize())
        else:
            self.redirect(f"/failures?{'skipped' if skipping else 'replayed'}={len(found)}", status=303)

    def _selection(self) -> replay.Selection:
        job, stage = self.field("job"), self.field("stage")
        try:
            return replay.Selection(
                job_ids=[int(job[:18])] if job else None,
                task_id=self.field("task"),
                stage=Stage(stage) if stage else None,
                error_type=self.field("error_type"),
            )
        except ValueError:
            raise web.HTTPError(HTTPStatus.BAD_REQUEST) from None


ROUTES = [("/login", Login), ("/logout", Logout), ("/failures", Failures), (r"/task/([\w-]+)", TaskPage)]
