from pipeline.admin.evaluation.values import checked


def test_a_yes_may_be_labelled_as_json_writes_it():
    assert checked("partial", True) == checked("partial", "true") == "true"
