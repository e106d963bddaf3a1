import pytest

from handlers.kit.testing import CannedRouter, document, mail
from pipeline.core.errors import SetupError
from pipeline.core.settings.load import load_settings
from pipeline.core.settings.understanding import UnderstandingSettings
from pipeline.meaning import Example, Reader
from pipeline.meaning.registry import load_handlers, packs_for
from tests.support import post
from tests.support.home import Home
from tests.support.meaning import published, understand
from tests.support.office import names
from tests.support.reviewing import Desk

KEYS = """
from handlers.kit import ActionSpec, CuedHandler, Lexicon

WORDS = Lexicon(__file__)

class Keys(CuedHandler):
    category = "keys"
    description = "A tenant has handed the keys back."
    actions = (ActionSpec("keys.returned", cues=WORDS["returned"]),)
"""


def with_keys(folder):
    (folder / "vocabulary").mkdir(parents=True)
    (folder / "keys.py").write_text(KEYS)
    (folder / "vocabulary" / "shared.toml").write_text('[words]\nkeys = "key keys fob"')
    (folder / "vocabulary" / "keys.toml").write_text('[phrases]\nreturned = "{keys} returned; returned {keys}"')
    (folder / "vocabulary" / "reservations.toml").write_text('[phrases]\n"against keys.returned" = "garage"')
    return folder


@pytest.mark.parametrize(
    ("typed", "packs"),
    [("", ["procurement", "own"]), (" PROCUREMENT , procurement,", ["procurement", "own"]), ("None", ["own"])],
)
def test_the_variable_selects_the_shipped_packs_however_it_is_typed(tmp_path, typed, packs):
    with_keys(tmp_path / "handlers")
    assert list(packs_for(load_settings({"POSTROOM_HOME": str(tmp_path), "POSTROOM_PACKS": typed}))) == packs


@pytest.mark.parametrize(
    ("typed", "message"),
    [("buying", "'buying'.*procurement"), ("kit", "'kit'"), ("none,procurement", "beside"), (",", "no pack")],
)
def test_a_wrong_name_is_refused(tmp_path, typed, message):
    with pytest.raises(SetupError, match=f"POSTROOM_PACKS: .*{message}"):
        load_settings({"POSTROOM_HOME": str(tmp_path), "POSTROOM_PACKS": typed})


@pytest.mark.parametrize("local", [True, False])
def test_with_no_pack_news_goes_to_a_person_and_noise_still_closes(local):
    reader, router = Reader(load_handlers([], ()), UnderstandingSettings()), CannedRouter(local=local)
    reader.learn([Example("", "The vessel sailed yesterday.", "shipment.departed")])
    for message in (
        mail("The vessel sailed yesterday."),
        mail("Thanks. Boiler dead."),
        mail("Thanks, see attached.", document("invoice", number="A-1", total="9.00")),
    ):
        meaning = understand(message, router, reader)
        assert (meaning.actions, meaning.alternatives, meaning.nothing_follows) == ((), (), False)
    for message in (
        mail("Thanks, noted. Have a good weekend!"),
        mail("I will get back to you tomorrow."),
        mail("I am out of the office until Monday."),
        mail("Our spring newsletter is here. Unsubscribe at any time.", bulk=True),
    ):
        assert understand(message, router, reader).nothing_follows, message.text


def test_a_users_folder_brings_vocabulary(tmp_path):
    reader = Reader(load_handlers([with_keys(tmp_path)], ()), UnderstandingSettings())
    assert published(understand(mail("The fob was returned."), reader=reader)) == ["keys.returned"]
    assert published(understand(mail("The fob was returned to the garage."), reader=reader)) == []


def test_stored_mail_still_shows_once_its_pack_is_off(office):
    office.import_records()
    done = office.process(post.invoice_mail())
    office.configure(POSTROOM_SHADOW="1")
    waiting = office.process(post.ready_mail())
    halfway = office.receive(post.ready_mail("PO-26-1001"))
    office.work(until="extraction")
    office.configure(POSTROOM_PACKS="none")
    office.work()
    assert (names(office.result(halfway)), office.result(halfway)["state"]) == ([], "review")
    home = Home(office.home, DATABASE_URL=office.database_url, POSTROOM_PACKS="none")
    exported = {result["id"]: result for result in home.lines("export")}
    assert names(exported[done["id"]]) == ["invoice.received"]
    assert exported[waiting["id"]]["proposed"][0]["name"] == "goods.ready"
    desk = Desk(office)
    desk.configure(POSTROOM_PACKS="none")
    desk.add_users()
    desk.clerk.follow()
    visitor = desk.visitor("admin")
    pages = ("/", "/learning", "/gaps", "/records", *(f"/items/{item_id}" for item_id in exported))
    assert {page: visitor.get(page).status_code for page in pages} == dict.fromkeys(pages, 200)
    [line] = visitor.page(f"/items/{waiting['id']}").css("[data-unloaded]")
    assert "Goods ready" in line.text() and "2026" in line.text()
    assert "Invoice received" in visitor.get(f"/items/{done['id']}").text
