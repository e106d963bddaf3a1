"""Turns the values that cross stages into what their columns hold, and back."""

import zlib
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter
from pydantic_core import PydanticSerializationError

from pipeline.core.text import storable_json
from pipeline.item.content import Content

Value = TypeVar("Value")


_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def dump(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [dump(each) for each in value]
    return None if value is None else _adapter(type(value)).dump_python(value, mode="json")


def load(kind: type[Value], stored: Any) -> Value:
    value: Value = _adapter(kind).validate_python(stored)
    return value


def pack(content: Content) -> bytes:
    adapter = _adapter(Content)
    try:
        encoded = adapter.dump_json(content)
    except PydanticSerializationError:
        encoded = storable_json(adapter.dump_python(content)).encode()
    return zlib.compress(encoded, 1)


def unpack(stored: bytes) -> Content:
    content: Content = _adapter(Content).validate_json(zlib.decompress(stored))
    return content
