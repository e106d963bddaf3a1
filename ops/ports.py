"""Opens the ports of a home, and remembers where they are."""

import socket
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from pipeline.core.addresses import url_file, url_of
from pipeline.core.errors import SetupError
from pipeline.core.settings.serving import Listening


def listen(home: Path, name: str, where: Listening, path: str = "/") -> socket.socket:
    """With no port set, it takes the one it had last time, or else any that is free, so that two homes never clash."""
    listener = None
    if where.port is None:
        with suppress(OSError, ValueError):
            listener = _open(where.host, urlsplit(url_of(home, name) or "").port or 0)
    try:
        listener = listener or _open(where.host, where.port or 0)
    except OSError as error:
        raise SetupError(f"the {name} cannot listen on {where.host} port {where.port}: {error.strerror}") from None
    host = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(
        where.host, f"[{where.host}]" if ":" in where.host else where.host
    )
    url_file(home, name).write_text(f"http://{host}:{listener.getsockname()[1]}{path}")
    return listener


def _open(host: str, port: int) -> socket.socket:
    return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=512)
