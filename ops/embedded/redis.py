"""The embedded Redis. It keeps nothing on disk, since it only wakes workers."""

import signal
import socket

from ops.embedded.server import Server
from pipeline.core.programs import provide

SOCKET = "redis.sock"


class Redis(Server):
    name = "redis"
    pid_file = "redis.pid"
    stop_signal = signal.SIGTERM

    def url(self) -> str:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        return f"redis+socket://{self._socket_folder}/{SOCKET}"

    def _launch(self) -> None:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        options = {"port": "0", "unixsocket": SOCKET, "pidfile": self.pid_file, "save": "", "hz": "2"}
        program = provide("redis-8", "redis-server 8.*") / "bin" / "redis-server"
        self._spawn([program, *(word for name, value in options.items() for word in (f"--{name}", value))])

    def _is_ready(self) -> bool:
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(f"{self._socket_folder}/{SOCKET}") == 0 and self.pid() is not None
