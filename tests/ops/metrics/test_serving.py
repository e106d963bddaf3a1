import socket
from contextlib import ExitStack

import httpx
import pytest

from ops.metrics import serving as module
from ops.metrics.serving import serving
from pipeline.core.addresses import url_of
from pipeline.core.settings.load import load_settings
from tests.support.home import eventually


@pytest.fixture
def settings(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "STAND_BY_SECONDS", 0.02)
    (tmp_path / "run").mkdir()
    return lambda **environment: load_settings({"POSTROOM_HOME": str(tmp_path), **environment})


def answer(url):
    try:
        return httpx.get(url, verify=False, timeout=60).text
    except httpx.TransportError:
        return None


def test_a_second_sweeper_stands_by_and_takes_over_at_the_same_address(settings, tmp_path):
    with ExitStack() as first:
        first.enter_context(serving(settings(), lambda: b"first"))
        url = url_of(tmp_path, "metrics")
        with serving(settings(), lambda: b"second"):
            assert answer(url_of(tmp_path, "metrics")) == "first"
            first.close()
            assert eventually(lambda: answer(url)) == "second"
    assert answer(url) is None


def test_a_port_that_is_taken_stops_nothing_and_is_used_once_free(settings, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        port = squatter.getsockname()[1]
        with serving(settings(POSTROOM_METRICS_PORT=str(port)), lambda: b"here"):
            assert url_of(tmp_path, "metrics") is None
            squatter.close()
            assert eventually(lambda: answer(f"http://127.0.0.1:{port}/metrics?x=1")) == "here"


def test_a_silent_client_holds_up_nobody_and_a_wrong_path_is_told_the_right_one(settings, tmp_path):
    with serving(settings(), lambda: b"here"):
        url = httpx.URL(url_of(tmp_path, "metrics"))
        with socket.create_connection((url.host, url.port)):
            assert answer(url) == "here"
            assert "The metrics are at /metrics" in answer(url.join("/"))
