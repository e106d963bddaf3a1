import os
import socket
import threading
from contextlib import contextmanager
from datetime import timedelta

import pytest
from sqlalchemy import update

from models.items import items
from ops.doctor import traps
from ops.status import read_status
from pipeline.corpus.api import Action, Decision
from pipeline.review.search import search
from tests.support import corpus, post
from tests.support.home import eventually
from workers import clerk
from workers.heartbeat import Listener, beating, listeners


@pytest.fixture
def redis_url(services):
    services.use(services.redis)
    return services.redis.url()


@contextmanager
def running_clerk(runtime, redis_url):
    stopping, before = threading.Event(), set(threading.enumerate())
    threading.Thread(target=clerk.serve, args=(runtime, redis_url, stopping)).start()
    try:
        eventually(lambda: Listener("clerk", socket.gethostname(), os.getpid()) in listeners(redis_url))
        yield
    finally:
        stopping.set()
        eventually(lambda: set(threading.enumerate()) <= before)


def test_it_purges_each_corpus_even_if_another_is_missing(desk, office, redis_url):
    root, clock = office.home / "acme", corpus.Clock()
    clock.now = clock.now.replace(year=2020)
    corpus.sample(root, clock).decide(Decision("inbox/gone.md", Action.DISCARD), by="ana")
    assert (root / "_discarded/gone.md").exists()
    desk.configure('[corpora.absent]\nfolder = "absent"\n[corpora.acme]\nfolder = "acme"')
    with running_clerk(desk.runtime, redis_url):
        eventually(lambda: not (root / "_discarded/gone.md").exists())


def test_without_it_mail_still_waits_in_the_inbox_and_the_pages_say_what_is_missing(desk, office, redis_url):
    desk.configure(POSTROOM_SHADOW="1")
    desk.add_users()
    item = office.process(post.ready_mail())["id"]
    visitor = desk.visitor("reviewer")
    assert "postroom clerk" not in visitor.get("/").text

    office.execute(update(items).values(changed_at=items.c.changed_at - timedelta(hours=1)))
    assert item in visitor.get("/").text
    assert all("postroom clerk" in visitor.get(page).text for page in ("/", "/search?q=ready"))

    with running_clerk(desk.runtime, redis_url):
        eventually(lambda: desk.matter(item).suggestion)
    assert [row.id for row in desk.call(search, "ready")] == [item]
    assert "postroom clerk" not in visitor.get("/").text


def test_status_and_doctor_miss_it_only_where_a_console_runs(office, redis_url):
    office.configure(REDIS_URL=redis_url)

    def missed():
        found = traps.clerk(office.runtime, redis_url)
        return "clerk" in read_status(office.runtime.settings).missing, [each.name for each in found]

    assert missed() == (False, [])
    with beating(redis_url, "web"):
        eventually(lambda: missed() == (True, ["clerk"]))
        with beating(redis_url, "clerk"):
            eventually(lambda: missed() == (False, []))
