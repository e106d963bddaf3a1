"""Starts a `postroom` command as a fork of this process.

The child shares the libraries that are loaded here, which saves each process a second of imports and most of its
memory. In every other way it starts afresh, as it would from the Procfile.
"""

import ctypes
import gc
import os
import signal
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import psutil
import structlog

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36
_STOP_SIGNALS = {signal.SIGTERM, signal.SIGINT, signal.SIGHUP}


class Fork:
    def __init__(self, arguments: Sequence[str], environment: Mapping[str, str]) -> None:
        self.returncode: int | None = None
        parent = os.getpid()
        sys.stdout.flush()
        # The collector would otherwise write to every shared page.
        gc.freeze()
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
        try:
            self.pid = os.fork()
            if self.pid == 0:
                _become(arguments, environment, parent)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def poll(self) -> int | None:
        if self.returncode is None:
            pid, status = os.waitpid(self.pid, os.WNOHANG)
            self.returncode = os.waitstatus_to_exitcode(status) if pid else None
        return self.returncode

    def terminate(self) -> None:
        if self.poll() is None:
            os.kill(self.pid, signal.SIGTERM)

    def kill(self) -> None:
        """With all its children."""
        with suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)


def kill_all(forks: Sequence[Fork]) -> None:
    """Ends them and all their descendants at once, and leaves no zombie to an init that may not reap."""
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1)
    family = []
    for fork in forks:
        with suppress(psutil.NoSuchProcess):
            family += psutil.Process(fork.pid).children(recursive=True) if fork.poll() is None else []
        fork.kill()
    for fork in forks:
        while fork.poll() is None:
            time.sleep(0.005)
    for process in family:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    psutil.wait_procs(family, timeout=5)


def _become(arguments: Sequence[str], environment: Mapping[str, str], parent: int) -> NoReturn:
    code = 1
    try:
        _detach(parent)
        # Without SPT_NOENV, a new title would overwrite the environment that /proc shows.
        os.environ.update(environment, SPT_NOENV="1")
        from setproctitle import setproctitle

        from ops.cli import main

        sys.argv = ["postroom", *arguments]
        setproctitle(" ".join(sys.argv))
        main()
    except SystemExit as ending:
        code = ending.code if isinstance(ending.code, int) else int(ending.code is not None)
    except BaseException as error:  # noqa: BLE001 - nothing may unwind into the parent's frames
        structlog.get_logger().error("the process failed", exc_info=error)
    finally:
        os._exit(code)


def _detach(parent: int) -> None:
    os.setsid()
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
    if os.getppid() != parent:
        sys.exit(1)
    # The parent's locks and connections are let go. Their numbers stay taken, since its objects still name them.
    inherited = [int(path.name) for path in Path("/proc/self/fd").iterdir()]
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in set(inherited) - {sys.stderr.fileno(), nothing}:
        os.dup2(nothing, descriptor, inheritable=descriptor < 2)
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
