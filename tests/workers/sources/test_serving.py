"""The sources' processes and commands, as an operator meets them."""

from tests.support import post
from tests.support.home import eventually
from tests.support.sourcing import home_of, receipts_of, states, subjects


def test_a_kind_with_no_source_idles_and_starts_no_server(home):
    del home.environment["DATABASE_URL"]
    with home.start("listen", "graph") as process:
        eventually(lambda: "idles" in home.log.read_text())
        assert process.poll() is None
    assert process.returncode == 0
    assert [path.name for path in home.path.iterdir()] == [home.log.name]


def test_status_shows_each_source_and_one_that_is_forgotten_reads_again(office, services):
    services.use(services.redis)
    toml = '[folder.scans]\npath = "drop"\npoll_seconds = 0.1\nsettle_seconds = 0\nblind_settle_seconds = 0\n'
    office.configure(toml + '[folder.lost]\npath = "nowhere"', REDIS_URL=services.redis.url())
    home = home_of(office)
    home.write("drop/a.eml", post.mail("Dropped"))
    with home.start("listen", "folder"):
        eventually(lambda: subjects(office) and all(s.fetched_at or s.error for s in states(office).values()))
        status = eventually(lambda: (found := home.status())["listening"]["folder"] and found)
    lost, scans = status["sources"]
    assert (scans["name"], scans["kind"], scans["error"]) == ("folder:scans", "folder", None)
    assert scans["fetched_seconds_ago"] >= 0
    assert (lost["fetched_at"], "Make it" in lost["error"]) == (None, True)

    shown = " ".join(home.call("status", code=1).stdout.split())
    assert "Source folder:lost: no good fetch yet. Failing: cannot read the folder" in shown
    assert "Source folder:scans: last good fetch" in shown
    assert "folder" in shown.partition("Not up:")[2]
    assert home.call("sources", "check", code=1).stdout.split()[:2] == ["ok", "folder:scans:"]

    home.call("sources", "forget", "folder:scans")
    with home.start("listen", "folder"):
        eventually(lambda: len(receipts_of(office)) == 2)
    assert subjects(office) == ["Dropped"]
