"""A real clamd whose whole database is one harmless test signature."""

import os
import shutil
import socket
import subprocess
import time
from pathlib import Path
from tempfile import mkdtemp

from tests.support import debian

#: Any file that holds these bytes is "infected".
MARKER = b"postroom-test-signature-7c1f4be2a9d3"
SIGNATURE = "Postroom.Test.Marker"
START_SECONDS = 60


def find_clamd() -> tuple[str, dict[str, str]]:
    """The system's, or else Debian's, with the environment that it needs."""
    if system := shutil.which("clamd", path=f"{os.environ.get('PATH', '')}:/usr/sbin:/usr/local/sbin"):
        return system, {}
    root = debian.unpacked("clamav-daemon")
    return str(root / "usr/sbin/clamd"), {"LD_LIBRARY_PATH": debian.library_path(root)}


class Clamd:
    """`with Clamd(StreamMaxLength="1M") as clamd:` takes lines of clamd.conf. Its `url` outlives `stop` and `start`."""

    def __init__(self, *, tcp: bool = False, **options: str) -> None:
        # A socket's path must be short, and pytest's folders are not.
        self.folder = Path(mkdtemp(prefix="clamd-", dir="/tmp"))
        self._socket = self.folder / "socket"
        self.process = None
        self.url = f"unix://{self._socket}"
        (self.folder / "test.ndb").write_text(f"{SIGNATURE}:0:*:{MARKER.hex()}\n")
        lines = {"Foreground": "yes", "LocalSocket": self._socket, "DatabaseDirectory": self.folder}
        lines |= {"TemporaryDirectory": self.folder, "StreamMaxLength": "100M", "MaxFileSize": "100M"}
        if tcp:
            with socket.create_server(("127.0.0.1", 0)) as spare:
                lines |= {"TCPAddr": "127.0.0.1", "TCPSocket": spare.getsockname()[1]}
            self.url = f"tcp://127.0.0.1:{lines['TCPSocket']}"
        (self.folder / "clamd.conf").write_text("".join(f"{key} {value}\n" for key, value in (lines | options).items()))

    def __enter__(self) -> "Clamd":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self.folder)

    def start(self) -> None:
        program, environment = find_clamd()
        with (self.folder / "log").open("w") as log:
            self.process = subprocess.Popen(
                [program, "--config-file", self.folder / "clamd.conf"],
                stdout=log,
                stderr=log,
                # From 1.5 on it will not start without a folder for certificates.
                env={**os.environ, **environment, "CVD_CERTS_DIR": str(self.folder)},
            )
        deadline = time.monotonic() + START_SECONDS
        while not self._answers():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise RuntimeError(f"clamd did not start:\n{(self.folder / 'log').read_text()}")
            time.sleep(0.02)

    def stop(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()
            self.process = None

    def _answers(self) -> bool:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(5)
            try:
                connection.connect(str(self._socket))
                connection.sendall(b"nPING\n")
                return connection.recv(16).startswith(b"PONG")
            except OSError:
                return False
