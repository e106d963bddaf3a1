"""The `postroom.toml` that `init` writes. Names and defaults come from the settings, and words from `guide.toml`."""

import os
import textwrap
import tomllib
from collections.abc import Iterator, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import BaseModel

from pipeline.core.errors import SetupError
from pipeline.core.settings.load import FILE_NAME, VARIABLES, Settings

WIDTH = 110
Guide = Mapping[str, Any]


def read_guide() -> Guide:
    return tomllib.loads((Path(__file__).parent / "guide.toml").read_text("utf-8"))


def text() -> str:
    guide = read_guide()
    return "\n".join([*_prose(guide["opening"]), "", *_table(Settings, "", guide)]) + "\n"


def write(home: Path) -> Path:
    path, content = home / FILE_NAME, text()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(f"cannot use {home} as POSTROOM_HOME: {error.strerror}") from None
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    except FileExistsError:
        raise SetupError(
            f"{path} is there already, and was left alone. To see a new one: postroom init --print"
        ) from None
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        file.write(content)
    return path


def _table(section: type[BaseModel], prefix: str, guide: Guide) -> Iterator[str]:
    """TOML wants a table's own keys before the tables inside it."""
    defaults = {
        prefix + name: field.get_default(call_default_factory=True)
        for name, field in section.model_fields.items()
        if not field.is_required()
    }
    tables = [name for name, default in defaults.items() if isinstance(default, BaseModel) or name in guide["tables"]]
    for name, default in defaults.items():
        if name not in tables:
            yield from _prose(guide["notes"].get(name, ""))
            yield _key(name, default, guide)
    first = guide["first"]
    for name in sorted(tables, key=lambda name: first.index(name) if name in first else len(first)):
        yield ""
        yield from _prose(guide["notes"].get(name, ""))
        if name in guide["tables"]:
            yield from (f"#{line}" if line else "" for line in guide["tables"][name].splitlines())
        else:
            yield f"[{name}]"
            yield from _table(type(defaults[name]), f"{name}.", guide)


def _key(name: str, default: object, guide: Guide) -> str:
    key, example = name.rpartition(".")[2], guide["examples"].get(name)
    variables = [variable for variable, setting in VARIABLES.items() if setting == name]
    if default is None and not example:
        return f"# {key} is not set." + "".join(f" Give it in {variable}." for variable in variables)
    remarks = [*(["an example"] if example else []), *(f"or set {variable}" for variable in variables)]
    return f"#{key} = {example or written(default)}" + (f"  # {'; '.join(remarks)}" if remarks else "")


def written(value: object) -> str:
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(written, value))}]"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{written(key)} = {written(each)}" for key, each in value.items()) + "}"
    plain = str(value) if isinstance(value, Path) else float(value) if isinstance(value, Decimal) else value
    return tomli_w.dumps({"": plain}).partition(" = ")[2].strip()


def _prose(words: str) -> Iterator[str]:
    for paragraph in words.strip().splitlines():
        yield from (f"# {line}" for line in textwrap.wrap(paragraph, WIDTH, break_on_hyphens=False))
