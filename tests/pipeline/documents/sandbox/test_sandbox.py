import io
import os
import pickle
import signal
import subprocess
import sys
import time

import psutil
import pytest

from pipeline.core.errors import Retryable
from pipeline.documents.sandbox.wire import SandboxReply, read_reply
from tests.support import files
from tests.support.inspecting import Desk, outcome
from tests.support.post import invoice

WORKER = """
import sys
from tests.support.inspecting import Desk
desk = Desk()
desk(b"Hello")
print(desk.inspector._sandbox._child._process.pid, flush=True)
desk(sys.stdin.buffer.read())
"""


def sandbox_of(desk):
    desk(b"Hello")
    return psutil.Process(desk.inspector._sandbox._child._process.pid)


def endless_pdf():
    """Ten forms that each draw the next ten times."""

    def nest(document):
        inner = None
        for _ in range(10):
            form = document.get_new_xref()
            uses = f"/Resources<</XObject<</F {inner} 0 R>>>>" if inner else ""
            document.update_object(form, f"<</Type/XObject/Subtype/Form/BBox[0 0 9 9]{uses}>>")
            document.update_stream(form, b"/F Do " * 10 if inner else b"q Q")
            inner = form
        document.xref_set_key(document[0].xref, "Resources", f"<</XObject<</F {inner} 0 R>>>>")
        document.update_stream(document[0].get_contents()[0], b"/F Do")

    return files.edited_pdf(invoice(), nest)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)


def test_a_parser_that_overruns_stops_its_own_file_only(inspect):
    sandbox = sandbox_of(inspect)
    assert outcome(inspect(endless_pdf(), settings={"parser_seconds": 0.3})) == ("quarantined", "parser_time")
    assert not sandbox.is_running()
    assert inspect(invoice()).state == "done"


def test_a_parser_that_runs_out_of_memory_stops_its_own_file_only():
    with Desk(parser_megabytes=400, max_expanded_megabytes=1000) as desk:
        assert outcome(desk(files.swollen_zip(410))) == ("quarantined", "parser_memory")
        assert desk(invoice()).state == "done"


def test_a_file_that_kills_the_parser_fails_alone(inspect):
    def fill_the_corners(book):
        book["A"]["XFD1048576"] = 1

    assert outcome(inspect(files.workbook({"A": [[1]]}, fill_the_corners))) == ("failed", "structure")
    assert inspect(invoice()).state == "done"


def test_a_sandbox_killed_from_outside_costs_no_file(inspect):
    sandbox_of(inspect).kill()
    assert inspect(invoice()).state == "done"


def test_a_sandbox_that_cannot_start_is_retryable(monkeypatch):
    monkeypatch.setattr(sys, "executable", "/bin/false")
    with Desk() as desk, pytest.raises(Retryable, match="did not start"):
        desk(invoice())


def test_a_busy_sandbox_dies_with_its_worker():
    with subprocess.Popen([sys.executable, "-c", WORKER], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as worker:
        sandbox = psutil.Process(int(worker.stdout.readline()))
        idle = sandbox.cpu_times().user
        worker.stdin.write(endless_pdf())
        worker.stdin.close()
        wait_until(lambda: sandbox.cpu_times().user > idle + 0.5)
        worker.send_signal(signal.SIGKILL)
    wait_until(lambda: has_ended(sandbox))
    assert has_ended(sandbox)


def test_parsers_see_no_secret_and_no_module_of_the_working_folder(monkeypatch, tmp_path):
    (tmp_path / "models.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DATABASE_URL", "postgresql://user:secret@host/db")
    with Desk() as desk:
        assert "DATABASE_URL" not in sandbox_of(desk).environ()


def test_a_reply_can_hold_nothing_but_plain_values():
    with pytest.raises(pickle.UnpicklingError):
        read_reply(io.BytesIO(pickle.dumps(SandboxReply(os.getcwd))))
