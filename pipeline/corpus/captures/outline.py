"""Reads YAML for its values, and for where each is written, so that one can be changed and the rest left."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import yaml

from pipeline.corpus.errors import Refused

_DEEPEST = 40
_NULLS = ("", "~", "null", "Null", "NULL")


@dataclass
class YamlNode:
    #: Text, None, a list or a dict. Nothing is taken for a number or a date, so the title `2024` stays text.
    value: Any
    start: int
    end: int
    #: A mapping's keys and values.
    members: dict[str, tuple["YamlNode", "YamlNode"]] = field(default_factory=dict)
    #: Where its scalars are. A `#` anywhere else begins a comment.
    scalars: list[tuple[int, int]] = field(default_factory=list)
    is_flow: bool = False


def outline(text: str, first_line: int = 1) -> YamlNode:
    try:
        events: Iterator[Any] = iter(list(yaml.parse(text, yaml.CBaseLoader)))
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark or error.problem_mark
        raise Refused(
            f"its front matter is not YAML, near line {first_line + (mark.line if mark else 0)}: {error.problem}"
        ) from None
    except (yaml.YAMLError, UnicodeError):
        raise Refused("its front matter holds a character that YAML does not allow") from None
    anchors: dict[str, YamlNode] = {}
    roots = [_node(event, events, anchors, 0) for event in events if isinstance(event, yaml.NodeEvent)]
    if len(roots) > 1 or (roots and not isinstance(roots[0].value, dict)):
        raise Refused("its front matter is not a list of `key: value` lines")
    return roots[0] if roots else YamlNode({}, len(text), len(text))


def _node(event: Any, events: Iterator[Any], anchors: dict[str, YamlNode], depth: int) -> YamlNode:
    node = YamlNode(None, event.start_mark.index, event.end_mark.index)
    if isinstance(event, yaml.AliasEvent):
        if event.anchor not in anchors:
            raise Refused("its front matter has a value that begins with * and is not in quotes")
        # Aliases of collections can nest until a few lines fill the memory, and no key that is read needs one.
        value = anchors[event.anchor].value
        node.value = value if isinstance(value, str) else f"*{event.anchor}"
        return node
    if isinstance(event, yaml.ScalarEvent):
        node.value = None if not event.style and event.value in _NULLS else event.value
        node.scalars = [(node.start, node.end)]
    else:
        _fill(node, event, events, anchors, depth)
    if event.anchor:
        anchors[event.anchor] = node
    return node


def _fill(node: YamlNode, opening: Any, events: Iterator[Any], anchors: dict[str, YamlNode], depth: int) -> None:
    if depth > _DEEPEST:
        raise Refused("its front matter is nested too deeply")
    children = []
    for event in events:
        node.end = event.end_mark.index
        if isinstance(event, yaml.CollectionEndEvent):
            break
        children.append(_node(event, events, anchors, depth + 1))
    node.is_flow = bool(opening.flow_style)
    node.end = node.end if node.is_flow else children[-1].end
    node.scalars = [span for child in children for span in child.scalars]
    if isinstance(opening, yaml.SequenceStartEvent):
        node.value = [child.value for child in children]
        return
    for key, value in zip(children[::2], children[1::2], strict=True):
        if str(key.value) in node.members:
            raise Refused(f"its front matter has the key {str(key.value)[:40]} twice")
        node.members[str(key.value)] = key, value
    node.value = {name: value.value for name, (_, value) in node.members.items()}
