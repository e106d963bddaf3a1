"""The embedded Postgres."""

import os
import pwd
import shutil
import signal
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ops.embedded.server import Server
from pipeline.core.blobs.folder import flush_folder
from pipeline.core.errors import SetupError
from pipeline.core.programs import provide

#: Data files open only with the major version that made them.
MAJOR = 18
USER = "postroom"
# The server is started inside its folder. By this name it reaches the folder even where it may not enter the parents.
HERE = "/proc/self/cwd"
SETTINGS = {
    "listen_addresses": "",
    "unix_socket_directories": HERE,
    "max_connections": "300",
    # The system's file cache holds the rest. More here would only make the fleet's memory grow with its data.
    "shared_buffers": "64MB",
    "jit": "off",
    "timezone": "UTC",
    "log_checkpoints": "off",
    # Statements and the details of errors hold mail content.
    "log_error_verbosity": "terse",
    "log_min_error_statement": "panic",
}


class Postgres(Server):
    name = "postgres"
    pid_file = "postmaster.pid"
    stop_signal = signal.SIGINT

    def exists(self) -> bool:
        return (self.folder / "PG_VERSION").exists()

    def url(self) -> str:
        return f"postgresql://{USER}@/postgres?host={self._socket_folder}&port=5432"

    def _launch(self) -> None:
        if not self.exists():
            self.create()
        (self.folder / ".s.PGSQL.5432.lock").unlink(missing_ok=True)
        options = [f"--{name}={value}" for name, value in SETTINGS.items()]
        try:
            self._spawn([program("postgres"), "-D", HERE, *options], **self._identity(self.folder))
        except PermissionError:
            raise _out_of_reach() from None

    def _is_ready(self) -> bool:
        try:
            return (self.folder / self.pid_file).read_text().split("\n")[7].strip() == "ready"
        except (OSError, IndexError):
            return False

    def create(self, meanwhile: Callable[[], None] = lambda: None) -> None:
        """Beside its place and then moved there, so that a half-made one is never taken for a whole one."""
        draft = self.folder.with_name("postgres.new")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        command = [str(program("initdb")), "-D", HERE, "-U", USER, "--auth=trust", "--encoding=UTF8", "--locale=C"]
        command += ["--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        output: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        try:
            initdb = subprocess.Popen(command, cwd=draft, env={}, **output, **self._identity(draft))
        except PermissionError:
            raise _out_of_reach() from None
        with initdb:
            meanwhile()
            complaints = initdb.communicate()[1]
        if initdb.returncode:
            cause = complaints.strip().partition("\n")[0]
            raise SetupError(f"cannot create a database in {self.folder}: {cause}")
        draft.replace(self.folder)
        flush_folder(self.folder.parent)

    @staticmethod
    def _identity(folder: Path) -> dict[str, Any]:
        """Postgres refuses to run as root. It then runs as the folder's owner, and root's folder goes to `nobody`."""
        if os.geteuid() != 0:
            return {}
        if folder.stat().st_uid == 0:
            nobody = pwd.getpwnam("nobody")
            for path in (*folder.rglob("*"), folder):
                os.lchown(path, nobody.pw_uid, nobody.pw_gid)
        return {"user": folder.stat().st_uid, "group": folder.stat().st_gid, "extra_groups": []}


def program(name: str) -> Path:
    return provide(f"postgresql-{MAJOR}", f"postgresql {MAJOR}.*") / "bin" / name


def _out_of_reach() -> SetupError:
    return SetupError(
        f"Postgres runs as an ordinary user, who cannot reach {program('postgres')}. "
        "Set POSTROOM_CACHE to a folder that all users may enter"
    )
