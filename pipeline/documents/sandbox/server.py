"""Run as a program: the sandbox. It answers one request at a time until its worker goes."""

import fcntl
import gc
import os
import pickle
import resource
import signal
import socket
import sys
from collections.abc import Callable
from dataclasses import replace
from io import BufferedIOBase

import psutil

from pipeline.core.errors import Retryable
from pipeline.core.settings.validation import MEGABYTE
from pipeline.documents.examination import examine
from pipeline.documents.rendering import render
from pipeline.documents.request import NeedsOcr
from pipeline.documents.sandbox.wire import SandboxReply, send
from pipeline.item.controls import Stop

SPENT_BYTES = 220 * MEGABYTE

_TASKS: dict[str, Callable[..., object]] = {"ping": lambda: None, "examine": examine, "render": render}


def die_with_the_worker() -> None:
    """Has the kernel kill this process group, Tesseract included, once the worker's end of standard input closes.

    A watching thread could not run while a parser spins in C, and PR_SET_PDEATHSIG follows a thread, not a process.
    """
    lifeline = sys.stdin.fileno()
    signal.signal(signal.SIGIO, signal.SIG_DFL if sys.platform == "linux" else lambda *_: os._exit(1))
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, fcntl.fcntl(lifeline, fcntl.F_GETFL) | os.O_ASYNC)


def confine(megabytes: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":
        _, ceiling = resource.getrlimit(resource.RLIMIT_AS)
        limit = megabytes * MEGABYTE if ceiling == resource.RLIM_INFINITY else min(megabytes * MEGABYTE, ceiling)
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))


def answer(task: str, arguments: tuple[object, ...]) -> SandboxReply:
    try:
        return SandboxReply(_TASKS[task](*arguments))
    except Stop as stop:
        return SandboxReply(stop=stop.finding)
    except NeedsOcr as need:
        return SandboxReply(ocr_pages=need.pages)
    except Retryable as outage:
        return SandboxReply(outage=(outage.kind, outage.summary))
    except ImportError as error:
        return SandboxReply(outage=("parser_unavailable", f"the parser {error.name} cannot be loaded"), spent=True)


def serve_one(stream: BufferedIOBase, process: psutil.Process) -> None:
    reply = answer(*pickle.load(stream))
    send(stream, replace(reply, spent=True) if process.memory_info().rss > SPENT_BYTES else reply)


def main(descriptor: int, megabytes: int) -> None:
    die_with_the_worker()
    confine(megabytes)
    # A long PDF makes a million small values, which the collector would go through again and again.
    gc.set_threshold(50_000)
    process = psutil.Process()
    with socket.socket(fileno=descriptor) as channel, channel.makefile("rwb") as stream:
        while stream.peek(1):
            serve_one(stream, process)


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
