import pytest

from handlers.kit.payloads import as_published
from handlers.kit.testing import CannedRouter, document, mail
from pipeline.meaning.hosted.standing import Trust
from tests.support.hosted import FIRST, SECOND, CannedPanel, answer, heard, local, news

APRIL_8, APRIL_9 = "2026-04-08", "2026-04-09"
LABELLED = "Noted. ETA 8 April. Our party is on 9 April."
ONE, TWO = "Noted. Count on 8 April.", "Noted. Either side we have 8 April and 9 April."
NO_ANSWER = None


def outcome(text, first, second=NO_ANSWER, *documents, action="van.booked", confidence=0.7, **more):
    """The payload if it is published, and the steps that were asked."""
    said = [None if given is None else answer(news(action, "Noted", **given)) for given in (first, second)]
    panel, router = CannedPanel(*said, **more), CannedRouter()
    (found,) = heard(mail(text, *documents), local(action, confidence), panel, router).actions
    assert router.asked == []
    return None if found.doubt else as_published(found.payload), panel.steps


@pytest.mark.parametrize("text", [LABELLED, ONE])
def test_a_value_that_code_reads_too_or_that_has_no_rival_costs_no_more_calls(text):
    assert outcome(text, {"eta": APRIL_8}) == ({"eta": APRIL_8}, [FIRST])


@pytest.mark.parametrize(
    ("text", "first", "second", "payload"),
    [
        (LABELLED, {"eta": APRIL_9}, {"eta": APRIL_9}, {"eta": APRIL_9}),
        (LABELLED, {"eta": APRIL_9}, {"eta": APRIL_8}, None),
        (LABELLED, {"eta": APRIL_9}, NO_ANSWER, None),
        (LABELLED, {"eta": "2031-01-01"}, NO_ANSWER, {"eta": APRIL_8}),
        (LABELLED, {"eta": "2031-01-01"}, {"eta": "2031-01-01"}, None),
        (LABELLED, {}, {"eta": APRIL_8}, {"eta": APRIL_8}),
        (LABELLED, {}, NO_ANSWER, {"eta": APRIL_8}),
        (LABELLED, {}, {"eta": APRIL_9}, None),
        (LABELLED, {}, {}, {}),
        (TWO, {"eta": APRIL_9}, {"eta": APRIL_9}, {"eta": APRIL_9}),
        (TWO, {"eta": APRIL_9}, {"eta": APRIL_8}, None),
        (TWO, {"eta": APRIL_9}, {}, None),
        (TWO, {"eta": APRIL_9}, NO_ANSWER, None),
        (TWO, {}, {}, {}),
        (TWO, {}, NO_ANSWER, None),
        (TWO, {}, {"eta": APRIL_8}, None),
        ("Noted.", {"eta": APRIL_8}, {"eta": APRIL_8}, None),
        ("Noted. 8 huhtikuuta 2026.", {"eta": APRIL_8}, {"eta": APRIL_8}, {"eta": APRIL_8}),
        ("Noted. 8 May 2026.", {"eta": APRIL_8}, {"eta": APRIL_8}, None),
        ("Noted.", {"eta": "soon", "iban": "X"}, NO_ANSWER, {}),
        ("Noted, as 55-120.", {"job_number": "55-120"}, {"job_number": "55 120"}, {"job_number": "55-120"}),
        ("Noted, as 55-120.", {"job_number": "55-121"}, {"job_number": "55-121"}, {}),
    ],
)
def test_any_other_value_hangs_on_the_second_reading(text, first, second, payload):
    assert outcome(text, first, second) == (payload, [FIRST, SECOND])


def test_a_sum_comes_with_its_currency():
    given = {"total": "1200.50", "currency": "eur"}
    payload, steps = outcome("Noted. Call it 1.200,50 €.", given, action="van.priced")
    assert (payload, steps) == ({"total": "1200.50", "currency": "EUR"}, [FIRST])


@pytest.mark.parametrize(("second", "payload"), [({"partial": "True"}, {"partial": "true"}), ({}, None), (None, None)])
def test_a_yes_needs_both_readings_and_is_never_dropped(second, payload):
    assert outcome("Noted.", {"partial": "true"}, second, action="van.mended")[0] == payload
    assert outcome("Noted.", {"partial": "false"}, second, action="van.mended") == ({}, [FIRST])


@pytest.mark.parametrize(
    ("first", "confidence", "standing"),
    [
        (news("van.mended", "Noted", partial="true"), 0.98, Trust.ON_TRIAL),
        (news("van.mended", "Noted"), 0.5, Trust.TRUSTED),
        (news("van.scrapped", "Noted"), 0.98, Trust.TRUSTED),
    ],
)
def test_nor_is_it_dropped_where_the_first_reading_cannot_carry_it(first, confidence, standing):
    panel = CannedPanel(answer(first), answer(news("van.mended", "Noted", partial="true")), standing)
    (action,) = heard(mail("Noted."), local("van.mended", confidence), panel).actions
    assert "partial" in action.doubt


def test_a_value_in_a_document_that_no_model_saw_is_not_theirs_to_drop():
    assert outcome("Noted.", {}, {}, document("form", "ETA 8 April")) == ({"eta": APRIL_8}, [FIRST])


def test_a_second_reading_that_finds_other_news_stops_the_action():
    said = [answer(news(action, "Noted", eta=APRIL_9)) for action in ("van.booked", "van.scrapped")]
    (action,) = heard(mail(TWO), local("van.booked"), CannedPanel(*said)).actions
    assert action.doubt == "The second reading does not find van.booked"


@pytest.mark.parametrize(("text", "given"), [(ONE, {"eta": APRIL_8}), (LABELLED, {"eta": APRIL_9}), (TWO, {})])
def test_a_model_on_trial_gives_no_value_and_lifts_no_doubt(text, given):
    assert outcome(text, given, given, confidence=0.98)[0] is not None
    assert outcome(text, given, given, confidence=0.98, standing=Trust.ON_TRIAL)[0] is None
