"""The `[api]` table. The API listens where the console does."""

from pydantic import Field

from pipeline.core.settings.section import Section


class ApiSettings(Section):
    #: The largest request, such as an uploaded mail.
    max_size_mb: float = Field(default=64, gt=0, le=4096)
