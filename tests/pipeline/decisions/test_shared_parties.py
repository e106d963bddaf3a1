import pytest
from pydantic import ValidationError

from pipeline.core.settings.fleet import AnchoringSettings
from tests.support import post
from tests.support.office import causes, names, reference

SHARED = '["carrier:van.example", "billing_platform:bills.example", "staff:ours.example", "approver:cfo@ours.example"]'


@pytest.fixture
def office(office):
    office.configure(f"[anchoring]\nparties = {SHARED}\n{post.RULES}")
    office.import_records("kind,reference\norder,PO-26-4001\n")
    return office


def relayed(client, *values, **options):
    return post.invoice_mail(*values, sender="post@bills.example", headers=client and {"Reply-To": client}, **options)


def test_a_party_to_every_record_needs_a_role():
    with pytest.raises(ValidationError, match="must be a role and a domain"):
        AnchoringSettings(parties=("van.example",))


def test_a_party_to_every_record_may_send_only_what_its_role_is_for(office):
    def sent(sender, text, order="PO-26-1002"):
        return office.process(post.mail(order, text, sender=sender))

    assert names(sent("a@van.example", "It was delivered today.")) == ["shipment.delivered"]
    assert causes(sent("a@van.example", "The goods are ready.")) == ["role"]
    assert causes(sent("ann@ours.example", "Approved."))[0] == "role"
    assert causes(office.process(post.invoice_mail(sender="a@van.example"))) == ["role"]
    # A record with no parties of its own stays open to anyone's news, and closed to anyone's bills.
    assert names(sent("a@any.example", "The goods are ready.", "PO-26-4001")) == ["goods.ready"]
    assert names(sent("cfo@ours.example", "Approved.", "PO-26-4001")) == ["approval.granted"]
    assert causes(office.process(relayed(None, "X-1", "PO-26-4001"))) == ["sender"]


def test_a_platforms_bill_is_its_clients(office):
    assert names(office.process(relayed("a@kiln.example", "INV-001", "PO-26-1002")))
    assert names(office.process(relayed(None, "INV-001", "PO-26-2001", "300.00")))
    assert office.process(post.invoice_mail("INV-001", "PO-26-1002"))["disposition"] == "no_action_needed"
    assert causes(office.process(relayed("a@rogue.example", "INV-002", "PO-26-1003"))) == ["sender"]
    assert causes(office.process(relayed(None, "INV-003", "PO-26-1003", iban=post.IBAN))) == ["bank_details"]
    office.process(post.invoice_mail("INV-004", "PO-26-1001", iban=post.IBAN))
    assert names(office.process(relayed(None, "INV-005", "PO-26-1003", "70.00", iban=post.IBAN)))
    office.import_records("kind,reference,parties,standing\naccount,SOFT,soft.example,yes\n")
    held = office.process(relayed("a@soft.example", "S-1001", ""))
    assert (reference(held), causes(held)) == ("SOFT", ["anchor"])
