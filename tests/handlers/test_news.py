import pytest

from handlers.kit.testing import mail
from tests.support.meaning import HANDLERS, OWNERS, completed, published, understand

NEWS = [
    ("quote.received", "We can offer the hinges at EUR 1.35 per piece, valid until 30 April."),
    ("quote.declined", "Wir können Ihnen dafür leider kein Angebot machen."),
    ("order.confirmed", "Nous confirmons votre commande, expédition le 20 mars."),
    ("order.change_requested", "Steel has gone up. Please amend the price on the order to USD 4.40."),
    ("order.rejected", "We regret that we have to cancel the order, as the mill has shut for good."),
    ("goods.ready", "La merce è pronta per il ritiro."),
    ("goods.delayed", "La producción lleva retraso por una avería. El pedido no estará listo hasta el 27 de marzo."),
    ("freight.quoted", "We are pleased to quote USD 2,150 for the sea freight from Ningbo to Felixstowe."),
    ("shipment.booked", "Space is confirmed under booking 7741200, ETD 13 March."),
    ("shipment.departed", "Het schip is vanochtend vertrokken."),
    ("shipment.delayed", "The carrier rolled your container, so the shipment is delayed. New ETA 2 April."),
    ("shipment.arrived", "The vessel berthed at Antwerp last night and your box was discharged."),
    ("shipment.delivered", "A carga foi entregue no vosso armazém esta manhã."),
    ("customs.duty_raised", "Import duty of GBP 812.40 is payable by Friday."),
    ("customs.query_raised", "Customs have a question about your entry and ask for the fibre composition."),
    ("customs.held", "Customs have stopped the container for a physical examination."),
    ("customs.cleared", "清关手续已完成，海关已放行。"),
    ("lab.sample_received", "Your samples reached the lab today and are logged."),
    ("lab.sample_rejected", "The sample leaked in the post, so the lab cannot test it."),
    ("lab.passed", "Your sample has passed all tests and complies with the standard."),
    ("lab.failed", "Your sample has failed the test and does not comply with the standard."),
    ("approval.granted", "Approved, go ahead."),
    ("approval.refused", "No, I do not approve this."),
    ("approval.changes_requested", "Approved, provided that they include the freight."),
    ("escrow.opened", "Your escrow account has been opened."),
    ("escrow.funded", "We have received your funds into the escrow account."),
    ("escrow.consent_requested", "We need your consent to release USD 9,000 from escrow."),
    ("escrow.released", "USD 9,000 has been released from escrow to the seller."),
    ("escrow.refunded", "The escrow balance of USD 9,000 has been refunded to you."),
    ("escrow.disputed", "The seller has opened a dispute, and the escrow is frozen."),
    ("goods.dispatched", "We dispatched your order today by courier, and it has left our warehouse."),
    ("delivery.problem_reported", "Your delivery arrived today with three cartons crushed and the goods damaged."),
    ("payment.reminded", "Our invoice is now overdue, so please pay it this week."),
    ("statement.received", "Here is your statement of account for February, with a balance of USD 4,200.00."),
]
BY_DOCUMENT = {"invoice.received", "credit_note.received", "shipment.documents_received"}


def written(name, text):
    return mail(text, template=next(iter(OWNERS[name].templates), None))


def test_there_are_nineteen_handlers_and_a_mail_here_for_each_action():
    assert len(HANDLERS) == 19
    assert {name for name, _ in NEWS} | BY_DOCUMENT == OWNERS.keys()


@pytest.mark.parametrize(("name", "text"), NEWS)
def test_a_handler_has_no_doubt_of_its_own_plain_news(name, text):
    action = completed(name, text, template=written(name, text).template)
    assert (action.name, action.doubt) == (name, None)


@pytest.mark.parametrize(("name", "text"), NEWS)
def test_plain_news_is_published_with_its_words_as_evidence(name, text):
    meaning = understand(written(name, text))
    assert published(meaning) == [name]
    assert meaning.actions[0].evidence
    assert meaning.actions[0].evidence in text


@pytest.mark.parametrize(
    ("name", "role"),
    [
        ("lab.passed", "supplier"),
        ("customs.cleared", "forwarder"),
        ("escrow.released", "supplier"),
        ("approval.granted", "lab"),
    ],
)
def test_a_party_may_not_send_anothers_action(name, role):
    (spec,) = [spec for spec in OWNERS[name].actions if spec.name == name]
    assert spec.roles
    assert role not in spec.roles
