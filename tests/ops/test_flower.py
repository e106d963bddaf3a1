import re
import subprocess

import httpx
import psutil
import pytest
import redis

from models.states import Stage
from pipeline.core import audit, database
from tests.support import files, post
from tests.support.browser import chromium
from tests.support.home import COMMAND, Home, eventually
from tests.support.receiver import Receiver

PASSWORD = "a long enough password"
MARKER = "Marigold"


@pytest.fixture(scope="module")
def fleet(tmp_path_factory, new_database):
    receiver = Receiver()
    settings = {"DATABASE_URL": new_database(), "POSTROOM_RETRY_MAX_ATTEMPTS": "1", "POSTROOM_LOG_LEVEL": "debug"}
    home = Home(tmp_path_factory.mktemp("flower"), **settings, **receiver.environment)
    home.receiver = receiver
    home.import_tables(sent=None)
    for name, role in (("ann", "admin"), ("rob", "reviewer")):
        command = [COMMAND, "users", "add", name, "--role", role]
        subprocess.run(command, env=home.environment, input=PASSWORD, text=True, check=True, capture_output=True)
    with home.up():
        home.url = home.status()["urls"]["flower"]
        yield home
    receiver.stop()


@pytest.fixture(scope="module")
def page(fleet):
    with chromium() as browser:
        page = browser.new_page(base_url=fleet.url, viewport={"width": 1280, "height": 720})
        page.set_default_timeout(120_000)
        log_in(page, "rob")
        assert page.get_by_role("alert").is_visible()
        log_in(page, "ann")
        yield page


def log_in(page, name):
    page.goto("/")
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    with page.expect_navigation():
        page.get_by_role("button", name="Log in").click()


def fail_deliveries(fleet, *mails):
    fleet.receiver.status, fleet.receiver.accepted = 500, []
    ids = fleet.ingest(*mails)
    fleet.wait()
    fleet.receiver.status = 200
    return ids


def received(fleet):
    return {event["item"] for event in fleet.receiver.accepted}


def audited(fleet, **filters):
    engine = database.create(fleet.environment["DATABASE_URL"])
    with engine.connect() as connection:
        rows = audit.entries(connection, **filters)
    engine.dispose()
    return [(row.actor, row.act, row.detail) for row in rows]


def test_nothing_opens_without_a_login(fleet):
    for method, path in [("GET", "tasks"), ("GET", "metrics"), ("GET", "api/workers"), ("POST", "broker")]:
        assert httpx.request(method, fleet.url + path).headers["location"] == "/login"


def test_a_failed_job_is_replayed_from_its_tasks_page_with_no_earlier_stage_run_again(fleet, page):
    [item_id] = fail_deliveries(fleet, post.invoice_mail())
    page.goto("/tasks")
    page.get_by_role("row").filter(has_text="FAILURE").locator("a[href*='/task/']").first.click()
    page.get_by_role("button", name="Replay").click()
    eventually(lambda: received(fleet) == {item_id})
    fleet.wait()
    [story] = fleet.lines("show", item_id, "--json")
    assert [len(job["attempts"]) for job in story["jobs"]] == [1, 1, 1, 1, 2]
    assert story["replays"][0]["asked_by"] == "ann"
    assert audited(fleet, about=item_id) == [("ann", "item.replayed", {"stages": ["delivery"]})]


def test_the_broker_page_pauses_scales_and_resumes_each_of_the_five_queues(fleet, page):
    def cell(name):
        page.goto("/broker")
        return " ".join(row.locator(f"[data-label='{name}']").inner_text().split())

    def press(name):
        with page.expect_navigation():
            row.get_by_role("button", name=name).click()

    def size_on_its_page():
        return page.get_by_role("row").filter(has_text="Max concurrency").locator("td").last.inner_text()

    page.goto("/broker")
    assert page.locator("tbody th").all_inner_texts() == list(Stage)
    row = page.locator("#extraction")
    eventually(lambda: cell("Workers") == "2")
    row.get_by_role("link").click()
    assert size_on_its_page() == "2"
    page.goto("/broker")
    press("Pause")
    fleet.ingest(post.mail("PO-26-1003", "Which glaze would you like?"))
    eventually(lambda: cell("Open jobs").startswith("1"))
    assert (cell("State"), fleet.status()["paused"]) == ("Paused", ["extraction"])
    row.get_by_role("spinbutton").fill("3")
    press("Scale")
    eventually(lambda: cell("Workers") == "3")
    page.screenshot(path=fleet.path / "broker.png")
    row.get_by_role("link").click()
    assert size_on_its_page() == "3"
    page.goto("/broker")
    row.get_by_role("spinbutton").fill("")
    press("Scale")
    press("Resume")
    fleet.wait()
    assert page.request.post("/broker", form={"queue": "extraction", "do": "pause"}).status == 403
    acts = [(actor, act, detail.get("size")) for actor, act, detail in reversed(audited(fleet, about="extraction"))]
    assert acts == [
        ("ann", "queue.paused", None),
        ("ann", "queue.scaled", 3),
        ("ann", "queue.scaled", "default"),
        ("ann", "queue.resumed", None),
    ]


def test_the_failures_page_outlives_a_restart_and_replays_or_skips(fleet, page):
    ids = fail_deliveries(fleet, *post.ready_mails(4))
    flower = psutil.Process(fleet.pids()["flower"])
    flower.kill()
    eventually(lambda: not flower.is_running())
    fleet.await_ready()
    page.goto("/failures")
    assert page.request.post("/failures").status == 403
    page.get_by_role("row").filter(has_text=ids[0]).get_by_role("button", name="Replay").click()
    eventually(lambda: received(fleet) == {ids[0]})
    row = page.get_by_role("row").filter(has_text=ids[1])
    row.get_by_label("Note").fill("<b>a test</b>")
    row.get_by_role("button", name="Skip").click()
    page.get_by_text("skip of delivery: <b>a test</b>").wait_for()
    assert audited(fleet, about=ids[1]) == [("ann", "item.jobs_skipped", {"stages": ["delivery"]})]
    page.screenshot(path=fleet.path / "failures.png")
    page.get_by_role("button", name="Replay group").click()
    eventually(lambda: received(fleet) == set(ids) - {ids[1]})


def test_mail_content_reaches_no_log_metric_redis_key_or_flower_page(fleet, page):
    documents = {
        f"{MARKER}.pdf": post.pdf([*post.invoice_page("KW-9"), MARKER]),
        f"{MARKER} 2.pdf": files.truncated_pdf(),
    }
    mail = post.mail(f"Invoice {MARKER}", f"Our invoice is attached. {MARKER}", files=documents)
    with redis.Redis(unix_socket_path=str(fleet.path / "redis" / "redis.sock")) as client, client.monitor() as monitor:
        fail_deliveries(fleet, mail)
        client.echo("the end")
        seen = list(iter(lambda: monitor.next_command()["command"], "ECHO the end"))
    tasks = set(re.findall(r'"uuid\\*": \\*"([\w-]{36})', "".join(seen))) | set(
        re.findall(r'"id": "([\w-]{36})', "".join(seen))
    )
    paths = ["/failures", "/workers", "/broker", "/metrics", *(f"/task/{task}" for task in tasks)]
    seen += [page.request.get(path).text() for path in paths]
    seen += [fleet.log.read_text(), httpx.get(fleet.status()["urls"]["metrics"]).text]
    assert len(tasks) >= 5
    assert MARKER in fleet.call("export").stdout
    assert [text for text in seen if MARKER in text] == []
