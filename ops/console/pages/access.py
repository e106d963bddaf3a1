"""Logging in and out, one's own password, and the assets."""

import secrets
from datetime import timedelta

from starlette.responses import Response

from ops.console.routing import Pages
from ops.console.visit import Missing, Visit, token_for
from pipeline.review.accounts import Role, authenticate, logins, users
from pipeline.review.states import Refused

pages = Pages()


@pages.get("/static/{name}", None)
def static(visit: Visit) -> Response:
    from ops.console.rendering import ASSETS, asset

    if (name := visit.part("name")) not in ASSETS:
        raise Missing
    return Response(asset(name), media_type=ASSETS[name], headers={"cache-control": "max-age=86400"})


@pages.get("/login", None)
def login_form(visit: Visit) -> Response:
    return _form(visit)


@pages.post("/login", None)
def log_in(visit: Visit) -> Response:
    lasts = timedelta(hours=visit.runtime.settings.review.session_hours)
    with visit.runtime.reading() as connection:
        user = authenticate(connection, visit.text("name"), visit.text("password"))
        token = user and logins.open_session(connection, user, lasts)
    if not token:
        return _form(visit, status=401)
    lost = "Your login had run out, so what you last sent was not recorded. Send it again."
    response = visit.go(visit.local("next"), lost if visit.text("lost") else "", error=True)
    visit.set_cookie(response, "session", token, int(lasts.total_seconds()))
    return response


@pages.post("/logout", Role.VIEWER)
def log_out(visit: Visit) -> Response:
    with visit.runtime.engine.begin() as connection:
        logins.close_session(connection, visit.cookie("session"))
    response = visit.go("/login")
    visit.set_cookie(response, "session", "")
    return response


@pages.get("/account", Role.VIEWER)
def account(visit: Visit) -> Response:
    return visit.show("account.html")


@pages.post("/account", Role.VIEWER)
def change_password(visit: Visit) -> Response:
    with visit.runtime.reading() as connection:
        if not authenticate(connection, visit.name, visit.text("current")):
            raise Refused("That is not your current password.")
    if visit.text("password") != visit.text("again"):
        raise Refused("The two new passwords differ.")
    with visit.runtime.engine.begin() as connection:
        users.set_password(connection, visit.name, visit.text("password"), by=visit.name)
    return visit.go("/login", "Your password is changed. Log in with it.")


def _form(visit: Visit, status: int = 200) -> Response:
    with visit.runtime.reading() as connection:
        has_users = bool(users.all_users(connection))
    visitor = visit.cookie("visitor") or secrets.token_urlsafe(24)
    values = {
        "has_users": has_users,
        "refused": status != 200,
        "next": visit.local("next"),
        "lost": visit.text("lost"),
        "typed": visit.text("name"),
    }
    response = visit.show("login.html", status=status, csrf=token_for(visitor), **values)
    visit.set_cookie(response, "visitor", visitor)
    return response
