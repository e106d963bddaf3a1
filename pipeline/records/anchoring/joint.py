"""Finds the bills that are for several records at once. No database is involved."""

from models.states import AnchorMethod
from pipeline.item.anchors import Anchor, Anchoring
from pipeline.records.anchoring.choosing import Clues
from pipeline.records.anchoring.family import Families

MOST_RECORDS = 50


def with_joint_bills(anchoring: Anchoring, clues: Clues, families: Families) -> Anchoring:
    found = {key: anchors for key in sorted(clues.bills) if (anchors := _anchors(key, clues, families))}
    return anchoring.model_copy(update={"joint": found}) if found else anchoring


def _anchors(key: str, clues: Clues, families: Families) -> tuple[Anchor, ...]:
    """In order of reference, so that a copy is anchored alike however it lists them."""

    def is_account(record_id: int) -> bool:
        return families.standing_above(record_id) == record_id

    named = {each.record_id: each.written for each in clues.documents[key].mentions if not is_account(each.record_id)}
    if len(named) < 2:
        return ()
    # A supplier bills its order and a forwarder its shipment, whatever else of that family the bill names.
    own = [each for each in named if families.lists(each, clues.sender)]
    chosen = [each for each in named if each in own or not any(families.in_line(each, one) for one in own)]
    chosen = [each for each in chosen if not set(families.line(each)[1:]).intersection(chosen)]
    ancestor = families.common_ancestor(chosen)
    if not 1 < len(chosen) <= MOST_RECORDS or (ancestor and not is_account(ancestor)):
        return ()
    anchors = [Anchor(record_id=each, method=AnchorMethod.DOCUMENT, evidence=named[each]) for each in chosen]
    anchors.sort(key=lambda anchor: families[anchor.record_id].reference)
    billed = [each.record_id for text in clues.documents.values() for each in text.mentions]
    of_mail = [each.record_id for each in (clues.thread, *clues.subject.mentions, *clues.body.mentions) if each]
    apart = [one for one in of_mail if not (is_account(one) or any(families.in_line(one, each) for each in billed))]
    if unknown := (*clues.documents[key].unknown, *clues.subject.unknown, *clues.body.unknown):
        anchors[0] = anchors[0].doubted(f"it also names {unknown[0]}, which no record has")
    elif apart:
        anchors[0] = anchors[0].doubted(f"the mail is about {families[apart[0]].reference}, and its document is not")
    elif len({families[each].kind for each in chosen}) > 1:
        anchors[0] = anchors[0].doubted("it names records of several kinds")
    return tuple(anchors)
