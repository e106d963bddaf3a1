import numpy as np
import pytest

from pipeline.core.settings.packs import SHIPPED
from pipeline.meaning.examples import read_examples
from tests.support.meaning import OWNERS, usual_reader

PACK = SHIPPED / "procurement"


def test_texts_of_like_meaning_lie_close_together():
    ship, boat, bill = usual_reader().embed(["The ship has left port", "The vessel departed", "Please pay this bill"])
    assert ship @ boat > ship @ bill + 0.3
    assert np.linalg.norm(ship) == pytest.approx(1)
    assert usual_reader().embed([]).shape == (0, 384)


def test_the_shipped_weights_are_those_of_the_shipped_training_mail():
    examples = read_examples(PACK)
    with np.load(PACK / "fitted" / "weights.npz") as weights:
        assert len(weights["examples"]) == len(examples)
        cued = (name for name, handler in OWNERS.items() if handler.topic)
        assert set(weights["labels"]) == {one.label for one in examples} == {*cued, "nothing", "unsure", "bulk"}
