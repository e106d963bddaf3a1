"""Encrypts a file's password for its way from the console to a validation worker."""

import base64
import hashlib
import os
import secrets
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import SecretStr

if TYPE_CHECKING:
    from cryptography.fernet import Fernet

KEY_FILE = "secret.key"


@dataclass(frozen=True)
class Sealer:
    """Cryptography is imported on first use, since few files have a password."""

    #: With none, a key is kept in the home folder.
    key: SecretStr | None
    home: Path

    def seal(self, password: str) -> bytes:
        return self._cipher().encrypt(password.encode("utf-8", "replace"))

    def unseal(self, sealed: bytes) -> str | None:
        """None if it was sealed under another key."""
        from cryptography.fernet import InvalidToken

        with suppress(InvalidToken):
            return self._cipher().decrypt(sealed).decode()
        return None

    def _cipher(self) -> "Fernet":
        from cryptography.fernet import Fernet

        secret = self.key.get_secret_value().encode() if self.key else _kept_key(self.home / KEY_FILE)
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
