import math
import subprocess
import sys

import pytest

from handlers.kit.testing import mail
from pipeline.meaning.tuned import model, preparing
from tests.support.tuned import prepared, speller

SAILED = "The vessel sailed from Ningbo yesterday with your container on board."
ACTIONS = ["goods.ready", "shipment.departed", "order.rejected"]
MEGABYTE = 2**20
# Anonymous memory is what a process cannot share, whoever else has the files open.
SECOND_WORKER = """
import sys, pathlib, onnxruntime
from pipeline.meaning.tuned.model import Passage, TunedModel

def own():
    return int(pathlib.Path("/proc/self/smaps_rollup").read_text().partition("Anonymous:")[2].split()[0]) * 1024

before = own()
tuned = TunedModel(pathlib.Path(sys.argv[1]))
tuned.check(tuned.read(Passage(tuned.speller.tokens("The goods are ready."), [])), ["goods.ready"])
print(own() - before, pathlib.Path("/proc/self/maps").read_text())
"""


@pytest.fixture(scope="module")
def tuned():
    return model.TunedModel(prepared())


def read(tuned, text):
    return tuned.read(next(speller().passages(mail(text), text)))


def test_a_reading_shares_out_the_labels_and_finds_the_sentence_with_the_news(tuned):
    reading = read(tuned, f"I hope that you are well. {SAILED} Have a good weekend.")
    assert sum(map(math.exp, reading.labels.values())) == pytest.approx(1, abs=1e-4)
    assert max(reading.labels, key=reading.labels.get) == "shipment.departed"
    assert reading.salience.index(max(reading.salience)) == 1


def test_a_claims_logit_is_the_same_alone_and_beside_others(tuned):
    reading = read(tuned, SAILED)
    together = tuned.check(reading, ACTIONS)
    alone = {action: tuned.check(reading, [action])[action] for action in ACTIONS}
    assert together == pytest.approx(alone, abs=0.2)
    assert [action for action, logit in together.items() if logit > 0] == ["shipment.departed"]
    assert tuned.check(reading, []) == {}


def test_a_passage_with_no_tokens_is_read(tuned):
    reading = read(tuned, "")
    assert all(map(math.isfinite, [*reading.labels.values(), *tuned.check(reading, ACTIONS).values()]))


def test_a_worker_maps_the_weights_and_does_not_copy_them():
    said = subprocess.check_output([sys.executable, "-c", SECOND_WORKER, prepared()], text=True)
    assert str(prepared() / preparing.EMBEDDINGS) in said and str(prepared() / "graph.weights") in said
    # The blocks' matrices alone are 85 MB, and the embeddings twice that.
    assert int(said.split()[0]) < 85 * MEGABYTE
