"""Whether one process on this host is listening. It is asked all day, so a good answer costs only a look in Redis."""

import os
from enum import Enum

from pipeline.core.errors import SetupError
from workers.heartbeat import listeners
from workers.redis_client import answers


class Liveness(Enum):
    LISTENING = "is listening"
    IDLE = "idles, since no source of its kind is configured"
    SILENT = "is not listening on this host"
    UNKNOWN = "cannot be heard, since Redis is out of reach"


def health_of(process: str) -> Liveness:
    redis_url = os.environ.get("REDIS_URL", "").strip() or _configured_redis_url()
    try:
        heard = listeners(redis_url)
    except ValueError:
        raise SetupError("REDIS_URL is not a URL of Redis, such as redis://host:6379/0") from None
    if any(each.name == process and each.is_local for each in heard):
        return Liveness.LISTENING
    if not _is_wanted(process):
        return Liveness.IDLE
    return Liveness.SILENT if answers(redis_url) else Liveness.UNKNOWN


def _configured_redis_url() -> str:
    from ops.embedded import Services
    from ops.session import make_home, redis_url_of
    from pipeline.core.settings.load import load_settings

    settings = load_settings()
    make_home(settings)
    return redis_url_of(settings, Services(settings.home))


def _is_wanted(process: str) -> bool:
    from ops.processes import wanted
    from pipeline.core.settings.load import load_settings

    return process in wanted(load_settings())
