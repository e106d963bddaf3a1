import json

import numpy as np
import pytest

from handlers.kit.testing import mail
from pipeline.core.settings.packs import SHIPPED
from pipeline.core.settings.understanding import UnderstandingSettings
from pipeline.meaning import Example, Reader
from pipeline.meaning.examples import read_examples
from pipeline.meaning.local import model, train
from pipeline.meaning.local.embedder import Embedder
from tests.support.meaning import HANDLERS, OWNERS, published, understand, usual_reader

PACK = SHIPPED / "procurement"
JARGON = "Depot code GRN-K posted against manifest {}, kraal four."


@pytest.fixture
def reader():
    return Reader(HANDLERS, UnderstandingSettings())


def test_texts_of_like_meaning_lie_close_together():
    ship, boat, bill = usual_reader().embed(["The ship has left port", "The vessel departed", "Please pay this bill"])
    assert ship @ boat > ship @ bill + 0.3
    assert np.linalg.norm(ship) == pytest.approx(1)
    assert usual_reader().embed([]).shape == (0, 384)


def test_reviewers_teach_a_proposal_but_never_a_publication_and_their_last_word_holds(reader):
    message = mail(JARGON.format(99), roles=frozenset({"forwarder"}))
    assert all(action.confidence < 0.6 for action in understand(message, reader=reader).actions)
    for label in ("shipment.delivered", "shipment.arrived"):
        reader.learn([Example("", JARGON.format(number), label) for number in range(50)])
        (action,) = understand(message, reader=reader).actions
        assert action.name == label
        assert 0.6 <= action.confidence < 0.95
    assert published(understand(mail("The vessel sailed from Ningbo yesterday."), reader=reader)) == [
        "shipment.departed"
    ]


def test_reviewers_can_stop_a_publication_or_a_closure_but_close_nothing(reader):
    sailed, thanks = "The vessel sailed from Ningbo yesterday.", "Thanks, noted."
    reader.learn([Example("", sailed, "nothing"), Example("", thanks, "order.confirmed")])
    for text in (sailed, thanks):
        meaning = understand(mail(text), reader=reader)
        assert (published(meaning), meaning.nothing_follows) == ([], False)


def test_the_shipped_weights_are_those_of_the_shipped_training_mail():
    examples = read_examples(PACK)
    with np.load(PACK / "fitted" / "weights.npz") as weights:
        assert len(weights["examples"]) == len(examples)
        cued = (name for name, handler in OWNERS.items() if handler.topic)
        assert set(weights["labels"]) == {one.label for one in examples} == {*cued, "nothing", "unsure", "bulk"}


def test_training_writes_a_model_that_knows_its_labels(tmp_path):
    labels = ("lab.failed", "customs.cleared", "nothing")
    examples = [one for label in labels for one in [each for each in read_examples(PACK) if each.label == label][-15:]]
    embedder = Embedder()
    assert train.train(list(HANDLERS.values()), examples, embedder, tmp_path)["meaning"] > 0.7
    opinion = model.LocalModel(embedder, tmp_path / "weights.npz").opinion("", "Customs released the goods.")
    assert opinion.favourite(labels[:2]) == "customs.cleared"
    assert json.loads((tmp_path / "odds.json").read_text())["cues"]["cue"] > 0
