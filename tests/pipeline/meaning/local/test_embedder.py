import numpy as np
import pytest

from tests.support.meaning import usual_reader


def test_texts_of_like_meaning_lie_close_together():
    ship, boat, bill = usual_reader().embed(["The ship has left port", "The vessel departed", "Please pay this bill"])
    assert ship @ boat > ship @ bill + 0.3
    assert np.linalg.norm(ship) == pytest.approx(1)
    assert usual_reader().embed([]).shape == (0, 384)
