import numpy as np

from pipeline.meaning.local.classifier import Classifier

RANDOM = np.random.default_rng(0)
CENTRES = RANDOM.normal(size=(7, 384))
LABELS = [label for label in range(6) for _ in range(12)]


def around(centres):
    points = centres + 0.5 * RANDOM.normal(size=centres.shape)
    return (points / np.linalg.norm(points, axis=-1, keepdims=True)).astype(np.float32)


def test_a_text_of_a_known_kind_clears_the_bar_and_a_stranger_is_not_even_proposed():
    classifier = Classifier(around(CENTRES[LABELS]), LABELS, actions=6)
    known, stranger = classifier.place(around(CENTRES[2])), classifier.place(around(CENTRES[6]))
    assert (known.label, sorted(known.nearest)) == (2, list(range(24, 36)))
    assert stranger.fit < classifier.to_propose < classifier.to_publish < known.fit


def test_the_bar_rises_where_the_actions_lie_close_together():
    crowded = CENTRES[[0, 0, 1, 1, 2, 2]] + 0.3 * RANDOM.normal(size=(6, 384))
    apart, close = (Classifier(around(centres[LABELS]), LABELS, actions=6) for centres in (CENTRES, crowded))
    assert close.to_publish > apart.to_publish + 0.1


def test_one_example_is_enough_to_place_a_text():
    assert Classifier(around(CENTRES[:1]), [0], actions=1).place(around(CENTRES[0])).likeness > 0.7
