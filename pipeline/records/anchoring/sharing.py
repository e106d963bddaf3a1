"""Says which records each sentence and row of a text is about, and where that is not plain."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from handlers.kit import Phrases
from handlers.kit.sentences import words_of
from pipeline.core.references import key_of, outline_of
from pipeline.records.anchoring.mentions import RecordMention
from pipeline.records.anchoring.pieces import Piece

#: In words.
_LONGEST_GREETING = 4
#: Words that reach beyond one record, and words that tell one of several from another.
_OTHERS = Phrases(
    "likewise|ditto|andere*|autre*|otro|otra|altro|altra; ^ both|neither|beide|les_deux|ambos|ambas|entramb*;"
    "for|on|to|of|they|fur|pour|para|per both|beide|les_deux|ambos|entramb*; both|beide* orders|pos|of|bestellung*;"
    "other order|orders|one;"
    "the other|first|second|last one|was|is|has|will;"
    "the others|two|three|former|latter; same for|goes|applies; all of_them|of_these|two|three|four|orders"
)
APART = Phrases(
    "respectively|former|latter|either|or|except|only|other|others|first|second|last|instead|replace*|supersede*"
    "|one|bzw|oder|nur|erste*|zweite*|sauf|seul*|premier*|ou|solo|salvo|primer*|segund*|tranne|primo|secondo"
)
_CONDITION = Phrases("if|unless|once|when|until|whether|not|nor|neither|wenn|falls|sobald|si|quand|cuando|se|quando")
#: What may stand between two references of one list, once what is in brackets is gone.
_LISTED = re.compile(
    r"(?i)(?:[\s,&+/#.:、，和及与]|\b(?:and|und|et|y|e|en|i|ve|as well as|plus|your|also|po|p\.o|order|lot|no|nr|number"
    r"|ref|bestellung|auftrag|commande|la|pedido|el|ordine)s?\b)*"
)
_BRACKETS = re.compile(r"\([^()]{0,80}\)|^\)|\($")
_BETWEEN_CLAUSES = (
    re.compile(r"(?i);|；|,? (?=(?:but|while|whereas|however|aber|mais|pero|ma|maar)\b)"),
    re.compile(r"(?i), (?=(?:and|und|et|y|e|en)\b)"),
    re.compile(r"(?i) (?=(?:and|und|et)\b)|, |，"),
)
_LEADING_WORD = re.compile(r"(?i)^(?:but|while|whereas|however|and|aber|und|mais|et|pero|y|ma|e|maar|en),? ")
_SUM = re.compile(
    r"(?i)\W*(?:(?:sub|grand|order)\W?)?(?:totals?|totale|totaal|summe|gesamt|合计)(?: \w+)?\W*|[A-Z]{3}\W*[\d.,]+"
)
#: After the last of a list, a verb of one thing opens a clause of its own, and one of these others may.
_OF_ONE = re.compile(r"(?i)\)? (?:is|has|was|needs|ist|hat|est|a été|está|ha|è)\b")
_OF_ANY = re.compile(r"(?i)\)? (?:will|won.t|can|cannot|can.t|must|should)\b")
_OPENS_A_CLAUSE = re.compile(r"(?i)[,:]|\b(?:that|both|dass|que|che|so|but|say|afraid|unfortunately)\b")
_BULLET = re.compile(r"[-*•·–]|\d\d?[.)]")
_LABELLED = re.compile(r"[^:]{1,32}: ")


@dataclass
class Said:
    """Words, and the records that they are about. One that we do not know has no id."""

    about: list[RecordMention]
    lines: list[str]
    doubt: str | None = None
    is_row: bool = False
    lead: list[str] = field(default_factory=list)


class Sharer:
    def __init__(self, heading: list[str]) -> None:
        self._heading = heading
        self._said: list[Said] = []
        self._loose: list[str] = []
        #: The last paragraph, if it named no record, since it may introduce what follows.
        self._before: list[str] = []
        #: What introduces the list that is being read, and that list's bullet.
        self._lead: list[str] = []
        self._bullet = ""

    def share(self, pieces: Sequence[Piece], about: Sequence[list[RecordMention]]) -> tuple[list[Said], list[str]]:
        for _, group in groupby(zip(pieces, about, strict=True), key=lambda pair: pair[0].block):
            block = list(group)
            if not any(names for _, names in block):
                self._without_records([piece for piece, _ in block])
            elif any(piece.cells for piece, _ in block):
                self._table(block)
            else:
                self._paragraph(block)
        return self._said, [*self._loose, *self._before]

    def _without_records(self, pieces: Sequence[Piece]) -> None:
        last, lines = self._said[-1:], [piece.text for piece in pieces]
        if last and not (self._before or last[0].is_row or last[0].lead) and _is_a_heading(last[0]):
            last[0].lines += lines
        else:
            if last and (words := _OTHERS.first(*lines)):
                for each in self._said:
                    each.doubt = each.doubt or f"it is not plain which records these words are about: “{words.quote}”"
            self._loose, self._before, self._lead = [*self._loose, *self._before], lines, []

    def _introduction(self, *, needs_colon: bool) -> list[str]:
        """Takes the last sentence of the paragraph before, unless that is only a greeting."""
        *others, last = self._before or [""]
        is_title = last[-1:].isalnum() and len(words_of(last)) > 2
        leads = last.endswith((":", "：")) or is_title or (not needs_colon and len(words_of(last)) > _LONGEST_GREETING)
        leads = leads and not _LABELLED.match(last)
        self._loose, self._before = [*self._loose, *(others if leads else self._before)], []
        return [last] if leads else []

    def _table(self, rows: Sequence[tuple[Piece, list[RecordMention]]]) -> None:
        lead, self._lead = self._introduction(needs_colon=False) or self._heading, []
        named = [
            at for row, about in rows for at, cell in enumerate(row.cells) if any(o.written in cell for o in about)
        ]
        column = max(sorted(set(named)), key=named.count, default=0)
        above: list[RecordMention] = []
        outlines = {outline_of(key_of(one.written)) for _, about in rows for one in about}
        for row, about in rows:
            cell = "".join(row.cells[column : column + 1])
            own = [one for one in about if one.written in cell] or ([] if cell else about)
            if not own and cell and outline_of(key_of(cell)) in outlines:
                own = [RecordMention(0, cell)]
            if not row.cells and not about:
                # It may head the rows below it, or be the end of the one above.
                self._stray(row.text)
                lead, above = [row.text], []
            elif own or (above and not cell and not _is_a_sum(row)):
                above = own or above
                others = [one.written for one in about if one not in above]
                doubt = f"its row also names {others[0]}" if others else None
                self._said.append(Said(above, [row.text], doubt, is_row=True, lead=lead))
            elif not _is_a_sum(row):
                self._stray(row.text)

    def _stray(self, text: str) -> None:
        self._loose.append(text)
        for each in self._said[-1:]:
            each.doubt = each.doubt or f"its table has a line that belongs to no one row: “{text[:80]}”"

    def _paragraph(self, block: Sequence[tuple[Piece, list[RecordMention]]]) -> None:
        bullet = (found := _BULLET.match(block[0][0].text)) and re.sub(r"\d", "", found[0])
        lead = self._introduction(needs_colon=True) or (self._lead if bullet and bullet == self._bullet else [])
        is_list = len({tuple(about) for _, about in block if about}) > 1
        said, waiting, doubt = list[Said](), list[str](), None
        for at, (piece, about) in enumerate(block):
            leads = piece.text.endswith((":", "：")) and block[at + 1 :] and block[at + 1][1]
            is_loose = is_list and piece.opens_line and not (piece.is_indented or _LABELLED.match(piece.text))
            if about:
                said += (replace(each, lead=lead) for each in _clauses(piece.text, about))
            elif leads and (piece.opens_line or not said):
                lead = [piece.text]
            elif not said:
                waiting.append(piece.text)
            elif is_loose and (lead or waiting[1:] or not _is_a_heading(said[-1])) and not _BULLET.match(piece.text):
                self._loose.append(piece.text)
                if any(names for _, names in block[at:]) or _OTHERS.first(piece.text):
                    doubt = f"it is not plain which records these words are about: “{piece.text[:80]}”"
            else:
                said[-1].lines.append(piece.text)
                if found_words := (APART if len(said[-1].about) > 1 else _OTHERS).first(piece.text):
                    doubt = f"it is not plain which records these words are about: “{found_words.quote}”"
        if is_list and any(map(_LABELLED.match, waiting)):
            doubt = "it is not plain whether a record's lines stand above it or below it"
        if is_list or lead:
            self._loose += waiting
        else:
            said[0].lines[:0] = waiting
        self._said += (replace(each, doubt=each.doubt or doubt) for each in said)
        self._lead, self._bullet = lead, bullet or ""


def _is_a_heading(said: Said) -> bool:
    """Whether it has no more than a reference, or a few words and a colon."""
    text = " ".join(said.lines)
    for one in said.about:
        text = text.replace(one.written, "")
    is_short = sum(map(str.isalpha, words_of(text))) <= _LONGEST_GREETING
    return bool(_LISTED.fullmatch(_BRACKETS.sub("", text).strip("-*•_ "))) or (is_short and text.endswith(":"))


def _is_a_sum(row: Piece) -> bool:
    worded = [cell for cell in row.cells if any(map(str.isalpha, cell))]
    return all(map(_SUM.fullmatch, worded))


def _is_listed(before: str, gap: str, rest: str, other: RecordMention) -> bool | None:
    """Whether a reference goes on with a list, which has `before` in front of it. None if that cannot be told."""
    after = rest.removeprefix(other.written)
    if not _LISTED.fullmatch(_BRACKETS.sub("", gap)):
        return False
    if "(" in gap and _LISTED.fullmatch(_BRACKETS.sub("", before + after)):
        return False
    if gap.isspace() or any(map(str.isdigit, gap)):
        return None
    # In "We confirm A and B is cancelled", the list is no subject, and yet a verb follows it.
    if _LISTED.fullmatch(_OPENS_A_CLAUSE.split(before)[-1].strip("-*• ")):
        return True
    if _OF_ONE.match(after):
        return False
    goes_on = re.match(r"(?i) (?!and |und |et |y )[^\W\d]", after)
    return None if _OF_ANY.match(after) or (gap.strip() == "," and goes_on) else True


def _clauses(text: str, about: list[RecordMention]) -> list[Said]:
    """A sentence says the same of all the records in a list. Any others need a clause each."""
    if len(about) == 1:
        return [Said(about, [text])]
    said, start = [Said([about[0]], [])], 0
    unclear = [Said(about, [text], "one sentence names it with another record, and may not say the same of both")]
    for one, other in pairwise(about):
        gap = slice(text.find(one.written) + len(one.written), text.find(other.written))
        is_listed = _is_listed(text[start : text.find(said[-1].about[0].written)], text[gap], text[gap.stop :], other)
        if is_listed is None:
            return unclear
        if is_listed:
            said[-1].about.append(other)
            continue
        cuts = next(
            filter(None, (list(pattern.finditer(text, gap.start, gap.stop)) for pattern in _BETWEEN_CLAUSES)), []
        )
        # A denial or a condition in the first clause may reach over a mere comma or "and".
        is_weak = bool(cuts) and cuts[0].re is not _BETWEEN_CLAUSES[0]
        if not cuts or (is_weak and (len(cuts) > 1 or _CONDITION.first(text[start : gap.stop]))):
            return unclear
        said[-1].lines.append(_LEADING_WORD.sub("", text[start : cuts[-1].start()].strip()))
        said, start = [*said, Said([other], [])], cuts[-1].end()
    said[-1].lines.append(_LEADING_WORD.sub("", text[start:].strip()))
    is_divided = any(len(each.about) > 1 and APART.first(*each.lines) for each in said)
    return unclear if is_divided else said
