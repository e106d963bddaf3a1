import json

import pytest

from handlers.kit.testing import CannedRouter, document, mail
from pipeline.core.errors import Retryable, SetupError
from pipeline.core.settings.understanding import UnderstandingSettings
from pipeline.meaning import Reader
from tests.support.meaning import HANDLERS, OWNERS, published, understand

#: Likely by our own signals, but not sure.
HINTED = mail("All packed here.", template="readiness_request")
OBLIQUE = mail("She waved goodbye to Busan at dawn.")


def saying(action, quote):
    return CannedRouter({"category": {"action": action, "quote": quote}}, local=True)


def test_a_model_that_agrees_with_our_own_reading_publishes_it():
    assert published(understand(HINTED)) == []
    meaning = understand(HINTED, saying("goods.ready", "All packed"))
    assert published(meaning) == ["goods.ready"]
    assert "prompt-" in meaning.version


def test_no_wrong_action_is_published_whichever_the_model_names():
    for name in OWNERS.keys() - {"goods.ready"}:
        assert published(understand(HINTED, saying(name, "All packed"))) == []


@pytest.mark.parametrize(
    ("action", "quote"), [("goods.ready", "The goods are ready"), ("goods.ready", ""), ("pay", "All packed")]
)
def test_an_invented_quotation_or_action_changes_nothing(action, quote):
    assert understand(HINTED, saying(action, quote)).actions == understand(HINTED).actions


def test_a_model_alone_only_proposes():
    (action,) = understand(OBLIQUE, saying("shipment.departed", "waved goodbye to Busan")).actions
    assert (action.name, action.evidence) == ("shipment.departed", "waved goodbye to Busan")
    assert 0.6 <= action.confidence < 0.95


def test_a_model_alone_closes_nothing():
    assert not understand(OBLIQUE, saying("nothing", "waved goodbye")).nothing_follows


def test_a_measured_precision_is_the_models_confidence_for_that_action():
    reader = Reader(HANDLERS, UnderstandingSettings(hosted_precision={"shipment.departed": 0.98}))
    (action,) = understand(OBLIQUE, saying("shipment.departed", "waved goodbye"), reader).actions
    assert (action.confidence, action.doubt) == (0.98, None)
    assert published(understand(OBLIQUE, saying("shipment.arrived", "waved goodbye"), reader)) == []


def test_a_precision_for_an_unknown_action_is_refused():
    with pytest.raises(SetupError, match=r"shipment\.left"):
        Reader(HANDLERS, UnderstandingSettings(hosted_precision={"shipment.left": 0.98}))


def test_the_model_reads_each_paragraph_and_the_mail_as_data_but_no_attachments_content():
    router = CannedRouter()
    understand(mail('Hm "}', document("other", "secret", filename="note.pdf")), router)
    (asked,) = router.asked
    assert all(handler.description in asked.instructions for handler in HANDLERS.values())
    assert json.loads(asked.text)["text"] == 'Hm "}'
    assert "note.pdf" in asked.text
    assert "secret" not in asked.text


def test_a_mail_that_is_already_sure_costs_no_call():
    router = CannedRouter(local=True)
    understand(mail("The goods are ready for collection.", template="readiness_request"), router)
    assert router.asked == []


def test_a_providers_failure_reaches_the_ledger():
    with pytest.raises(Retryable):
        understand(OBLIQUE, CannedRouter({"category": Retryable("overloaded", "The provider is busy")}))


@pytest.mark.parametrize("more", ["The goods are not ready.", "Item\n" * 5_000], ids=["denied", "long"])
def test_a_models_agreement_does_not_lift_a_denial_or_an_unread_end(more):
    message = mail(f"The goods are ready for collection. {more}", template="readiness_request")
    assert published(understand(message, saying("goods.ready", "The goods are ready"))) == []
