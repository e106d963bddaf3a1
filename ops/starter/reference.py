"""Writes the manual's page of all settings: python -m ops.starter.reference > docs/settings.md"""

from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal
from itertools import groupby
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, SecretStr
from pydantic.fields import FieldInfo

from ops.starter import read_guide, written
from pipeline.core.settings.load import VARIABLES, Settings
from pipeline.core.settings.secret import Secret
from pipeline.core.settings.subscribers import KINDS, Subscription

_WORDS: Mapping[object, str] = {
    bool: "true or false",
    int: "whole number",
    float: "number",
    Decimal: "number",
    date: "date",
    str: "text",
    Path: "path",
    SecretStr: "text",
    Secret: "secret",
}


def page() -> str:
    guide = read_guide()
    lines = [guide["reference"].strip()]
    found = {name: field for name, field in every_setting() if name != "home"}
    for table, names in groupby(sorted(found, key=lambda name: "." in name), key=_table_of):
        title, link = f"`[{table}]`" if table else "Top level", guide["pages"][table or "top"]
        lines += ["", f"## {title}", "", f"See {link}.", "", "| Setting | Takes | Default | Variable |"]
        lines += ["| --- | --- | --- | --- |", *(_row(name, found[name]) for name in names)]
    return "\n".join(lines) + "\n"


def every_setting(section: type[BaseModel] = Settings, prefix: str = "") -> Iterator[tuple[str, FieldInfo]]:
    for name, field in section.model_fields.items():
        if tables := list(_tables_in(field.annotation, prefix + name)):
            for path, table in tables:
                yield from every_setting(table, f"{path}.")
        else:
            yield prefix + name, field


def _table_of(name: str) -> str:
    return name.partition(".")[0] if "." in name else ""


def _tables_in(kind: Any, path: str) -> Iterator[tuple[str, type[BaseModel]]]:
    origin, inner = get_origin(kind), get_args(kind)
    if kind is Subscription or kind in KINDS.values():
        yield from ((f"{path}({name})", table) for name, table in KINDS.items())
    elif origin is None and isinstance(kind, type) and issubclass(kind, BaseModel) and kind is not Secret:
        yield path, kind
    elif origin in (dict, Mapping):
        yield from _tables_in(inner[1], f"{path}.NAME")
    elif origin is tuple:
        yield from _tables_in(inner[0], f"{path}[]")
    elif origin in (Annotated, Union, UnionType):
        yield from _tables_in(inner[0], path)


def _row(name: str, field: FieldInfo) -> str:
    default = None if field.is_required() else field.get_default(call_default_factory=True)
    shown = "required" if field.is_required() else "" if default in (None, (), {}, "") else f"`{written(default)}`"
    variables = ", ".join(f"`{variable}`" for variable, setting in VARIABLES.items() if setting == name)
    return f"| `{name}` | {_takes(field.annotation)} | {shown} | {variables} |"


def _takes(kind: Any) -> str:
    origin, inner = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _takes(inner[0])
    if origin is Literal:
        return ", ".join(f"`{each}`" for each in inner)
    if origin in (Union, UnionType):
        return " or ".join(dict.fromkeys(_takes(each) for each in inner if each is not NoneType))
    if origin in (dict, Mapping):
        return f"table of {_takes(inner[1])}"
    return f"list of {_takes(inner[0])}" if origin else _WORDS.get(kind, "text")


if __name__ == "__main__":
    print(page(), end="")  # noqa: T201 - its output is the page
