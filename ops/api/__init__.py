"""The HTTP API, by which other systems give records and mail, and take items and events."""

from fastapi import FastAPI

from ops.api import book, events, exports, items, mail, manual, problems, tables
from ops.api.gate import TokenGate
from pipeline.core.version import VERSION
from workers.runtime import Runtime

DESCRIPTION = """\
Every request needs a token, as `Authorization: Bearer TOKEN`. Make one with `postroom tokens add NAME --scope SCOPE`.
Every request can safely be repeated."""


def create_api(runtime: Runtime) -> FastAPI:
    api = FastAPI(
        title="postroom",
        version=VERSION,
        description=DESCRIPTION,
        docs_url=None,
        redoc_url=None,
        responses=problems.described(401, 403, 422, 503),
        generate_unique_id_function=lambda route: route.name,
    )
    api.state.runtime = runtime
    for module in (tables, book, exports, mail, items, events):
        api.include_router(module.router)
    manual.add_to(api)
    problems.handle_in(api)
    api.add_middleware(TokenGate, runtime=runtime)
    return api
