import os
import re

import psycopg
import schemathesis
from click.testing import CliRunner
from fastapi.testclient import TestClient
from hypothesis import Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance
from sqlalchemy import func, select, update

from models.accounts import audit_log
from models.scopes import Scope
from models.tokens import api_tokens
from ops.api.exports import TABLE_TYPES
from ops.cli import postroom
from ops.web import create_app
from tests.support import post

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "5"))
IDS = {
    "reference": "PO-1",
    "point_id": "pt_" + "0" * 24,
    "item_id": "0" * 24,
    "document_id": "0" * 64,
    "event_id": "evt_" + "0" * 32,
}
MANUAL = ["/docs", "/docs/start.js", "/docs/swagger-ui-bundle.js", "/docs/swagger-ui.css", "/openapi.json"]


def operations(client):
    paths = client.get("/api/openapi.json").json()["paths"]
    return [
        (method, f"/api{path}".format(**IDS), operation["security"][0]["token"])
        for path, methods in paths.items()
        for method, operation in methods.items()
    ]


def test_nothing_under_api_answers_without_a_token(office, client):
    stranger = TestClient(create_app(office.runtime), base_url="http://127.0.0.1", follow_redirects=False)
    paths = {path for _, path, _ in operations(client)} | {f"/api{path}" for path in (*MANUAL, "/", "/unknown")}
    answers = {
        stranger.request(method, path, headers={"authorization": authorization}).status_code
        for path in paths
        for method, authorization in [
            ("GET", ""),
            ("POST", ""),
            ("GET", f"Bearer {client.token}0"),
            ("PUT", "Basic é".encode()),
        ]
    }
    assert answers == {401}
    assert stranger.get("/api/events", headers=client.headers).status_code == 200


def test_each_route_needs_its_own_scope(client, client_with):
    routes = operations(client)
    for scope in {scope for _, _, [scope] in routes}:
        holder = client_with(Scope(scope))
        allowed = {path for method, path, _ in routes if holder.request(method, path).status_code != 403}
        assert allowed == {path for _, path, needed in routes if needed == [scope]}


def test_a_browsers_login_opens_the_manual_and_nothing_else(client, client_with):
    browser = client_with()
    assert browser.get("/api/docs").headers["www-authenticate"].startswith("Basic")
    browser.auth = ("", client.token)
    assert {browser.get(f"/api{path}").status_code for path in MANUAL} == {200}
    assert browser.post("/api/mail", content=post.ready_mail()).status_code == 401
    page = browser.get("/api/docs")
    assert "default-src 'self'" in page.headers["content-security-policy"]
    assert {f"/{link}" for link in re.findall(r'(?:src|href)="(?!data:)([^"]+)"', page.text)} < set(MANUAL)


def test_a_token_is_stored_hashed_and_ends_when_it_is_revoked_or_expires(office, client_with, monkeypatch):
    monkeypatch.setattr("pipeline.core.logs.configure", lambda **_: None)
    monkeypatch.setattr("ops.session.make_home", lambda _: None)

    def command(*arguments):
        return CliRunner().invoke(postroom, ["tokens", *arguments], env=office.environment).stdout.strip()

    def status(token):
        return client_with().get("/api/events", headers={"authorization": f"bearer {token}"}).status_code

    erp, trial = (command("add", name, "--scope", "events:read", "--days", "9") for name in ("erp", "trial"))
    assert (status(erp), command("add", "erp", "--scope", "items:read")) == (200, "")
    assert re.findall(r"(\w+)\tevents:read\tlast used (\w)", command("list")) == [("erp", "2"), ("trial", "n")]
    assert erp not in str(office.query(select(api_tokens)) + office.query(select(audit_log)))
    command("revoke", "erp")
    assert (status(erp), status(trial)) == (401, 200)
    office.execute(update(api_tokens).values(expires_at=func.now()))
    assert status(trial) == 401


def test_the_first_request_after_postgres_has_dropped_its_connections_is_answered(office, client):
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    with psycopg.connect(office.database_url) as admin:
        assert admin.execute(f"SELECT pg_terminate_backend(pid, 60000) {others}").fetchall()
    assert client.get("/api/events").status_code == 200


def test_schemathesis_finds_no_server_error_and_no_undocumented_answer(office, client):
    item = office.process(post.invoice_mail())
    known = {
        "reference": "PO-26-1001",
        "point_id": IDS["point_id"],
        "item_id": item["id"],
        "document_id": item["documents"][0]["processing_key"],
        "event_id": item["actions"][0]["id"],
    }
    document = client.get("/api/openapi.json").json()
    schema = schemathesis.openapi.from_dict(document)
    schema.app = client.app
    files = ["message/rfc822", "application/vnd.ms-outlook", *TABLE_TYPES]
    schemathesis.serializer.alias(files, "application/octet-stream")
    checks = [schemathesis.checks.not_a_server_error, status_code_conformance, response_schema_conformance]
    seen = set()

    def call(case):
        response = case.call(base_url="http://127.0.0.1/api", headers={"authorization": f"Bearer {client.token}"})
        case.validate_response(response, checks=checks)
        seen.add(response.status_code)

    for result in schema.get_all_operations():
        operation = result.ok()
        if names := re.findall(r"{(\w+)}", operation.path):
            call(operation.Case(path_parameters={name: known[name] for name in names}))
        for mode in GenerationMode:
            if mode is GenerationMode.POSITIVE or operation.path != "/sent/raw":
                fuzz = given(case=operation.as_strategy(generation_mode=mode))(lambda case: call(case))
                settings(max_examples=EXAMPLES, phases=[Phase.generate])(fuzz)()
    assert seen >= {200, 201, 404, 422}
