"""Rewrites pydantic's JSON schema in the subset that a provider can hold a model to, token by token."""

import json
from typing import Any

Schema = dict[str, Any]

_UNSAID = ("title", "$defs", "discriminator")


class _Loose(Exception):
    pass


def strict(schema: Schema) -> Schema | None:
    """Every object is closed and has all its fields. None for a mapping, a tuple, `Any` or a model within itself."""
    try:
        closed = _closed(schema, schema.get("$defs", {}), ())
    except _Loose:
        return None
    return closed if closed.get("type") == "object" else None


def _closed(schema: Schema, definitions: Schema, within: tuple[str, ...]) -> Schema:
    rest = {key: value for key, value in schema.items() if key not in _UNSAID}
    if reference := rest.pop("$ref", None):
        # Written out in place, since servers differ on what may stand beside a reference.
        if reference in within:
            raise _Loose
        return _closed(definitions[reference.rpartition("/")[2]] | rest, definitions, (*within, reference))
    closed: Schema = {key: rest.pop(key) for key in ("type", "enum") if key in rest}
    if "const" in rest:
        closed["enum"] = [rest.pop("const")]
    if choices := rest.pop("anyOf", None) or rest.pop("oneOf", None):
        closed["anyOf"] = [_closed(choice, definitions, within) for choice in choices]
    elif closed.get("type") == "object":
        if "properties" not in rest:
            raise _Loose
        fields = {name: _closed(field, definitions, within) for name, field in rest.pop("properties").items()}
        closed |= {"properties": fields, "required": list(fields), "additionalProperties": False}
    elif closed.get("type") == "array":
        closed["items"] = _closed(rest.pop("items", {}), definitions, within)
    elif not closed:
        raise _Loose
    # The model is told of bounds, formats and defaults in words. Pydantic checks the answer against them.
    said = [rest.pop("description", "")]
    said += [f"({key}: {json.dumps(value)})" for key, value in rest.items() if key not in closed and value is not None]
    description = " ".join(said).strip()
    return closed | {"description": description} if description else closed
