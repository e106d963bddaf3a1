"""Shares out a mail about several records, so that each has the words that are its own. No database is involved."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations

from handlers.kit import Phrases
from handlers.kit.sentences import LIMIT
from handlers.kit.view import REPLY_PREFIX
from models.states import AnchorMethod
from pipeline.core.references import codes_in, key_of, outline_of
from pipeline.documents.doctypes import SURE_TYPE
from pipeline.documents.purposes import BILLS, purpose_of
from pipeline.item.anchors import Anchor, Anchoring, Part
from pipeline.item.dossier import Document, Dossier
from pipeline.records.anchoring.choosing import Clues
from pipeline.records.anchoring.family import Families
from pipeline.records.anchoring.mentions import Named, RecordMention
from pipeline.records.anchoring.pieces import Piece, has_table, pieces_of
from pipeline.records.anchoring.sharing import APART, Said, Sharer
from pipeline.records.anchoring.thread import Thread

#: A mail with more than this goes to a person whole.
MOST_PARTS, _MOST_LINES = 300, 1_000
_SHORTEST_LOOK_ALIKE = 6
_PAGE = re.compile(r"(?i)\W*(?:page|seite) \d+.{0,8}")
_ALL = Phrases("both|all|these|those|they|beide|beiden|alle|les_deux|tous|toutes|ambos|ambas|todos|entramb*|tutti|都")

#: What each of some texts names.
Namer = Callable[[Mapping[str, str]], Mapping[str, Named]]


def with_parts(
    anchoring: Anchoring, dossier: Dossier, clues: Clues, link: Thread, name: Namer, families: Families
) -> Anchoring:
    """A mail with a form attached is about that form, whose records are its own affair."""
    if dossier.message.automatic or any(map(_is_a_form, dossier.attachments)):
        return anchoring
    listings: dict[str | None, str] = {
        one.id: one.text for one in dossier.attachments if _may_list_records(one, clues, families)
    }
    if not (listings or _may_have_several(dossier.new_text, clues.subject + clues.body, families)):
        return anchoring
    subject = (
        "" if dossier.message.in_reply_to or REPLY_PREFIX.match(dossier.message.subject) else dossier.message.subject
    )
    parts, rest = share_out(subject, clues.subject, {None: dossier.new_text, **listings}, name, families)

    def asked(part: Part) -> str | None:
        about = link.template_record_id
        return link.template if about and part.anchor and families.in_line(part.anchor.record_id, about) else None

    parts = [part.model_copy(update={"template": asked(part)}) for part in parts]
    return anchoring.model_copy(update={"parts": tuple(parts), "rest": rest}) if parts else anchoring


def _is_a_form(document: Document) -> bool:
    if document.typing is None or document.typing.type is None or (document.type == "other" and not document.form):
        return False
    return document.typing.confidence >= SURE_TYPE or purpose_of(document.type) in BILLS


def _may_list_records(document: Document, clues: Clues, families: Families) -> bool:
    """One misread line of a scan would give a row to its neighbour."""
    if not (document.is_readable and document.content) or any(page.ocr for page in document.content.pages):
        return False
    return has_table(document.text) and _may_have_several(document.text, clues.documents[document.id], families)


def _may_have_several(text: str, named: Named, families: Families) -> bool:
    """A cheap look, which spares most mail the cutting."""
    known = _own(named.mentions, families)
    return len(known) + len(named.unknown) + len(_look_alikes(text, known)) > 1 or has_table(text)


def share_out(
    subject: str, named_in_subject: Named, texts: Mapping[str | None, str], name: Namer, families: Families
) -> tuple[list[Part], str]:
    """The parts, if there are two rival records, and the rest. `texts` are the mail's own, under None, and files'."""
    if len(texts[None]) > LIMIT or sum(text.count("\n") for text in texts.values()) > _MOST_LINES:
        return [], ""
    cut = {source: pieces_of(text) for source, text in texts.items()}
    named = name({f"{source} {at}": one.text for source, found in cut.items() for at, one in enumerate(found)})
    in_subject = _own(named_in_subject.mentions, families)
    everyone = _own([*in_subject, *(one for each in named.values() for one in each.mentions)], families)
    parts, rest, namers = list[Part](), list[str](), {one.record_id for one in everyone}
    for source, pieces in cut.items():
        about = [_about(one, named[f"{source} {at}"], everyone, namers) for at, one in enumerate(pieces)]
        heading = [subject] if source is None and subject and not in_subject else []
        said, loose = Sharer(heading).share(pieces, about)
        # An attachment's sentences may be its letterhead, or any record's.
        said = [each for each in said if source is None or each.is_row]
        parts += _parts(said, source, families)
        rest += loose if source is None else _footnotes(pieces, about)
    covered = {part.anchor.record_id for part in parts if part.anchor}
    if not parts and len(in_subject) > 1 and _ALL.first(texts[None]) and not APART.first(texts[None]):
        parts, rest = list(_parts([Said(in_subject, rest)], None, families, AnchorMethod.SUBJECT)), []
    elif left_out := [one for one in everyone if one.record_id not in covered]:
        doubt = f"it also names {left_out[0].written}, and does not say plainly what is about that"
        parts = [part.doubted(doubt) for part in parts]
    return (parts, "\n".join(rest)) if _are_several(parts, families) else ([], "")


def _footnotes(pieces: Sequence[Piece], about: Sequence[list[RecordMention]]) -> list[str]:
    """The sentences below a file's last row."""
    last = max((at for at, names in enumerate(about) if names), default=len(pieces))
    return [one.text for one in pieces[last + 1 :] if not one.cells and not _PAGE.fullmatch(one.text)]


