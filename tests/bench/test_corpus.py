from tests.bench.corpus import build, fill_inbox


def test_long_generated_captures_land_in_the_groups_that_the_benchmark_expects(tmp_path):
    corpus, writer, originals = build(tmp_path, filed=400, new=10, words=600)
    expected = fill_inbox(writer, originals, 10)
    corpus.propose()
    items = [item for group in corpus.listing().groups.values() for item in group]
    assert {item.path: (item.group, item.suggestion and item.suggestion.target) for item in items} == expected
