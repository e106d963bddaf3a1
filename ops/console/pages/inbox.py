"""The inbox, what was decided, and search."""

from starlette.responses import Response

from ops.console.routing import Pages
from ops.console.visit import Visit
from pipeline.review import inbox
from pipeline.review.accounts import Role
from pipeline.review.inbox import View
from pipeline.review.search import PAGE, search
from pipeline.review.sorting.clerk import is_behind
from pipeline.review.states import VerdictKind
from pipeline.review.triage.tasks import Group

pages = Pages()

#: The rows of each group when all are shown, and of one that is shown alone.
FEW, MANY = 15, 100


@pages.get("/", Role.VIEWER)
def waiting(visit: Visit) -> Response:
    view, only = visit.choice("view", View) or View.ALL, visit.choice("group", Group)
    size, page = (MANY, visit.number("page")) if only else (FEW, 0)
    narrowed = {name: visit.text(name).strip()[:320] for name in ("mailbox", "party")}
    narrowing = inbox.Narrowing(**narrowed)
    with visit.runtime.reading() as connection:
        found = inbox.read_inbox(connection, visit.name, view, only=only, size=size, page=page, narrowing=narrowing)
        notices, behind, mailboxes = inbox.notices(connection), is_behind(connection), inbox.mailboxes(connection)
    shadow = visit.runtime.settings.deciding.shadow
    return visit.show(
        "inbox.html",
        inbox=found,
        view=view,
        only=only,
        page=page,
        size=size,
        notices=notices,
        shadow=shadow,
        behind=behind,
        narrowed=narrowed,
        mailboxes=mailboxes,
    )


@pages.get("/next", Role.VIEWER)
def following(visit: Visit) -> Response:
    with visit.runtime.reading() as connection:
        item_id = inbox.next_after(connection, visit.name, visit.text("after"))
    return visit.go(f"/items/{item_id}" if item_id else "/")


@pages.get("/returned", Role.REVIEWER)
def returned(visit: Visit) -> Response:
    """What a page asks for once an undo window has ended."""
    return visit.show("returned.html", flash=None)


@pages.get("/decided", Role.VIEWER)
def decided(visit: Visit) -> Response:
    kind = visit.choice("kind", VerdictKind)
    with visit.runtime.reading() as connection:
        rows = inbox.decided(connection, kind=kind, before=visit.number("before"), limit=PAGE + 1)
    lasts = visit.runtime.settings.retention.period("discarded")
    return visit.show("decided.html", rows=rows[:PAGE], more=len(rows) > PAGE, kind=kind, lasts=lasts)


@pages.get("/search", Role.VIEWER)
def results(visit: Visit) -> Response:
    typed, page = visit.text("q")[:500], visit.number("page")
    with visit.runtime.reading() as connection:
        rows = search(connection, typed, page=page, masking=not visit.has(Role.REVIEWER))
        behind = is_behind(connection)
    return visit.show("search.html", rows=rows[:PAGE], more=len(rows) > PAGE, q=typed, page=page, behind=behind)
