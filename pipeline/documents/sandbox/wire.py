"""What passes between a worker and its sandbox."""

import pickle
from dataclasses import dataclass
from enum import Enum
from io import BufferedIOBase
from typing import Any

from pipeline.item.findings import Finding

#: The only classes that a reply may hold, so that a parser that a file has subverted cannot run code in the worker.
_PLAIN_VALUES = {
    "datetime": {"datetime", "timedelta", "timezone"},
    "models.states": {"DocumentState"},
    "pipeline.item.content": {"Content", "Page", "Sheet", "Word"},
    "pipeline.item.message": {"File", "Forward"},
    "pipeline.item.findings": {"Finding", "Grade", "Inspection"},
    __name__: {"SandboxReply"},
}


@dataclass(frozen=True)
class SandboxReply:
    value: object = None
    stop: Finding | None = None
    ocr_pages: int = 0
    #: The kind and summary of a fault that is not the file's.
    outage: tuple[str, str] | None = None
    #: The sandbox has grown, and should be replaced to give its memory back.
    spent: bool = False


class _ReplyReader(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> object:
        if name not in _PLAIN_VALUES.get(module, ()):
            raise pickle.UnpicklingError("a reply may hold plain values only")
        return super().find_class(module, name)


class _Writer(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        # Python 3.11.2 would pickle a member as a call of `getattr`, which a reply may not hold.
        return (type(value), (value.value,)) if isinstance(value, Enum) else NotImplemented


def send(stream: BufferedIOBase, message: object) -> None:
    _Writer(stream, pickle.HIGHEST_PROTOCOL).dump(message)
    stream.flush()


def read_reply(stream: BufferedIOBase) -> SandboxReply:
    reply = _ReplyReader(stream).load()
    if not isinstance(reply, SandboxReply):
        raise pickle.UnpicklingError("not a reply")
    return reply
