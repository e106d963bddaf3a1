"""Reads a change to an order that is on record, or its cancellation."""

import re
from collections.abc import Iterator, Sequence

from handlers.kit import Action, Mail, Unsure
from handlers.sales import _words as words
from handlers.sales._remarks import other_business
from handlers.sales._typed import named, number_key, numbers_in, sentences_of

CHANGED, CANCELLED = "sales_order.changed", "sales_order.cancelled"
_LONGEST_CHANGE = 2000
_CLAUSE_END = re.compile(r"[,;–—]| - | (?:as|because|since|so|and) (?=we|i |the|it|our|please)")


def cancellation(mail: Mail, number: str) -> Action | Unsure:
    said = _said(mail, number)
    about = {written: each for written, each in said.items() if words.CANCELLING.search(each)}
    clauses = [clause for each in about.values() for clause in _CLAUSE_END.split(each)]
    # In "cancel it, as we do not need it", the denial is the reason.
    if any(words.DENIAL.search(clause) and re.search(r"(?i)cancel|void|withdr", clause) for clause in clauses):
        return Unsure("It may ask us not to cancel")
    found = ((written, pattern.search(each)) for written, each in about.items() for pattern in words.WHOLE_CANCELLED)
    evidence, whole = next(((written, match) for written, match in found if match), (next(iter(about), ""), None))
    text = " ".join(said.values())
    if about and not whole and (words.A_PART.search(text) or re.search(r"(?i)\b(?:still send|keep the)\b", text)):
        return _change(mail, number, evidence)
    doubts = list(_doubts(mail, number, list(said.values())))
    if not whole or (whole["pronoun"] is not None and not _means_the_order(whole, list(said.values()))):
        doubts.append("It does not plainly cancel the whole order")
    elif whole.string.endswith("?") and not re.search(r"(?i)\b(?:you|please|can we|can i)\b", whole.string):
        doubts.append("It only asks")
    if part := words.PARTLY.search(text) or words.CHANGE_ASKED.search(text) or re.search(r"\d ?[x×] \w+", text):
        doubts.append(f"It may not cancel all of the order: “{part[0].strip()}”")
    return doubted(Action(CANCELLED, {"number": number}, evidence or mail.subject), doubts)


def change(mail: Mail, number: str, *, lists_goods: bool) -> Action | None:
    said = _said(mail, number)
    asked = [written for written, each in said.items() if words.CHANGE_ASKED.search(each)]
    asked += [
        each
        for each in (*said, mail.own_subject)
        if lists_goods and words.REVISING.search(words.HARMLESS.sub("", each))
    ]
    if asked:
        return _change(mail, number, asked[0])
    hinted = None if lists_goods else next((each for each in said if words.CHANGING.search(said[each])), None)
    return _change(mail, number, hinted).doubted("It does not plainly ask for a change") if hinted else None


def doubted(action: Action, doubts: Sequence[str | None]) -> Action:
    return action.doubted(doubt) if (doubt := next(filter(None, doubts), None)) else action


def _change(mail: Mail, number: str, evidence: str) -> Action:
    """It is passed on in the customer's words, since it is made against what the order is by now."""
    said = list(_said(mail, number).values())
    doubts = [*_doubts(mail, number, said), *map(other_business, said)]
    if found := words.NOT_THE_ORDER.search(evidence):
        doubts.append(f"It may change something other than the order: “{found[0]}”")
    if mail.documents or len(mail.text) > _LONGEST_CHANGE:
        doubts.append("More of the change may be in its attachment, or further down")
    return doubted(Action(CHANGED, {"number": number, "text": mail.text[:_LONGEST_CHANGE].strip()}, evidence), doubts)


def _doubts(mail: Mail, number: str, said: Sequence[str]) -> Iterator[str]:
    for other in numbers_in(f"{mail.text}\n{mail.own_subject}"):
        if number_key(other) != number_key(number):
            yield f"It also names the order {other}"
    for each in said:
        if re.search(r"(?i)\b(?:orders|POs|both|(?:other|previous|last|next) ORDER|ORDER,? (?:and|&) \S*\d)", each):
            yield "It may be about another order too"
        is_asked = words.CHANGE_ASKED.search(each) or words.CANCELLING.search(each)
        each = re.sub(r"(?i)(?<=deliver)(y.{0,30}) until", r"\1", each)
        found = (
            (words.CONDITION.search(each) or words.MUSING.search(each))
            if is_asked or not words.ASIDE.search(each)
            else None
        )
        if found and (is_asked or words.BEARING.search(each)):
            yield f"It may not be meant, or not yet: “{found[0]}”"


def _said(mail: Mail, number: str) -> dict[str, str]:
    """Each sentence as it was written, and as it is read."""
    return {
        each: words.HARMLESS.sub(lambda found: found[0] if "cancellation of" in found[0] else "", named(each, number))
        for each in sentences_of(mail.text)
    }


def _means_the_order(found: re.Match[str], said: Sequence[str]) -> bool:
    """The "it" of "cancel it" means the order only if nothing else has been spoken of since."""
    before = [*said[: said.index(found.string)], found.string[: found.start()]]
    spoken = [each for each in before if "ORDER" in each or len(each.split()) > 3]
    if any(words.NOT_THE_ORDER.search(each) for each in said):
        return False
    return not spoken or bool(re.search(r"ORDER|\bthis(?: one)?(?= after| any| now|\W*$)", spoken[-1]))
