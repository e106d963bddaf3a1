import os
import pty
import shutil
import subprocess
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from structlog.testing import capture_logs

from handlers.kit.testing import CannedRouter, document, mail
from pipeline.core.settings.understanding import UnderstandingSettings
from pipeline.meaning import Example, Reader
from pipeline.meaning.local import fetching
from tests.support.meaning import HANDLERS, published, understand

SAILED = mail("The vessel sailed from Ningbo yesterday.")


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A hub on loopback that serves the real files, and an empty cache."""
    real = fetching.provide(None)

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            body = server.body or (real / self.path.partition(f"{fetching.REVISION}/")[2]).read_bytes()
            self.send_response(server.status)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, server.status, server.body, server.real = [], 200, None, real
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("POSTROOM_CACHE", str(tmp_path / "cache"))
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        yield server
        server.shutdown()


def test_each_file_is_fetched_once_and_again_only_if_it_is_damaged(hub):
    folder = fetching.provide(None)
    assert (fetching.provide(None), len(hub.asked)) == (folder, 2)
    (folder / fetching.TOKENIZER).write_text("{")
    fetching.provide(None)
    assert [path.rpartition("/")[2] for path in hub.asked[2:]] == [fetching.TOKENIZER]


def test_other_bytes_than_the_expected_ones_are_not_kept(hub, tmp_path):
    hub.body = b"<html>Sign in</html>"
    with pytest.raises(fetching.Unavailable, match="another"):
        fetching.provide(None)
    assert not list(tmp_path.rglob("model_quantized*"))


def test_without_its_hub_the_reader_warns_once_and_goes_on_by_words(hub):
    hub.status, hub.body = 503, b"down"
    reader = Reader(HANDLERS, UnderstandingSettings())
    with capture_logs() as logs:
        meaning = understand(SAILED, reader=reader)
        assert reader.embed(["text"]) is None
    assert (published(meaning), meaning.version.rpartition(":")[2]) == (["shipment.departed"], "words")
    assert [line["cause"] for line in logs if "cause" in line] == [f"the hub answered 503 for {fetching.MODEL}"]
    with pytest.raises(fetching.Unavailable, match="503"):
        fetching.provide(None)
    assert len(hub.asked) == 1


def test_nothing_is_fetched_when_the_local_model_is_off_or_not_needed(hub):
    reader = Reader(HANDLERS, UnderstandingSettings())
    reader.learn([Example("", "She has left.", "shipment.departed")])
    understand(SAILED, CannedRouter(local=False), reader)
    understand(mail("Invoice attached.", document("invoice", number="A-1", total="9.00")), reader=reader)
    assert hub.asked == []


def test_a_folder_of_ones_own_is_used_or_faulted_and_the_hub_is_left_alone(hub, tmp_path):
    assert fetching.provide(hub.real) == hub.real
    with pytest.raises(fetching.Unavailable, match=r"model_quantized\.onnx is missing"):
        fetching.provide(tmp_path)
    assert hub.asked == []


def test_the_hubs_offline_switch_is_honoured(hub, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(fetching.Unavailable, match="HF_HUB_OFFLINE"):
        fetching.provide(None)
    assert hub.asked == []


def test_a_person_sees_a_bar_on_a_terminal_and_a_plain_line_elsewhere(hub, tmp_path):
    fetch = "from ops.session import configure; configure('run'); from pipeline.meaning.local import fetching"
    command = [sys.executable, "-c", f"{fetch}; fetching.provide(None)"]
    environment = {**os.environ, "POSTROOM_HOME": str(tmp_path), "TERM": "xterm"}
    piped = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert piped.stderr == "Fetching the local model, once.\n"
    shutil.rmtree(tmp_path / "cache")
    ours, theirs = pty.openpty()
    shown = b""
    with (
        subprocess.Popen(command, env=environment, stderr=theirs),
        suppress(OSError),
        os.fdopen(ours, "rb", 0) as screen,
    ):
        os.close(theirs)
        while chunk := screen.read(4096):
            shown += chunk
    assert "Fetching the local model, once" in shown.decode() and "23.0/" in shown.decode() and b"{" not in shown
