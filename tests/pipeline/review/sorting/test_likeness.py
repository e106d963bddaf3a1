import numpy as np

from pipeline.review.sorting.gists import Gist
from pipeline.review.sorting.likeness import GistIndex


def gist(words, *vector):
    return Gist(frozenset(words.split()), np.array(vector, dtype=np.float32) if vector else None)


def test_what_is_alike_in_words_and_in_meaning_comes_before_what_is_alike_in_one():
    index = GistIndex(
        [gist("golf day", 0, 1), gist("box labels", 0.8, 0.6), gist("carton marks", 1, 0), gist("carton")]
    )
    assert [place for place, _ in index.nearest(gist("carton marks artwork", 1, 0))] == [2, 3, 1]


def test_without_the_encoder_words_alone_serve():
    assert [place for place, _ in GistIndex([gist("golf day"), gist("carton marks")]).nearest(gist("carton"))] == [1]
    assert GistIndex([]).nearest(gist("carton", 1, 0)) == []
