"""Two whole fleets on shared servers, with real subscribers. FLEET_MAILS sets how many mails they are given."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from ops.embedded import Services
from ops.processes import CORE
from pipeline.core.settings.load import load_settings
from pipeline.mail.paths import find_files
from pipeline.stages.intake import store_files
from tests.support import post
from tests.support.home import Home, eventually, free_port
from tests.support.receiver import SECRET
from tests.support.seaweed import ISOLATED, seaweed
from workers.heartbeat import listeners
from workers.runtime import Runtime

MAILS = int(os.environ.get("FLEET_MAILS", "8"))
ORDERS = [f"PO-26-{5000 + number}" for number in range(MAILS)]
OWNER = Path(__file__).parents[1] / "support" / "owner.py"
SETTINGS = """
[ledger]
retry_base_seconds = 3600

[concurrency]
ingestion = 1
validation = 1
classification = 1
extraction = 1
delivery = 2

[subscribers.logistics]
kind = "celery"
actions = ["goods.ready"]
broker_url = {{ env = "OWNERS_BROKER" }}
task = "logistics.book_collection"
queue = "bookings"

[subscribers.books]
kind = "folder"
actions = ["invoice.*"]
path = "{books}"
"""


def made(folder):
    folder.mkdir()
    return folder


def redis_in(folder, running):
    services = running.enter_context(Services(made(folder)))
    services.use(services.redis)
    return services.redis.url()


def both_listen(redis_url):
    heard = [listener.name for listener in listeners(redis_url)]
    return all(heard.count(name) == 2 for name in CORE)


def test_two_homes_share_their_work_and_a_celery_app_is_served_while_a_webhook_is_dead(
    empty_office, tmp_path, monkeypatch
):
    office, books, booked = empty_office, made(tmp_path / "books"), tmp_path / "booked.jsonl"
    office.import_records("kind,reference,parties\n" + "".join(f"order,{order},kiln.example\n" for order in ORDERS))
    mails = [
        post.invoice_mail(f"KW-{at}00", order) if at % 2 else post.ready_mail(order) for at, order in enumerate(ORDERS)
    ]
    for name, value in ISOLATED.items():
        monkeypatch.setenv(name, value)
    booked.touch()

    def give(home, start, end):
        runtime = Runtime(load_settings(home.environment), office.engine)
        list(store_files(runtime.ledger, runtime.blobs, find_files([str(home.folder(*mails[start:end]))])))

    def await_events(count):
        eventually(lambda: len(office.events()) >= count, seconds=240 + MAILS)

    with ExitStack() as running:
        owners_broker = redis_in(tmp_path / "owner", running)
        owner = running.enter_context(subprocess.Popen([sys.executable, "-P", OWNER, owners_broker, booked]))
        running.callback(owner.kill)
        shared = {
            **running.enter_context(seaweed(made(tmp_path / "s3"))).environment(),
            "DATABASE_URL": office.database_url,
            "REDIS_URL": redis_in(tmp_path / "redis", running),
            "OWNERS_BROKER": owners_broker,
            "POSTROOM_WEBHOOK_URL": f"http://127.0.0.1:{free_port()}/",
            "POSTROOM_WEBHOOK_SECRET": SECRET,
        }
        north, south = homes = [Home(tmp_path / name, **shared) for name in ("north", "south")]
        for home in homes:
            home.write("postroom.toml", SETTINGS.format(books=books))

        # Each fleet works alone once, on mail that the other home stored. In between they work together.
        with north.start("up"):
            give(south, 0, 2)
            await_events(2)
            running.enter_context(south.start("up"))
            eventually(lambda: both_listen(shared["REDIS_URL"]), seconds=240)
            give(north, 2, MAILS // 2)
            give(south, 2, MAILS - 2)
            await_events(MAILS - 2)
        give(north, MAILS - 2, MAILS)
        await_events(MAILS)
        eventually(lambda: booked.read_text().count("\n") >= MAILS // 2 <= len(list(books.glob("evt_*"))))
        dead = eventually(lambda: [job for job in office.jobs(lane="subscriber:webhook") if job.error_type])

    events = office.events()
    assert sorted(event["anchor"]["reference"] for event in events) == ORDERS
    assert not any((home.path / "blobs").exists() for home in homes)
    received = {event["id"]: event for event in map(json.loads, booked.read_text().splitlines())}
    assert received == {event["id"]: event for event in events if event["name"] == "goods.ready"}
    assert {path.read_bytes()[:4] for path in books.glob("evt_*/1-*.pdf")} == {b"%PDF"}
    assert {(job.state, job.error_type) for job in dead} == {("queued", "webhook_unreachable")}
    assert [job.state for job in office.jobs(lane="subscriber:webhook")] == ["queued"] * MAILS
