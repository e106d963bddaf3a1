"""The weights that ship, and the mail that they were fitted to and are measured on."""

import hashlib

import numpy as np
import pytest

from handlers.kit.sentences import words_of
from pipeline.meaning.fitted import FITTED, NETWORK, WORDS, fitted_for
from pipeline.meaning.training.syllabus import Syllabus
from tests.support.meaning import HANDLERS
from tests.support.tuned import PACK


@pytest.fixture(scope="module")
def syllabus():
    return Syllabus.of(PACK)


def test_the_weights_are_small_enough_for_the_repository():
    assert sum(path.stat().st_size for path in (PACK / FITTED).iterdir()) < 15_000_000


def test_the_weights_know_every_action_by_the_meaning_that_its_handler_gives(syllabus):
    with np.load(PACK / FITTED / NETWORK) as network, np.load(PACK / FITTED / WORDS) as words:
        assert dict(network["claims"].tolist()) == syllabus.claims
        assert network["labels"].tolist() == words["labels"].tolist() == syllabus.labels


def test_the_odds_were_fitted_to_these_weights():
    [fitted] = set(map(fitted_for, HANDLERS.values()))
    digest = hashlib.sha256(b"".join((fitted.folder / name).read_bytes() for name in (NETWORK, WORDS)))
    assert digest.hexdigest().startswith(fitted.version)


def test_every_label_is_taught_and_every_pass_has_its_mail(syllabus):
    patterns = {pattern for patterns in syllabus.passes for pattern in patterns}
    assert {one.label for pattern in patterns for one in syllabus.mail("examples", [pattern])} == set(syllabus.labels)


def test_no_text_that_calibrates_or_measures_is_trained_on(syllabus):
    taught, calibrating, measuring = (
        {words_of(one.text) for one in syllabus.mail(kind)} - {()} for kind in ("examples", "calibration", "evaluation")
    )
    assert (taught & calibrating, taught & measuring, calibrating & measuring) == (set(), set(), set())
