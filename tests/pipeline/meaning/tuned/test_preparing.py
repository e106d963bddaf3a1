"""What is written takes half a minute and is checked by reading with it, so here a note stands in for it."""

import errno
import multiprocessing
import os
import signal
from dataclasses import replace

import pytest

from pipeline.meaning.local import fetching
from pipeline.meaning.tuned import preparing
from tests.support.hub import SMALL, put_copy

FORKS = multiprocessing.get_context("fork")


def write_note(source, network, folder):
    with network.with_name("sources").open("a") as sources:
        sources.write(f"{source}\n")
    (folder / preparing.GRAPH).write_bytes(network.read_bytes())


def sources_of(network):
    return network.with_name("sources").read_text().splitlines()


@pytest.fixture
def network(hub, tmp_path, monkeypatch):
    monkeypatch.setattr(fetching, "BASE", replace(SMALL, subfolder=fetching.BASE.subfolder))
    monkeypatch.setattr(preparing, "_write", write_note)
    (tmp_path / "network.npz").write_text("adapters")
    return tmp_path / "network.npz"


def test_weights_are_prepared_once_and_other_weights_in_another_folder(hub, network):
    first = preparing.provide(network, None)
    assert preparing.provide(network, None) == first
    network.write_text("retrained")
    second = preparing.provide(network, None)
    assert [(folder / preparing.GRAPH).read_text() for folder in (first, second)] == ["adapters", "retrained"]
    assert (sources_of(network), len(hub.asked)) == ([str(SMALL.cached)] * 2, 2)


def test_a_model_folder_holds_the_base_and_is_not_needed_once_that_is_prepared(hub, network, tmp_path):
    copy = put_copy(tmp_path / "own" / "base")
    ready = preparing.provide(network, tmp_path / "own")
    assert preparing.provide(network, tmp_path / "gone") == ready
    assert (sources_of(network), hub.asked) == ([str(copy)], [])


def test_what_a_killed_worker_left_half_written_is_not_used(network):
    def die(source, network, folder):
        (folder / "half").touch()
        os.kill(os.getpid(), signal.SIGKILL)

    def prepare():
        preparing._write = die
        preparing.provide(network, None)

    (worker := FORKS.Process(target=prepare)).start()
    worker.join()
    assert worker.exitcode == -signal.SIGKILL
    assert [path.name for path in preparing.provide(network, None).iterdir()] == [preparing.GRAPH]


def test_a_full_disk_is_named_and_the_next_try_starts_afresh(network, monkeypatch):
    def fill(source, network, folder):
        (folder / "half").touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(preparing, "_write", fill)
    with pytest.raises(fetching.Unavailable, match=r"cache/models/tuned-.*: No space left"):
        preparing.provide(network, None)
    monkeypatch.setattr(preparing, "_write", write_note)
    assert [path.name for path in preparing.provide(network, None).iterdir()] == [preparing.GRAPH]


def test_a_cache_that_cannot_be_written_is_named_though_the_base_is_at_hand(network, tmp_path):
    put_copy(tmp_path / "own" / "base")
    (tmp_path / "cache").write_text("a file")
    with pytest.raises(fetching.Unavailable, match=r"cache/models.*Not a directory"):
        preparing.provide(network, tmp_path / "own")


def test_workers_that_start_at_once_fetch_and_prepare_once(hub, network, monkeypatch):
    gate, alone_in = FORKS.Barrier(2), fetching.alone_in

    def together(folder):
        """Both have found the work undone before either starts it."""
        gate.wait(120)
        return alone_in(folder)

    def prepare():
        assert (preparing.provide(network, None) / preparing.GRAPH).read_text() == "adapters"

    monkeypatch.setattr(fetching, "alone_in", together)
    workers = [FORKS.Process(target=prepare) for _ in range(2)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert ([worker.exitcode for worker in workers], len(sources_of(network)), len(hub.asked)) == ([0, 0], 1, 2)
