"""The kinds of value that several tables share."""

import re
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import Field

Share = Annotated[float, Field(ge=0, le=1)]
Seconds = Annotated[float, Field(gt=0, le=10**8)]


def is_address(text: str) -> bool:
    """One that any mail server takes, and that needs no quoting."""
    return len(text) <= 254 and bool(re.fullmatch(r"[\w'+&/=-]+(\.[\w'+&/=-]+)*@[\w-]+(\.[\w-]+)+", text, re.ASCII))


def check_url(url: str, *schemes: str, needs_host: bool = False) -> None:
    """Its errors leave the URL out, which may hold a password."""
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError:
        raise ValueError("is not a URL: check its host and port") from None
    if parts.scheme not in schemes or "://" not in url:
        raise ValueError(f"must start with {' or '.join(f'{scheme}://' for scheme in schemes[:2])}")
    if needs_host and (not parts.hostname or any(char.isspace() for char in url)):
        raise ValueError("must name a host, and have no spaces")
