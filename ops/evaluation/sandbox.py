"""A home that reads mail as the user's does, and can reach nothing of theirs that holds or receives data."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import SecretStr

from pipeline.core.settings.load import FILE_NAME, VARIABLES, Settings, load_settings

#: What bears on how mail is read. A table that is not named here stays behind, as any new store or subscriber should.
CARRIED = frozenset(
    {
        "anchoring",
        "concurrency",
        "deciding",
        "documents",
        "ingestion",
        "lanes",
        "ledger",
        "logs",
        "models",
        "packs",
        "source",
        "understanding",
        "validation",
    }
)
# Celery prefers its own variables to the broker that it is given, and libpq fills an address from its own.
_LEFT_BEHIND = ("POSTROOM_", "CELERY_", "PG")


@contextmanager
def throw_away_home(settings: Settings) -> Iterator[Settings]:
    """Inside, this process and those that it starts see only that home."""
    original = dict(os.environ)
    with tempfile.TemporaryDirectory(prefix="postroom-eval-") as folder:
        environment = furnish(Path(folder), settings, original)
        try:
            _become(environment)
            yield load_settings()
        finally:
            _become(original)


def furnish(home: Path, settings: Settings, environ: Mapping[str, str]) -> dict[str, str]:
    """Writes the home's settings, and returns its environment."""
    values = settings.model_dump(include=set(CARRIED), exclude_unset=True, exclude_none=True)
    values["handler_folders"] = settings.folders_of_handlers()
    # In shadow mode nothing would count as automated. Here there is nobody to publish to.
    values.get("deciding", {}).pop("shadow", None)
    environment = {
        name: value
        for name, value in environ.items()
        if name == "POSTROOM_CACHE" or not (name in VARIABLES or name.startswith(_LEFT_BEHIND))
    }
    secrets: dict[str, str] = {}
    (home / FILE_NAME).write_text(tomli_w.dumps(_plain(values, "", secrets)), "utf-8")
    environment.update({variable: secrets[name] for variable, name in VARIABLES.items() if name in secrets})
    return {**environment, "POSTROOM_HOME": str(home)}


def _plain(value: Any, name: str, secrets: dict[str, str]) -> Any:
    """As TOML can hold it. Secrets are moved to `secrets`, so that an evaluation that is killed leaves none on disk."""
    if isinstance(value, dict):
        hidden = {key for key, each in value.items() if isinstance(each, SecretStr)}
        secrets.update({name + key: value[key].get_secret_value() for key in hidden})
        return {key: _plain(each, f"{name}{key}.", secrets) for key, each in value.items() if key not in hidden}
    if isinstance(value, list | tuple | set | frozenset):
        return [_plain(each, name, secrets) for each in value]
    return str(value) if isinstance(value, Path) else value


def _become(environment: Mapping[str, str]) -> None:
    os.environ.clear()
    os.environ.update(environment)
