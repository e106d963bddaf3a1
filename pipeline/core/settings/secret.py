"""A setting that says where a secret is kept: `{ env = "NAME" }` or `{ file = "path" }`."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import SecretStr, model_validator

from pipeline.core.errors import SetupError
from pipeline.core.settings.section import Section


class Secret(Section):
    """Read at each use, so that a file can be replaced with no restart, and only the hosts that use it need it."""

    env: str | None = None
    file: Path | None = None
    #: The secret itself, which a plain string also gives.
    value: SecretStr | None = None

    @model_validator(mode="before")
    @classmethod
    def _names_one_place(cls, given: Any) -> Any:
        given = {"value": given} if isinstance(given, str | SecretStr) else given
        if not isinstance(given, dict) or sum(bool(place) for place in given.values()) != 1:
            raise ValueError('must be { env = "VARIABLE" } or { file = "path" }')
        return given

    def reveal(self, home: Path, environ: Mapping[str, str] = os.environ) -> str:
        """A file's path is relative to the home. White space around its text is no part of the secret."""
        if self.value:
            return self.value.get_secret_value()
        if self.file:
            return _read(home / self.file.expanduser())
        if secret := environ.get(self.env or ""):
            return secret
        raise SetupError(f"the variable {self.env} is not set, and should hold a secret")


def _read(path: Path) -> str:
    try:
        secret = path.read_text("utf-8-sig").strip()
    except OSError as error:
        raise SetupError(f"cannot read the secret in {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise SetupError(f"the secret in {path} is not UTF-8. Save it as UTF-8") from None
    if not secret:
        raise SetupError(f"{path} is empty, and should hold a secret")
    return secret
