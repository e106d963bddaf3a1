"""Parts a body into what its sender wrote, the history that it quotes, and the mail that it passes on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from pipeline.mail.body.intros import (
    MAX_LINE,
    CopiedHeader,
    attribution_end,
    copied_header,
    is_quoted,
    next_written,
    unquoted,
)
from pipeline.mail.body.spills import Spill, spills
from pipeline.mail.vocabulary import quoting

_RULE = re.compile(r"\s*[-_=*—─]{5,}\s*")


@dataclass
class Layers:
    own: list[str] = field(default_factory=list)
    quoted: list[str] = field(default_factory=list)
    #: The part of `quoted` that has no `>` marks, and in which the sender may have written too.
    unmarked: list[str] = field(default_factory=list)
    #: How many of the `own` lines stand above the history.
    above: int = 0
    #: One of the `own` lines may be the end of a quoted one.
    is_unclear: bool = False
    forwarded_header: CopiedHeader | None = None
    forwarded: list[str] = field(default_factory=list)


def split_layers(lines: Sequence[str], *, subject: str, is_reply: bool) -> Layers:
    layers = Layers()
    forwarding = bool(quoting.FORWARD_SUBJECT.match(subject))
    in_thread = forwarding or is_reply or bool(quoting.REPLY_SUBJECT.match(subject))
    index, written = 0, False
    while index < len(lines):
        line = lines[index].strip()
        layers.above = layers.above if layers.quoted else len(layers.own)
        if not line:
            layers.own.append("")
            index += 1
        elif _starts_quote(lines, index):
            index = _take_quote(lines, index, layers, forwarding=forwarding)
        elif len(line) <= MAX_LINE and quoting.FORWARD_MARK.fullmatch(line):
            _take_forward(lines[index + 1 :], layers)
            break
        elif len(line) <= MAX_LINE and (quoting.ORIGINAL_MARK.fullmatch(line) or quoting.REPLY_ABOVE.fullmatch(line)):
            if forwarding:
                _take_forward(lines[index + 1 :], layers)
                break
            index = _take_history(lines, index, index + 1, layers)
        elif end := attribution_end(lines, index):
            index = _take_history(lines, index, end, layers)
        elif (header := copied_header(lines, index)).is_complete and (
            # A notice may be laid out as a memo, with a header of its own.
            in_thread or (written and (header.has_address or "sent" in header.fields))
        ):
            if forwarding:
                _take_forward(lines[index:], layers)
                break
            index = _take_history(lines, index, index if written else header.end, layers)
        else:
            layers.own.append(lines[index])
            index, written = index + 1, written or not _RULE.fullmatch(line)
    while layers.own and (not layers.own[-1] or _RULE.fullmatch(layers.own[-1])):
        layers.own.pop()
    return layers


def _starts_quote(lines: Sequence[str], index: int) -> bool:
    line = lines[index].lstrip(" ")
    if not is_quoted(line) or quoting.GROUPWISE.fullmatch(line.strip()):
        return False
    # `>500 pcs` is a quantity, and `>From` is how mbox files spoil a line.
    if re.match(r">(?:=|\d|From )", line):
        neighbours = [*lines[max(index - 1, 0) : index], *lines[index + 1 : index + 2]]
        return any(is_quoted(each) and not re.match(r" *>(?:=|\d)", each) for each in neighbours)
    return True


def _take_quote(lines: Sequence[str], start: int, layers: Layers, *, forwarding: bool) -> int:
    end = _quote_end(lines, start)
    inside = [unquoted(line) for line in lines[start:end]]
    first = next_written(inside, 0)
    if first < len(inside) and not layers.quoted and not layers.forwarded_header:
        # Apple Mail puts a forwarded mail, and often its mark too, inside a quote.
        marked = bool(quoting.FORWARD_MARK.fullmatch(inside[first].strip()[:MAX_LINE]))
        if marked or (forwarding and copied_header(inside, first).is_complete):
            end = _quote_end(lines, start, across_blanks=True)
            _take_forward([unquoted(line) for line in lines[start + first + marked : end]], layers)
            return end
    layers.quoted += lines[start:end]
    layers.is_unclear = layers.is_unclear or (end < len(lines) and spills(lines, end) is Spill.UNCLEAR)
    return end


def _quote_end(lines: Sequence[str], start: int, *, across_blanks: bool = False) -> int:
    end = start + 1
    while end < len(lines):
        following = next_written(lines, end) if across_blanks else end
        if following == len(lines) or not (is_quoted(lines[following]) or spills(lines, following) is Spill.YES):
            break
        end = following + 1
    return end


def _take_history(lines: Sequence[str], start: int, body: int, layers: Layers) -> int:
    """Takes an introduction, and all that follows it unless `>` marks show where the earlier mail ends."""
    following = next_written(lines, body)
    if following < len(lines) and is_quoted(lines[following]):
        layers.quoted += lines[start:following]
        return following
    layers.quoted += lines[start:]
    layers.unmarked = list(lines[start:])
    return len(lines)


def _take_forward(lines: Sequence[str], layers: Layers) -> None:
    start = next_written(lines, 0)
    if start < len(lines) and is_quoted(lines[start]):
        end = _quote_end(lines, start, across_blanks=True)
        layers.own += lines[end:]
        lines = [unquoted(line) for line in lines[start:end]]
        start = next_written(lines, 0)
    layers.forwarded_header = copied_header(lines, start)
    layers.forwarded = list(lines[layers.forwarded_header.end :])
