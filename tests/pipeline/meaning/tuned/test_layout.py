import numpy as np
import pytest

from pipeline.meaning.tuned.layout import END, START, Layout

MAIL, CLAIMS = [10, 11, 12], [[20, 21], [30], [40, 41, 42]]


@pytest.mark.parametrize("number", range(len(CLAIMS)))
def test_a_claim_and_the_mail_see_the_same_whatever_other_claims_stand_beside_them(number):
    alone, among = Layout.of(MAIL, [CLAIMS[number]]), Layout.of(MAIL, CLAIMS)
    own = np.isin(among.parts, (0, number + 1))
    assert among.tokens[own].tolist() == alone.tokens.tolist()
    assert (among.sight[np.ix_(own, own)] == alone.sight).all()
    assert (among.distances[np.ix_(own, own)] == alone.distances).all()
    assert not among.sight[np.ix_(own, ~own)].any()


def test_a_verdict_sees_the_mail_and_its_claim_as_one_pair_and_the_mail_sees_no_claim():
    layout = Layout.of(MAIL, CLAIMS)
    for verdict, claim in zip(layout.verdicts, CLAIMS, strict=True):
        seen = np.flatnonzero(layout.sight[verdict])
        in_order = sorted(zip(layout.positions[seen].tolist(), layout.tokens[seen].tolist(), strict=True))
        assert in_order == list(enumerate([START, *MAIL, END, *claim, END]))
    assert not layout.sight[np.ix_(layout.parts == 0, layout.parts > 0)].any()


def test_near_distances_each_have_a_place_and_far_ones_share_theirs_within_the_table():
    distances = Layout.of([10] * 700).distances
    back, ahead = distances[:, 0], distances[0]
    assert (back[:129].tolist(), ahead[:129].tolist()) == (list(range(256, 385)), list(range(256, 127, -1)))
    assert (set(np.diff(back)), set(np.diff(ahead))) == ({0, 1}, {0, -1})
    assert (distances.min(), distances.max()) == (0, 511)
