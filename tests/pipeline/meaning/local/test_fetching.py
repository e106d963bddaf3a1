import os
import pty
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace

import pytest
from structlog.testing import capture_logs

from handlers.kit.testing import CannedRouter, document, mail
from pipeline.core.settings.understanding import UnderstandingSettings
from pipeline.meaning import Example, Reader
from pipeline.meaning.local import fetching
from tests.support.hub import SMALL, put_copy
from tests.support.meaning import HANDLERS, published, understand

SAILED = mail("The vessel sailed from Ningbo yesterday.")
INVOICE = mail("Please find our invoice attached.", document("invoice", number="A-1", total="9.00"))


def warnings_in(logs):
    return [(line["model"], line["cause"]) for line in logs if line["log_level"] == "warning"]


def test_each_file_is_fetched_once_and_again_only_if_it_is_damaged(hub):
    folder = fetching.provide(SMALL, None)
    assert (fetching.provide(SMALL, None), len(hub.asked)) == (folder, 2)
    (folder / "tokenizer.json").write_text("{")
    fetching.provide(SMALL, None)
    assert [path.rpartition("/")[2] for path in hub.asked[2:]] == ["tokenizer.json"]


@pytest.mark.parametrize("model", [fetching.ENCODER, fetching.BASE], ids=lambda model: model.title)
def test_a_model_is_asked_for_by_its_revision_and_other_bytes_than_the_expected_ones_are_not_kept(hub, model):
    hub.body = b"<html>Sign in</html>"
    with pytest.raises(fetching.Unavailable, match="another"):
        fetching.provide(model, None)
    assert hub.asked == [f"/{model.repository}/resolve/{model.revision}/{next(iter(model.digests))}"]
    assert {path.name for path in model.cached.rglob("*") if path.is_file()} == {"lock", "last-failure"}


def test_a_hub_that_has_failed_is_left_alone_for_a_while(hub):
    hub.status = 503
    for _ in range(2):
        with pytest.raises(fetching.Unavailable, match="503"):
            fetching.provide(SMALL, None)
    assert len(hub.asked) == 1
    hub.status = 200
    os.utime(SMALL.cached / "last-failure", (0, 0))
    assert fetching.provide(SMALL, None) == SMALL.cached


def test_without_its_hub_the_reader_warns_once_and_publishes_a_document_but_nothing_that_rests_on_words(hub):
    hub.status, hub.body = 503, b"down"
    reader = Reader(HANDLERS, UnderstandingSettings())
    with capture_logs() as logs:
        first, second, bill = (understand(each, reader=reader) for each in (SAILED, SAILED, INVOICE))
    assert [published(each) for each in (first, second, bill)] == [[], [], ["invoice.received"]]
    assert (first.actions[0].name, first.version.rpartition(":")[2]) == ("shipment.departed", "words")
    assert warnings_in(logs) == [(fetching.BASE.repository, "the hub answered 503 for model.safetensors")]
    assert len(hub.asked) == 1


def test_without_its_hub_the_encoder_warns_once_and_gives_no_vectors(hub):
    hub.status, hub.body = 503, b"down"
    reader = Reader(HANDLERS, UnderstandingSettings())
    with capture_logs() as logs:
        assert [reader.embed(["text"]) for _ in range(2)] == [None, None]
    assert warnings_in(logs) == [(fetching.ENCODER.repository, "the hub answered 503 for onnx/model_quantized.onnx")]


def test_nothing_is_fetched_when_the_local_model_is_off_or_not_needed(hub):
    reader = Reader(HANDLERS, UnderstandingSettings())
    reader.learn([Example("", "She has left.", "shipment.departed")])
    understand(SAILED, CannedRouter(local=False), reader)
    understand(INVOICE, reader=reader)
    assert hub.asked == []


@pytest.mark.parametrize("subfolder", [fetching.ENCODER.subfolder, fetching.BASE.subfolder])
def test_a_folder_of_ones_own_is_used_or_faulted_and_the_hub_is_left_alone(hub, tmp_path, subfolder):
    model, own = replace(SMALL, subfolder=subfolder), tmp_path / "own"
    with pytest.raises(fetching.Unavailable, match=r"weights\.onnx is missing"):
        fetching.provide(model, own)
    copy = put_copy(own / subfolder)
    assert fetching.provide(model, own) == copy
    (copy / "tokenizer.json").write_text("{")
    with pytest.raises(fetching.Unavailable, match=r"tokenizer\.json is missing, or is not that of makers/small"):
        fetching.provide(model, own)
    assert hub.asked == []


def test_a_model_folder_with_no_base_in_it_is_named_in_the_warning(hub, tmp_path):
    with capture_logs() as logs:
        meaning = understand(SAILED, reader=Reader(HANDLERS, UnderstandingSettings(model_folder=tmp_path)))
    [(_, cause)] = warnings_in(logs)
    assert cause.startswith(f"{tmp_path}/base/model.safetensors is missing")
    assert (published(meaning), hub.asked) == ([], [])


def test_a_cache_that_cannot_be_written_is_named(hub, tmp_path):
    (tmp_path / "cache").write_text("a file")
    with pytest.raises(fetching.Unavailable, match=r"cache/models.*Not a directory"):
        fetching.provide(SMALL, None)


def test_the_hubs_offline_switch_is_honoured(hub, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(fetching.Unavailable, match="HF_HUB_OFFLINE"):
        fetching.provide(SMALL, None)
    assert hub.asked == []


def test_a_person_sees_a_bar_on_a_terminal_and_a_plain_line_elsewhere(hub, tmp_path):
    fetch = "from ops.session import configure; configure('run'); from pipeline.meaning.local.fetching import *"
    command = [sys.executable, "-c", f"{fetch}; provide({SMALL!r}, None)"]
    environment = {**os.environ, "POSTROOM_HOME": str(tmp_path), "TERM": "xterm"}
    piped = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert piped.stderr == "Fetching the small model, once.\n"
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
    assert "Fetching the small model, once" in shown.decode() and "23.0/" in shown.decode() and b"{" not in shown
