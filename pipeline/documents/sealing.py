"""Encrypts a file's password for its way from the console to a validation worker."""

import base64
import hashlib
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from cryptography.fernet import Fernet, InvalidToken

from pipeline.core.settings.load import Settings

KEY_FILE = "secret.key"


def seal(settings: Settings, password: str) -> bytes:
    return _cipher(settings).encrypt(password.encode("utf-8", "replace"))


def unseal(settings: Settings, sealed: bytes) -> str | None:
    """None if it was sealed under another key."""
    with suppress(InvalidToken):
        return _cipher(settings).decrypt(sealed).decode()
    return None


def _cipher(settings: Settings) -> Fernet:
    key = settings.review.secret_key
    secret = key.get_secret_value().encode() if key else _kept_key(settings.home / KEY_FILE)
    return Fernet(base64.urlsafe_b64encode(hashlib.sha256(secret).digest()))


def _kept_key(path: Path) -> bytes:
    if not path.exists():
        # A link appears whole or not at all, and never replaces a key that another process made first.
        with tempfile.NamedTemporaryFile(dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_hex(32).encode())
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_bytes()
