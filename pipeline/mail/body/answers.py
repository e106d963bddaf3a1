"""Finds what a sender typed into the mail that they quote.

Nothing in a mail says which quoted words are ours. So an answer is taken as new only where its mark leaves no doubt,
and any weaker sign is reported, for a person to read the mail.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from pipeline.mail.body.choosing import tidied
from pipeline.mail.body.history import Layers, split_layers
from pipeline.mail.body.html import Coloured, Run
from pipeline.mail.body.intros import attribution_end, copied_header, is_quoted, next_written, unquoted
from pipeline.mail.body.signature import is_courtesy, is_name, name_words, sign_off, without_small_print
from pipeline.mail.fields import Mailbox
from pipeline.mail.vocabulary import answers as words
from pipeline.mail.vocabulary import quoting
from pipeline.mail.vocabulary.boilerplate import FIGURES

#: The sender has written in the history, and their words could not be picked out. Nothing is published.
UNREAD = "answer_in_history"
#: The sender may have. The mail is not closed.
POSSIBLE = "possible_answer_in_history"
#: An unmarked line may be theirs, or the rest of a quoted one. Nothing is published.
UNCLEAR = "unclear_quote"
ABOUT_HISTORY = (UNREAD, POSSIBLE, UNCLEAR)

_MAX_LINES, _MAX_LINE, _MAX_NOTE = 400, 2000, 2000
_WRAPPED = 58
#: With more words than this after "my comments are below", they are the comments.
_ASIDE = 25
#: A line that ends no sentence, and is full or is followed by no capital.
_WRAP = re.compile(rf"^.{{{_WRAPPED},}}+(?<![?？.!:。])\n(?!\n)|(?<![?？.!:。\n])\n(?=[a-z\d])", re.M)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")


@dataclass(frozen=True)
class Answers:
    texts: tuple[str, ...] = ()
    defect: str | None = None


class _Earlier(NamedTuple):
    """The latest mail of the history. Marks further down are from earlier rounds."""

    intro: str
    lines: list[str]
    #: Its signature, and all below that.
    tail: list[str]
    #: Lines that bear one more `>` than the rest, with nothing to introduce them.
    deeper: list[str]


class _Find(NamedTuple):
    text: str
    #: It comes straight after a question or a request.
    is_asked: bool
    is_sure: bool


def find_answers(layers: Layers, own: str, sender: Mailbox, coloured: Coloured | None = None) -> Answers:
    """`own` is the new text that stands outside the history."""
    if not layers.quoted:
        return Answers()
    earlier, names = _latest(layers), name_words(sender.name, sender.address)
    announcement = words.ANNOUNCEMENT.search(own[:_MAX_NOTE])
    if sender.address and sender.address in earlier.intro.lower():
        # They follow up a mail of their own, in which every mark is theirs and none need be new.
        return Answers(defect=UNREAD if words.INSIDE.search(own[:_MAX_NOTE]) else None)
    is_interleaved = _says_something(layers.own[layers.above :], names, beyond_thanks=True)
    is_silent = not is_interleaved and not _says_something(layers.own[: layers.above], names, beyond_thanks=False)
    # Thanks under the quote are a farewell only where something stands above it.
    is_silent = is_silent and (any(layers.own[: layers.above]) or not own.strip())
    finds = list(_tagged(earlier, sender, announced=bool(announcement)))
    if coloured and not any(find.is_sure for find in finds):
        finds += _in_colour(coloured, announced=bool(announcement), is_silent=is_silent)
    said = " ".join(own.split())
    texts = tuple(find.text for find in finds if find.is_sure)
    doubts = [find for find in finds if not find.is_sure and " ".join(find.text.split()) not in said]
    new = tuple(text for text in texts if len(text) < _WRAPPED // 2 or " ".join(text.split()) not in said)
    if any(find.is_asked for find in doubts) or (announcement and doubts):
        return Answers(new, UNREAD)
    if texts:
        return Answers(new)
    if announcement and not is_interleaved:
        return Answers(defect=UNREAD if _points_into_history(own, announcement) else POSSIBLE)
    return Answers(defect=_unmarked(earlier, names) or (POSSIBLE if doubts or is_silent else None))


def _latest(layers: Layers) -> _Earlier:
    history = layers.quoted[:_MAX_LINES]
    is_marked = len(layers.unmarked) < len(layers.quoted)
    start = next((at for at, line in enumerate(history) if is_quoted(line)), 0) if is_marked else 0
    intro = history[:start]
    lines = [(unquoted(line) if is_marked else line)[:_MAX_LINE] for line in history[start:]]
    end = 0 if intro else _intro_end(lines)
    inside = split_layers(lines[end:], subject="", is_reply=True)
    body = without_small_print(inside.own, frozenset()).kept
    signed = sign_off(body, frozenset())
    deeper = [unquoted(line) for line in inside.quoted[:1] if is_quoted(line) and any(inside.own[: inside.above])]
    author = [line for line in (*intro, *lines[:end]) if not words.OTHER_HEADER.match(line)][:3]
    return _Earlier(" ".join(author), body[:signed], body[signed:] if signed else [], deeper)


def _intro_end(lines: Sequence[str]) -> int:
    start = next_written(lines, 0)
    if start == len(lines):
        return start
    first = lines[start].strip()
    if quoting.ORIGINAL_MARK.fullmatch(first) or quoting.REPLY_ABOVE.fullmatch(first):
        return copied_header(lines, next_written(lines, start + 1)).end
    header = copied_header(lines, start)
    if header.is_complete:
        return header.end
    return attribution_end(lines, start) or (start + 1 if quoting.WROTE.search(first) else start)


def _asks(text: str) -> bool:
    last = _SENTENCE_END.split(text.strip()[-400:].rstrip("-–>* "))
    sentence = next((each for each in reversed(last) if each), "")
    return sentence.endswith(("?", "？")) or bool(words.REQUEST.search(sentence))


def _tagged(earlier: _Earlier, sender: Mailbox, *, announced: bool) -> Iterator[_Find]:
    """People mark their answers with their name, their initials or an arrow."""
    own = "|".join(map(re.escape, _tags(sender))) or "(?!)"
    ours = {tag.upper() for tag in _tags(Mailbox(None, re.split(r"[<\[]", earlier.intro.partition(":")[2])[0]))}
    mark = re.compile(
        rf"(?P<signed>[\[(<{{](?i:{own})(?:[ ,:-]+(?:[\d./-]{{3,10}}|(?i:reply|answer|comment)))?:?[\])>}}]:?)"
        rf"|(?:^|(?<=[?？]))[\s*-]*+(?:(?P<named>(?i:{own}) ?(?:[:：]|>+|[-–] ))|(?i:{words.MARK}))"
        rf"|(?:^|(?<=[?？]))\s*+\[(?!(?i:{own})\])(?P<initials>[A-Z]{{2,3}})\]:?"
    )
    lines, before, index = earlier.lines, "", 0
    while index < len(lines):
        line, index = lines[index], index + 1
        found = mark.search(line)
        if not found or not (text := line[found.end() :].strip()) or found["initials"] in {*ours, *words.NO_INITIALS}:
            before = f"{before[-400:]} {line}"
            continue
        lead = line[: found.start()].strip()
        is_asked = _asks(f"{before} {lead}")
        while index < len(lines) and _runs_on(lines[index - 1], lines[index]) and not mark.search(lines[index]):
            text, index = f"{text} {lines[index].strip()}", index + 1
        # We may speak to them by name, or name them in brackets, in words of our own.
        is_ours = not is_asked and not (found["signed"] and found[0][0] == "[") and (not before.strip() or _asks(text))
        if found["signed"] and found[0][0] != "[" and lead and not is_asked and lead[-1] not in ".!:":
            is_ours = True
        if not is_ours and (is_asked or announced or found["signed"] or found["named"] or found["initials"]):
            answers = is_asked and bool(words.REPLY.match(text))
            by_name = found["signed"] or (found["named"] and is_asked and not _asks(text))
            is_sure = bool(by_name or answers or (announced and (is_asked or found["named"] or found["initials"])))
            yield _Find(text, is_asked, is_sure)
        before = f"{before[-400:]} {line}" if is_ours else "."


def _tags(sender: Mailbox) -> list[str]:
    given = " ".join(reversed(sender.name.split(",", 1))) or (sender.address or "").partition("@")[0]
    names = re.findall(r"[^\W\d_]+", re.split(r"[(|/]| - ", given)[0])[:4]
    if not names:
        return []
    initials = [name[0] for name in names]
    tags = [*names, " ".join(names), "".join(initials), ".".join(initials) + ".", f"{names[0]} {initials[-1]}"]
    return [tag for tag in (*tags, initials[0] + initials[-1]) if len(tag.strip(".")) > 1]


def _runs_on(line: str, following: str) -> bool:
    following = following.strip()
    unfinished = not line.rstrip().endswith((".", "!", "?", "。"))
    return bool(following) and len(line) >= _WRAPPED and (unfinished or following[0].islower()) and not _asks(following)


def _in_colour(coloured: Coloured, *, announced: bool, is_silent: bool) -> list[_Find]:
    layers = split_layers(coloured.text.split("\n"), subject="", is_reply=True)
    if not layers.quoted:
        return []
    lines = [line.strip() for line in _latest(layers).lines if line.strip()]
    runs = [coloured.runs.get(line, (Run("", line),)) for line in lines]
    usual = runs[0][0].colour if runs else ""
    stretches = list(_stretches(runs, usual))
    theirs = {run.colour for line in layers.own[: layers.above] for run in coloured.runs.get(line.strip(), ())[:1]}
    is_one_colour = len({colour for colour, _, _ in stretches}) == 1
    finds = []
    for colour, before, text in stretches:
        is_whole = before.endswith(("\n", "\t")) or before.rstrip().endswith(("?", ".", "!", ":", "-", "–", "？", "。"))
        is_asked = (
            is_whole
            and _asks(before)
            and bool(words.REPLY.match(text) or not (_asks(text) or words.DEMAND.search(text)))
        )
        is_theirs = (announced and is_one_colour) or (colour in theirs and (announced or is_asked))
        is_sure = bool(colour) and is_whole and (is_theirs or (is_asked and bool(is_silent or words.REPLY.match(text))))
        if announced or is_asked or (is_whole and not words.DEMAND.search(text)):
            finds.append(_Find(tidied(text), is_asked, is_sure))
    return finds


def _stretches(lines: Sequence[Sequence[Run]], usual: str) -> Iterator[tuple[str, str, str]]:
    """Each stretch in another colour than the usual one, with the usual text before it."""
    before = text = colour = ""
    for run in (run for line in lines for run in (*line, Run(line[-1].colour, "\n"))):
        if text and run.colour != colour and run.text.strip():
            yield colour, before, text.strip()
            before, text = ".\n" if text.rstrip(" ").endswith("\n") else text[-1], ""
        if text or (run.colour != usual and run.text.strip() and not words.LINK.fullmatch(run.text.strip())):
            colour, text = colour if text else run.colour, text + run.text
        else:
            before = before[-400:] + run.text
    if text:
        yield colour, before, text.strip()


def _says_something(lines: Sequence[str], names: frozenset[str], *, beyond_thanks: bool) -> bool:
    """Whether there is more than a greeting and a signature."""
    kept = without_small_print(lines[:_MAX_LINES], names).kept
    signed = next((at for at, line in enumerate(kept) if line.strip() == "--" or is_name(line, names)), None)
    return not all(is_courtesy(line, names, thanks=beyond_thanks) for line in kept[:signed])


def _points_into_history(own: str, announcement: re.Match[str]) -> bool:
    """A mail may as well go on to give, in its own text, what it says is below."""
    if words.INSIDE.search(own[:_MAX_NOTE]):
        return True
    rest = own[announcement.end() :][:_MAX_NOTE]
    goes_on = len(rest.split()) > _ASIDE or FIGURES.search(rest) or re.match(r"[^\n.]*:\s*\S|.*\n\W*(?:1|-|•)", rest)
    return bool(announcement["answers"]) and not goes_on


def _unmarked(earlier: _Earlier, names: frozenset[str]) -> str | None:
    """Signs of an answer that bears no mark at all."""
    if any(is_name(line, names) and len(line.split()) <= 4 for line in earlier.tail[1:]):
        return POSSIBLE
    joined = _WRAP.sub(lambda found: f"{found[0][:-1]} ", "\n".join(line.rstrip() for line in earlier.lines))
    lines = (_SENTENCE_END.split(line) for line in joined.split("\n"))
    placed = [(part.strip(), at == 0) for line in lines for at, part in enumerate(line) if part.strip()]
    parts, found = [part for part, _ in placed], None
    for (before, _), (part, starts_line) in pairwise(placed):
        if _asks(before) and not part.endswith(("?", "？")):
            if words.REPLY.match(part):
                return UNREAD
            if _may_answer(part, is_below_question=starts_line and before.endswith(("?", "？"))):
                found = POSSIBLE
    if any(words.INITIALS.match(part) for part in parts):
        found = POSSIBLE
    afterwords = [
        line for line in (*earlier.tail, *earlier.deeper) if words.REPLY.match(line) or words.NEWS.search(line)
    ]
    unasked = (
        part for part in parts if words.SETBACK.search(part) and not _asks(part) and not words.DEMAND.search(part)
    )
    return found or (POSSIBLE if afterwords or (any(map(_asks, parts)) and any(unasked)) else None)


def _may_answer(sentence: str, *, is_below_question: bool) -> bool:
    if _asks(sentence) or words.POLITE.match(sentence) or is_courtesy(sentence, frozenset(), thanks=True):
        return False
    if is_below_question and not (sentence.istitle() and not FIGURES.search(sentence)):
        return True
    stands_out = sentence[0].islower() or sentence[0] in "-–" or (sentence.isupper() and " " in sentence)
    return bool(stands_out or FIGURES.search(sentence) or words.NEWS.search(sentence)) and not words.DEMAND.search(
        sentence
    )
