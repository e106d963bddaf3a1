"""The auditor's download."""

from starlette.responses import Response, StreamingResponse

from ops.console.pages.files import as_download
from ops.console.routing import Pages
from ops.console.visit import Visit
from pipeline.admin.evidence import scope_of
from pipeline.review.accounts import Role

pages = Pages()


@pages.get("/record/bundle", Role.VIEWER)
def bundle(visit: Visit) -> Response:
    from ops.bundle import Bundle

    assert visit.user
    with visit.runtime.reading() as connection:
        made = Bundle(visit.runtime, scope_of(connection, visit.text("reference")), visit.user)
    return StreamingResponse(iter(made), media_type="application/zip", headers=as_download(made.name))
