"""What goes to a person whatever the confidence."""

from collections.abc import Iterator, Sequence
from itertools import chain

from handlers import kit
from handlers.kit import ActionSpec
from models.states import Authentication, DocumentState
from pipeline.core.settings.source import SourceSettings
from pipeline.item.anchors import Anchor, Anchoring
from pipeline.item.decision import Cause, Hold
from pipeline.item.dossier import Document, Dossier
from pipeline.item.findings import Grade
from pipeline.item.parties import roles_of
from pipeline.mail.senders import is_trusted_forwarder, look_alike
from pipeline.meaning import announces_bank_change
from pipeline.records.anchoring.family import Families

#: The most of a document's text that is searched for an announcement.
NOTICE_LENGTH = 20_000
LOOKS_LIKE = ", and its domain looks like "


def of_item(dossier: Dossier) -> Iterator[Hold]:
    if dossier.authentication is Authentication.FAIL:
        yield Hold(Cause.AUTHENTICATION, "The sender failed authentication, so the mail may be forged")
    for finding in dossier.findings:
        if finding.verdict in (Grade.STOPPED, Grade.DOUBTED) and finding.control != Cause.AUTHENTICATION:
            yield Hold(Cause.SOURCE, finding.detail)
    # Its words are part of the mail's, so what is lost of them is lost of the mail.
    yield from of_documents([each for each in dossier.documents if each.forward])
    message = dossier.message
    texts = [message.subject, dossier.new_text, message.signature, *(each.signature for each in dossier.forwards)]
    texts += [document.text[:NOTICE_LENGTH] for document in dossier.attachments]
    if words := next(filter(None, map(announces_bank_change, texts)), None):
        yield Hold(Cause.BANK_DETAILS, f"It announces new bank details (“{words}”). Confirm them by telephone")


def of_senders(
    dossier: Dossier, families: Families, record_id: int, settings: SourceSettings, spec: ActionSpec | None = None
) -> Iterator[Hold]:
    """Anyone can type a forwarded mail, so each who passed it on must have been free to say the same."""
    reference = families[record_id].reference
    has_the_role = spec and not roles_of(dossier.author, families.shared).isdisjoint(spec.roles)
    if spec and spec.sensitive and not (families.parties(record_id) or has_the_role):
        yield Hold(Cause.SENDER, f"{reference} has no parties, so nobody is known who may send {spec.name}")
    senders = [forward.sender for forward in dossier.forwards]
    # Whoever hands in a bare file is an operator.
    if not (dossier.is_bare_file and dossier.trusted):
        senders.insert(0, dossier.message.sender)
    if not senders:
        return
    *forwarders, author = senders
    answerable = [each for each in forwarders if not (each and is_trusted_forwarder(each, settings))]
    # A standing record takes all of a party's mail, so only a role says that the mail is of an action's trade.
    is_account = families.is_standing(record_id)
    for address in dict.fromkeys([*answerable, author]):
        standing = families.standing(record_id, address)
        if not standing.is_party:
            domains = [party.domain for party in (*families.parties(record_id), *families.shared)]
            twin = address and look_alike(address.rpartition("@")[2], domains)
            warning = f"{LOOKS_LIKE}{twin}" if twin else ""
            yield Hold(Cause.SENDER, f"{address or 'An unnamed sender'} is not a party to {reference}{warning}")
        elif spec and not standing.may_send(spec):
            roles = " and ".join(sorted(standing.roles))
            yield Hold(Cause.ROLE, f"{address} is the {roles} on {reference}, and may not send {spec.name}")
        elif spec and spec.roles and not (spec.opens or standing.roles) and is_account:
            yield Hold(Cause.ROLE, f"{address} has no role on the account {reference}, and {spec.name} needs one")
    # Anyone can have a platform send a bill.
    client = spec and spec.payable and families.is_platform(record_id, author) and dossier.reply_address
    if client and not any(party.covers(client) for party in families.parties(record_id)):
        yield Hold(Cause.SENDER, f"{author} sends it for {client}, who is not a party to {reference}")


def of_attachments(
    attachments: Sequence[kit.Document], anchor: Anchor, anchoring: Anchoring, families: Families
) -> Iterator[Hold]:
    """The documents that go with an action must not be about another record than the action is."""
    for document in attachments:
        own = anchoring.documents.get(document.id, anchor)
        if own is None or families.are_rivals(own.record_id, anchor.record_id):
            named = families[own.record_id].reference if own else "no single record"
            expected = families[anchor.record_id].reference
            yield Hold(Cause.ANCHOR, f"The mail is about {expected}, but {document.filename or 'a file'} names {named}")


def of_action(
    dossier: Dossier, spec: ActionSpec, documents: Sequence[Document], settings: SourceSettings
) -> Iterator[Hold]:
    unchecked = dossier.authentication is Authentication.UNCHECKED and not (dossier.trusted or settings.trust_unchecked)
    if spec.sensitive and unchecked:
        yield Hold(Cause.AUTHENTICATION, f"{spec.name} needs an authenticated sender, and this one was not checked")
    yield from of_documents(documents)


def of_evidence(dossier: Dossier, action: kit.Action) -> Iterator[Hold]:
    """No list knows every footer, so words that may be one are read, and never acted on alone."""
    afterwords = " ".join(chain(dossier.message.afterwords, *(each.afterwords for each in dossier.forwards)))
    quote = " ".join(action.evidence.split())
    if (
        quote
        and not action.document
        and afterwords.count(quote) >= max(" ".join(dossier.new_text.split()).count(quote), 1)
    ):
        yield Hold(Cause.DOUBT, f"It rests on words that may be a standing footer (“{quote[:200]}”)")


def of_documents(documents: Sequence[Document]) -> Iterator[Hold]:
    for document in documents:
        if document.state is not DocumentState.DONE:
            standing = "in doubt" if document.state is DocumentState.REVIEW else document.state
            yield Hold(Cause.DOCUMENT, f"{document.filename or 'A document'} is {standing} ({document.reason})")
