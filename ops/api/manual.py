"""The OpenAPI page. All that it loads comes from this server."""

from importlib.resources import files

from fastapi import FastAPI, HTTPException, Response
from fastapi.responses import FileResponse, HTMLResponse

_POLICY = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"
_BUNDLED = ("swagger-ui-bundle.js", "swagger-ui.css")
_PAGE = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>postroom API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="docs/swagger-ui.css">
<div id="manual"></div>
<script src="docs/swagger-ui-bundle.js"></script>
<script src="docs/start.js"></script>
</html>
"""
# Left to itself, the page would send the schema's address to a validator on the Internet.
_START = 'SwaggerUIBundle({url: "openapi.json", dom_id: "#manual", validatorUrl: null, deepLinking: true});\n'


def serves(path: str) -> bool:
    return path in ("/docs", "/openapi.json") or path.startswith("/docs/")


def add_to(api: FastAPI) -> None:
    @api.get("/docs", include_in_schema=False)
    async def page() -> Response:
        return HTMLResponse(_PAGE, headers={"content-security-policy": _POLICY})

    @api.get("/docs/{name}", include_in_schema=False)
    async def asset(name: str) -> Response:
        if name == "start.js":
            return Response(_START, media_type="text/javascript")
        if name not in _BUNDLED:
            raise HTTPException(404)
        return FileResponse(str(files("fastapi_offline") / "static" / name))
