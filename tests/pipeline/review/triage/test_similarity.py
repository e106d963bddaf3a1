import pytest

from pipeline.review.triage.similarity import Library, fuse, resemblance, terms_from, terms_of
from pipeline.review.triage.words import host_of, is_under, words_of


def terms(text):
    return terms_of(words_of(text))


def test_the_text_on_the_same_subject_is_the_most_alike():
    library = Library([terms("Restoring rivers for salmon"), terms("Violin lessons in schools"), terms("")])
    likeness = library.likeness(terms_from(terms("A salmon river is restored").tobytes()))
    assert likeness[0] > 0.3
    assert list(likeness[1:]) == [0, 0]


def test_an_empty_library_or_text_is_like_nothing():
    assert len(Library([]).likeness(terms("rivers"))) == 0
    assert list(Library([terms("rivers")]).likeness(terms(""))) == [0]


def test_resemblance_counts_shared_words_in_order():
    text = [f"w{number}" for number in range(100)]
    assert resemblance(text, ["other", *text[1:]]) == pytest.approx(0.99)
    assert resemblance(text, text[::-1]) < 0.1
    assert resemblance([], []) == 0


def test_fusion_prefers_what_both_rankings_hold():
    assert [key for key, _ in fuse("abc", "dbe")] == ["b", "a", "d", "c", "e"]


def test_words_lose_their_case_and_accents():
    assert words_of("SØRLI Stra\u00dfe Fe\u0301e Foun\u00addation") == ["sorli", "strasse", "fee", "foundation"]


@pytest.mark.parametrize(
    ("url", "matches"),
    [
        ("https://alder.example/a", True),
        ("HTTPS://News.Alder.Example.:8443/a", True),
        ("alder.example:8443/a", True),
        ("https://notalder.example/", False),
        ("https://alder.example.mirror.example/", False),
        ("https://alder.example@other.example/", False),
        ("https://other.example\\@alder.example/", False),
        ("https://other.example/alder.example?u=https://alder.example", False),
        ("mailto:info@alder.example", False),
        ("https://[alder.example", False),
    ],
)
def test_a_domain_matches_its_host_and_subdomains_only(url, matches):
    assert is_under(host_of(url), "alder.example") is matches
