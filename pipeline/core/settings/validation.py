"""The limits and policies by which each file is checked."""

from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import Field, PositiveInt, field_validator

from pipeline.core.settings.section import Section
from pipeline.core.settings.values import Seconds, Share, check_url

MEGABYTE = 1024 * 1024

Megabytes = Annotated[float, Field(gt=0, le=10**6)]
#: For a file that can be read all the same.
Policy = Literal["quarantine", "review", "flag"]
#: For a file that cannot be read.
UnreadPolicy = Literal["quarantine", "ignore"]
SensitivePolicy = Literal["quarantine", "review", "flag", "off"]


class SensitivePolicies(Section):
    card_number: SensitivePolicy = "flag"
    national_id: SensitivePolicy = "flag"
    passport: SensitivePolicy = "flag"
    credential: SensitivePolicy = "flag"
    # Nearly every invoice has one.
    bank_account: SensitivePolicy = "off"


class ValidationSettings(Section):
    clamd_url: str | None = None
    clamd_timeout_seconds: Seconds = 180
    max_scan_megabytes: Megabytes = 100

    max_file_megabytes: Megabytes = 100
    max_expanded_megabytes: Megabytes = 300
    max_members: PositiveInt = 1000
    max_depth: PositiveInt = 6
    max_pages: PositiveInt = 3000
    max_cells: PositiveInt = 5_000_000
    max_characters: PositiveInt = 60_000_000
    max_megapixels: PositiveInt = 120

    parser_seconds: Seconds = 120
    #: Below the least value, the parsers' own libraries do not load.
    parser_megabytes: Annotated[int, Field(ge=400, le=10**6)] = 950

    ocr_languages: Annotated[tuple[Annotated[str, Field(pattern=r"^[\w/]+$")], ...], Field(min_length=1)] = ("eng",)
    ocr_page_seconds: Seconds = 120
    ocr_min_confidence: Share = 0.6
    max_ocr_pages: PositiveInt = 600

    unscannable: Policy = "quarantine"
    macros: Policy = "quarantine"
    type_mismatch: Policy = "flag"
    encrypted: UnreadPolicy = "quarantine"
    executables: UnreadPolicy = "quarantine"
    sensitive: SensitivePolicies = SensitivePolicies()

    @field_validator("clamd_url")
    @classmethod
    def _is_a_socket(cls, url: str | None) -> str | None:
        if url is not None:
            check_url(url, "unix", "tcp", needs_host=url.startswith("tcp:"))
            parts = urlsplit(url)
            if parts.scheme == "unix" and (parts.netloc or not parts.path):
                raise ValueError("must give the socket's whole path, as in unix:///run/clamav/clamd.ctl")
        return url
