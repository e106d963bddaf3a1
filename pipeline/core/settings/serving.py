"""Where the console, Flower and the metrics listen."""

from pydantic import Field

from pipeline.core.settings.section import Section


class Listening(Section):
    host: str = Field(default="127.0.0.1", min_length=1)
    #: Left out, a free port is chosen and kept. `postroom status` shows it.
    port: int | None = Field(default=None, ge=1, le=65535)
