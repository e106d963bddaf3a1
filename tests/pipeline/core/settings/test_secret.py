import pytest
from pydantic import ValidationError

from pipeline.core.errors import SetupError
from pipeline.core.settings.secret import Secret


def test_a_secret_comes_from_a_variable_or_from_the_setting_and_is_never_shown(tmp_path):
    assert Secret(env="KEY").reveal(tmp_path, {"KEY": " s3cret "}) == " s3cret "
    assert (given := Secret.model_validate("s3cret")).reveal(tmp_path) == "s3cret"
    assert "s3cret" not in repr(given) + given.model_dump_json()


def test_a_file_is_read_at_each_use_without_what_editors_add(tmp_path):
    secret = Secret(file="key")
    for data, expected in ((b"o ne \n  \n", "o ne"), (b"\xef\xbb\xbftwo\r\n", "two")):
        (tmp_path / "key").write_bytes(data)
        assert secret.reveal(tmp_path) == expected


@pytest.mark.parametrize(
    ("data", "words"), [(None, "No such file"), (b"\n", "is empty"), (b"\xff\xfea\0", "not UTF-8")]
)
def test_a_file_that_holds_no_secret_is_named(tmp_path, data, words):
    if data:
        (tmp_path / "key").write_bytes(data)
    with pytest.raises(SetupError, match=words):
        Secret(file="key").reveal(tmp_path)


@pytest.mark.parametrize("given", ["", 1234, {}, {"env": "A", "file": "b"}])
def test_a_secret_is_in_exactly_one_place(given):
    with pytest.raises(ValidationError, match="must be"):
        Secret.model_validate(given)
