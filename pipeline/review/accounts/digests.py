"""What is stored in place of a session's token, an API token or a name that was tried."""

import hashlib


def digest(text: str) -> str:
    """A token has 256 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
