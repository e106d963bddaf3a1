"""The `[ingestion]` table: the limits on how much of one mail is read, which hold for an attached mail too."""

from typing import Annotated

from pydantic import Field, PositiveInt

from pipeline.core.settings.section import Section


class IngestionSettings(Section):
    max_parts: PositiveInt = 2000
    #: The parser recurses, so the two depths have a ceiling.
    max_depth: Annotated[int, Field(ge=1, le=150)] = 40
    max_headers: PositiveInt = 2000
    max_part_headers: PositiveInt = 100

    max_body_characters: PositiveInt = 500_000
    max_body_lines: PositiveInt = 20_000
    max_html_tokens: PositiveInt = 200_000
    max_pictures: PositiveInt = 1000
    max_forwards: PositiveInt = 20

    max_msg_depth: Annotated[int, Field(ge=1, le=50)] = 10
    max_tnef_values: PositiveInt = 200_000
    max_rtf_bytes: PositiveInt = 1_000_000
    max_rtf_tokens: PositiveInt = 500_000


DEFAULT_LIMITS = IngestionSettings()
