"""Takes mail from Postfix and its kin over LMTP."""

from collections.abc import Iterator

from workers.runtime import Runtime
from workers.sources.lmtp.listener import LmtpListener


def configured(runtime: Runtime) -> Iterator[LmtpListener]:
    if runtime.settings.lmtp:
        yield LmtpListener(runtime)
