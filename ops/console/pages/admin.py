"""The audit log, and the people."""

from starlette.responses import Response

from ops.console.routing import Pages
from ops.console.visit import Missing, Visit
from pipeline.core import audit
from pipeline.review.accounts import Role, users

pages = Pages()

PAGE = 100


@pages.get("/audit", Role.ADMIN)
def audit_log(visit: Visit) -> Response:
    filters = {name: visit.text(name).strip() for name in ("actor", "act", "item")}
    with visit.runtime.reading() as connection:
        rows = audit.entries(
            connection,
            actor=filters["actor"],
            act=filters["act"],
            about=filters["item"],
            before=visit.number("before"),
            limit=PAGE + 1,
        )
    return visit.show("audit.html", rows=rows[:PAGE], more=len(rows) > PAGE, filters=filters)


@pages.get("/people", Role.ADMIN)
def people(visit: Visit) -> Response:
    with visit.runtime.reading() as connection:
        everyone = users.all_users(connection)
    return visit.show("people.html", people=everyone, roles=list(Role))


@pages.post("/people/{how}", Role.ADMIN)
def change_people(visit: Visit) -> Response:
    name, role, by = visit.text("name"), visit.choice("role", Role) or Role.VIEWER, visit.name
    with visit.runtime.engine.begin() as connection:
        match visit.part("how"):
            case "add":
                users.add_user(connection, name, role, visit.text("password"), by=by)
            case "role":
                users.set_role(connection, name, role, by=by)
            case "password":
                users.set_password(connection, name, visit.text("password"), by=by)
            case "remove":
                users.remove_user(connection, name, by=by)
            case _:
                raise Missing
    return visit.back("Saved.")
