import hashlib
import os
from datetime import UTC, datetime, timedelta

import pytest

from pipeline.core.blobs import open_store
from pipeline.core.errors import Retryable, SetupError
from pipeline.core.settings.load import load_settings
from pipeline.core.settings.storage import StorageSettings
from tests.support.home import free_port
from tests.support.seaweed import ISOLATED, SECRET_KEY, seaweed

ABSENT = hashlib.sha256(b"never stored").hexdigest()
HOUR = timedelta(hours=1)


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in ISOLATED.items():
            patch.setenv(name, value)
        with seaweed(tmp_path_factory.mktemp("s3")) as server:
            yield server


class Place:
    """A store, and a way to write behind its back."""

    def __init__(self, settings, home, s3=None):
        self.store, self._settings, self._home, self._s3 = open_store(settings, home), settings, home, s3

    def plant(self, name, data):
        if self._s3:
            self._s3.client.put_object(Bucket=self._s3.bucket, Key=self._settings.prefix + name, Body=data)
        else:
            (path := self._home / "blobs" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)


@pytest.fixture(params=["folder", "s3"])
def place(request, tmp_path):
    s3 = request.getfixturevalue("s3") if request.param == "s3" else None
    return Place(StorageSettings(**s3.settings()) if s3 else StorageSettings(), tmp_path, s3)


def test_bytes_come_back_as_they_were_put(place):
    for data in (b"", b"one\r\nmail\x00", bytes(range(256)) * 20_000):
        digest = place.store.put(data)
        assert (digest, place.store.has(digest)) == (hashlib.sha256(data).hexdigest(), True)
        assert place.store.get(digest) == data


def test_a_missing_blob_is_an_outage_and_not_an_empty_file(place):
    assert (place.store.has(ABSENT), list(place.store.listing())) == (False, [])
    with pytest.raises(Retryable, match="cannot read"):
        place.store.get(ABSENT)


def test_a_damaged_blob_is_refused_until_it_is_put_again(place):
    digest = place.store.put(b"an invoice")
    place.plant(f"{digest[:2]}/{digest}", b"an invoicf")
    with pytest.raises(Retryable, match="not as it was stored"):
        place.store.get(digest)
    assert place.store.get(place.store.put(b"an invoice")) == b"an invoice"


def test_the_listing_has_ages_and_leaves_out_strangers(place):
    digests = [place.store.put(b"x" * size) for size in (1, 2, 3)]
    for name in ("notes.txt", "ab/.draft-1", f"zz/{ABSENT}", f"other/{ABSENT[:2]}/{ABSENT}"):
        place.plant(name, b"not ours")
    listed = list(place.store.listing())
    assert [blob.digest for blob in listed] == sorted(digests)
    assert all(abs(blob.stored_at - datetime.now(UTC)) < HOUR for blob in listed)


def test_a_deletion_takes_one_blob_and_can_be_repeated(place):
    digest, kept = place.store.put(b"old"), place.store.put(b"kept")
    for each in (digest, digest, ABSENT):
        place.store.delete(each)
    assert [blob.digest for blob in place.store.listing()] == [kept]


def test_a_blob_that_is_put_again_is_young_again(tmp_path):
    store = open_store(StorageSettings(), tmp_path)
    digest = store.put(b"a logo")
    os.utime(tmp_path / "blobs" / digest[:2] / digest, (0, 0))
    store.put(b"a logo")
    assert next(store.listing()).stored_at > datetime.now(UTC) - HOUR


@pytest.mark.parametrize(
    ("changes", "advice"),
    [
        ({"secret_key": "mistyped"}, "Check storage.access_key"),
        ({"secret_key": {"file": "absent.key"}}, "absent.key"),
        ({"url": "s3://no-such-bucket"}, "Make the bucket"),
        ({"endpoint": "http://127.0.0.1:{port}"}, "Check storage.endpoint"),
        ({"access_key": None, "secret_key": None}, "Set storage.access_key"),
    ],
)
def test_a_bucket_that_cannot_be_used_says_how_to_mend_it(s3, tmp_path, changes, advice):
    given = s3.settings(**changes)
    store = open_store(StorageSettings(**given | {"endpoint": given["endpoint"].format(port=free_port())}), tmp_path)
    with pytest.raises(Retryable, match=advice) as raised:
        store.get(ABSENT)
    assert SECRET_KEY not in str(raised.value)


def test_a_key_that_is_replaced_in_its_file_is_taken_up(s3, tmp_path):
    (tmp_path / "s3.key").write_text("withdrawn\n")
    store = open_store(StorageSettings(**s3.settings(secret_key={"file": "s3.key"})), tmp_path)
    with pytest.raises(Retryable):
        store.put(b"a mail")
    (tmp_path / "s3.key").write_text(f"{SECRET_KEY}\r\n")
    assert store.has(store.put(b"a mail"))


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("s3://mail", "s3://mail"),
        ("S3://mail//in/box/", "s3://mail/in/box"),
        ("/srv/mail", "/srv/mail"),
        ("file:///srv/my%20mail", "/srv/my mail"),
        ("kept", "{home}/kept"),
    ],
)
def test_one_setting_chooses_the_store(tmp_path, url, expected):
    settings = load_settings({"POSTROOM_HOME": str(tmp_path), "POSTROOM_STORAGE_URL": url})
    assert open_store(settings.storage, settings.home).place == expected.format(home=settings.home)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('url = "https://s3.example/mail"', "goes in storage.endpoint"),
        ('url = "s3:/mail"', "s3://bucket/prefix"),
        ('url = "s3://key:hunter2@mail"', "s3://bucket/prefix"),
        ('endpoint = "https://s3.example"', "its url is a folder"),
        ('url = "s3://mail"\naccess_key = "hunter2"', "both access_key and secret_key"),
    ],
)
def test_a_mistyped_store_is_not_taken_for_a_folder(tmp_path, table, message):
    (tmp_path / "postroom.toml").write_text(f"[storage]\n{table}")
    with pytest.raises(SetupError, match=message) as raised:
        load_settings({"POSTROOM_HOME": str(tmp_path)})
    assert "hunter2" not in str(raised.value)
