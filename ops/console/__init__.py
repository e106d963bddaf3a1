"""The review console: pages drawn on the server, with a little script and one style sheet."""

from fastapi import FastAPI

from ops.console.pages import (
    access,
    admin,
    book,
    bundle,
    corpora,
    deciding,
    files,
    inbox,
    item,
    learning,
    reminders,
    reports,
)
from ops.console.routing import route_for
from ops.console.visit import Console
from workers.runtime import Runtime

PAGES = [
    page
    for module in (access, inbox, item, deciding, files, bundle, book, reminders, reports, learning, admin, corpora)
    for page in module.pages.all
]


def mount(app: FastAPI, runtime: Runtime) -> None:
    console = Console(runtime)
    app.router.routes.extend(route_for(page, console) for page in PAGES)
