"""One real fleet, and one fault after another. Each must end with nothing lost and one event for each action."""

import json
import os
import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import psutil
import pytest
import redis

from tests.support import post
from tests.support.home import Home, eventually, survivors
from tests.support.receiver import Receiver

TRAP = """
import os, signal, time
from pathlib import Path
from handlers.kit import Action, ActionSpec, Handler

class Kiln(Handler):
    category = "kiln_firing"
    description = "A supplier says that the kiln has been fired."
    templates = ("firing_request",)
    actions = (ActionSpec("kiln.fired", cues="kiln fired"),)

    def resolve(self, mail, router):
        if any("poison" in document.text for document in mail.documents):
            os.kill(os.getpid(), signal.SIGSEGV)
        stuck = Path(os.environ["POSTROOM_HOME"]) / "stuck"
        if "stall" in mail.text and not stuck.exists():
            stuck.write_text(str(os.getpid()))
            time.sleep(600)
        return Action("kiln.fired", evidence="kiln fired", confidence=0.99)
"""
BATCHES = count(10_000)
SENT = post.SENT + "<fire@ours.example>,firing_request,PO-26-1001,\n"


class Fleet(Home):
    def settle(self, ids):
        """The results of these items, once the receiver has each of their events."""
        self.wait()
        results = {result["id"]: result for result in self.lines("export")}
        self.published = Counter(event["item"] for event in self.lines("events"))
        expected = {action["id"] for item_id in ids for action in results[item_id]["actions"]}
        assert expected <= {event["id"] for event in self.receiver.accepted}
        return [results[item_id] for item_id in ids]

    def acts_once(self, ids):
        assert [result["disposition"] for result in self.settle(ids)] == ["actioned"] * len(ids)
        return [self.published[item_id] for item_id in ids] == [1] * len(ids)


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    receiver = Receiver()
    quick = {"POSTROOM_LEASE_SECONDS": "5", "POSTROOM_RETRY_BASE_SECONDS": "0.2"}
    home = Fleet(tmp_path_factory.mktemp("fleet"), **quick, **receiver.environment)
    home.receiver = receiver
    home.write("handlers/kiln.py", TRAP)
    home.import_tables(sent=SENT)
    with home.up() as process:
        yield home
    receiver.stop()
    assert (process.returncode, survivors(home)) == (0, [])


def fired(text="", **options):
    return post.mail(
        "Re: firing", f"Kiln fired for batch B-{next(BATCHES)}. {text}", reply_to="fire@ours.example", **options
    )


def test_a_handler_from_the_users_folder_publishes_its_action(fleet):
    [result] = fleet.settle(fleet.ingest(fired()))
    assert [action["name"] for action in result["actions"]] == ["kiln.fired"]


@pytest.mark.parametrize("victim", ["child", "pool"])
def test_a_worker_is_killed_in_the_middle_of_a_job(fleet, victim):
    stuck = fleet.path / "stuck"
    stuck.unlink(missing_ok=True)
    ids = fleet.ingest(fired("We may stall."))
    child = psutil.Process(int(eventually(lambda: stuck.exists() and stuck.read_text())))
    (child if victim == "child" else child.parent()).kill()
    assert fleet.acts_once(ids)
    assert "worker_lost" in fleet.call("show", ids[0]).stdout


def test_a_file_that_crashes_its_worker_fails_alone(fleet):
    poison = fired(files={"note.txt": b"This note is poison."})
    bad, *good = fleet.ingest(poison, *post.ready_mails(5))
    assert fleet.acts_once(good)
    assert fleet.settle([bad])[0]["state"] == "failed"
    assert fleet.call("show", bad).stdout.count("worker_lost") == 3


def test_redis_is_flushed_with_work_in_its_queues(fleet):
    pool = fleet.await_ready() and fleet.pids()["ingestion"]
    os.kill(pool, signal.SIGSTOP)
    try:
        ids = fleet.ingest(*post.ready_mails(40))
        with redis.Redis(unix_socket_path=str(fleet.path / "redis" / "redis.sock")) as client:
            assert client.llen("ingestion")
            client.flushall()
    finally:
        os.kill(pool, signal.SIGCONT)
    assert fleet.acts_once(ids)


def test_the_receiver_is_down_and_then_back(fleet):
    fleet.receiver.stop()
    ids = fleet.ingest(*post.ready_mails(12))
    eventually(lambda: fleet.status()["outages"])
    fleet.receiver.start()
    assert fleet.acts_once(ids)


def test_the_same_mail_is_ingested_twice_at_once(fleet):
    mails = [post.invoice_mail(f"TW-{number}") for number in range(100, 110)]
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: fleet.ingest(*mails), range(2))
    assert first == second
    assert fleet.acts_once(first)


def test_a_mails_last_documents_settle_at_once(fleet):
    fleet.write("postroom.toml", "[ledger]\nbatch_size = 1")
    for name in ("ingestion", "validation"):
        pool = psutil.Process(fleet.pids()[name])
        pool.terminate()
        eventually(lambda pool=pool: not pool.is_running())
    mails = [post.invoice_mail(f"LD-{n}", files={"e.xml": post.ubl_invoice(f"LD-{n}")}) for n in range(200, 215)]
    assert fleet.acts_once(fleet.ingest(*mails))
    assert "had no live job" not in fleet.log.read_text()


def test_a_reply_is_processed_before_its_parent(fleet):
    news = "The goods are finished, packed and ready for collection on 4 March 2026."
    ids = fleet.ingest(post.mail("Re: glaze", news, reply_to="glaze@kiln.example"))
    assert fleet.settle(ids)[0]["disposition"] == "no_anchor"
    fleet.ingest(post.mail("PO-26-1003", "Which glaze would you like?", message_id="glaze@kiln.example"))
    assert fleet.acts_once(ids)


def test_a_queue_is_paused_resumed_and_resized_while_it_runs(fleet):
    def children():
        return [each for each in psutil.Process(pool).children() if each.status() != psutil.STATUS_ZOMBIE]

    pool = fleet.await_ready() and fleet.pids()["extraction"]
    fleet.call("pause", "extraction")
    ids = fleet.ingest(*post.ready_mails(1))
    fleet.call("scale", "extraction=4")
    eventually(lambda: len(children()) == 4 and fleet.status()["queues"]["extraction"]["depth"] == 1)
    fleet.call("scale", "extraction=1")
    eventually(lambda: len(children()) == 1)
    fleet.call("resume")
    assert fleet.acts_once(ids)


def test_up_restarts_the_servers_and_the_sweeper(fleet):
    before = fleet.await_ready() and fleet.pids()
    victims = ("postgres", "redis", "sweeper")
    for name in victims:
        os.kill(before[name], signal.SIGKILL)
    eventually(lambda: (now := fleet.pids()) and all(now.get(name) not in (None, before[name]) for name in victims))
    assert fleet.acts_once(fleet.ingest(*post.ready_mails(1)))
    fleet.await_ready()
    [status] = fleet.lines("status", "--json")
    assert {process["name"] for process in status["processes"]} >= {*status["queues"], *victims}
    assert status["urls"].keys() == {"console", "flower", "metrics"}


def test_logs_are_json_lines_with_a_correlation_id_and_no_mail_content(fleet):
    [item_id] = fleet.ingest(post.mail("Marigold", "Marigold", files={"Marigold.txt": b"Marigold"}))
    fleet.wait()
    lines = [json.loads(line) for line in fleet.log.read_text().splitlines()]
    assert all(line["correlation_id"] for line in lines)
    assert len({line["stage"] for line in lines if line["correlation_id"] == item_id}) == 4
    assert "Marigold" not in fleet.log.read_text()