def _are_several(parts: Sequence[Part], families: Families) -> bool:
    known = list(dict.fromkeys(part.anchor.record_id for part in parts if part.anchor))
    has_rivals = any(families.are_rivals(*pair) for pair in combinations(known, 2))
    return bool(known) and len(parts) <= MOST_PARTS and (has_rivals or not all(part.anchor for part in parts))


def _own(mentions: Iterable[RecordMention], families: Families) -> list[RecordMention]:
    """Without accounts, and without an order whose lots are named."""
    found = {one.record_id: one for one in mentions if families.standing_above(one.record_id) != one.record_id}
    return [found[record_id] for record_id in families.most_specific(found)]


def _look_alikes(text: str, known: Sequence[RecordMention]) -> list[str]:
    """An order that is closed or was never imported has a number much like the others."""
    keys = {key_of(one.written) for one in known if not one.alias}
    shapes = {(outline_of(key), key[: len(key) // 2]) for key in keys if len(key) >= _SHORTEST_LOOK_ALIKE}
    codes = ((code, key_of(code)) for code in (codes_in(text[:LIMIT]) if shapes else ()))
    return [code for code, key in codes if key not in keys and (outline_of(key), key[: len(key) // 2]) in shapes]


def _about(piece: Piece, named: Named, everyone: Sequence[RecordMention], namers: set[int]) -> list[RecordMention]:
    known = [one for one in named.mentions if one.record_id in namers]
    taken = {key_of(one.written) for one in named.mentions}
    unknown = dict.fromkeys(named.unknown if piece.cells else (*named.unknown, *_look_alikes(piece.text, everyone)))
    found = [*known, *(RecordMention(0, each) for each in unknown if key_of(each) not in taken)]
    return sorted(found, key=lambda one: piece.text.find(one.written))


def _parts(
    said: Sequence[Said], source: str | None, families: Families, method: AnchorMethod = AnchorMethod.BODY
) -> Iterator[Part]:
    """A record's sentences make one part, and each of its rows another."""
    groups: dict[object, list[tuple[RecordMention, Said]]] = {}
    for at, each in enumerate(said):
        for one in each.about:
            groups.setdefault((one.record_id or one.written, each.is_row and at + 1), []).append((one, each))
    for group in groups.values():
        (one, first), own = group[0], [each for _, each in group]
        kinds = {families[other.record_id].kind for each in own for other in each.about if other.record_id}
        doubt = next((each.doubt for each in own if each.doubt), None)
        how = AnchorMethod.DOCUMENT if source else method
        yield Part(
            anchor=Anchor(record_id=one.record_id, method=how, evidence=one.written) if one.record_id else None,
            written=one.written,
            text="\n".join(line for each in own for line in (*each.lead, *each.lines)),
            document=source,
            is_row=first.is_row,
            is_shared=any(len(each.about) > 1 for each in own),
        ).doubted(doubt or ("the same words name records of several kinds" if len(kinds) > 1 else None))
