"""Takes mail from Postfix and its kin over LMTP."""

from collections.abc import Iterator

from pipeline.runtime import Runtime
from workers.sources.lmtp.listener import Listener


def configured(runtime: Runtime) -> Iterator[Listener]:
    if runtime.settings.lmtp:
        yield Listener(runtime)
