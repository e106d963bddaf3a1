import pytest
from sqlalchemy import select

from models.items import receipts
from ops.doctor import traps
from pipeline.admin.care import purging
from pipeline.core.errors import SetupError
from tests.support import post
from tests.support.office import names, reference
from tests.support.sourcing import fetch
from workers.sources.folder.watcher import WatchedFolder

RECORDS = """kind,reference,aliases,parties,standing
order,PO-26-1002,KW-SO-7781,kiln.example,
Tenancy,TN-5001,,kiln.example,
"""
REPAIRS = """
from handlers.kit import ActionSpec, CuedHandler

class Repairs(CuedHandler):
    category = "repairs"
    description = "A tenant reports a fault."
    actions = (ActionSpec("boiler.leaking", cues="boiler leaking"),)
"""
FOLDER = '[folder.flats]\npath = "drop"\nsettle_seconds = 0\nblind_settle_seconds = 0\n'
BOUND = FOLDER + 'packs = " Own "\nkinds = ["tenancy"]\n[mailboxes."Buying@ours.example"]\npacks = ["procurement"]\n'
LEAK = "The boiler is leaking."


@pytest.fixture
def office(office):
    (office.home / "handlers").mkdir()
    (office.home / "handlers" / "repairs.py").write_text(REPAIRS)
    office.configure(BOUND)
    office.import_records(RECORDS)
    return office


def to_flats(office, data):
    return office.process(data, binding=office.runtime.settings.bindings().named("folder.FLATS"))


def test_each_mailbox_is_read_by_its_own_packs_and_names_itself_in_events(office):
    (drop := office.home / "drop").mkdir()
    (drop / "leak.eml").write_bytes(post.mail("TN-5001", f"{LEAK} It came under PO-26-1002."))
    source = WatchedFolder(office.runtime, "folder:flats", office.runtime.settings.folder["flats"])
    for _ in range(2):
        fetch(source)
    office.work()
    assert names(office.process(post.ready_mail(), mailbox="buying@ours.example")) == ["goods.ready"]
    assert [(one["name"], one["anchor"]["reference"], one["mailbox"], one["sender"]) for one in office.events()] == [
        ("boiler.leaking", "TN-5001", "flats", post.SUPPLIER),
        ("goods.ready", "PO-26-1002", "buying@ours.example", post.SUPPLIER),
    ]
    for other in (
        to_flats(office, post.ready_mail("TN-5001")),
        office.process(post.mail("PO-26-1002", LEAK), mailbox="buying@ours.example"),
    ):
        assert other["state"] == "review"
        assert {one["name"] for one in other["actions"] + other["proposed"]}.isdisjoint(
            ("goods.ready", "boiler.leaking")
        )


def test_no_way_leads_to_a_record_of_another_kind(office):
    office.import_records("kind,reference,parties,standing\nsupplier,KILN,kiln.example,yes\n")
    office.import_sent("message_id,reference,to\n<ours@ours.example>,PO-26-1002,sales@kiln.example\n")
    assert reference(office.process(post.ready_mail(message_id="theirs@kiln.example"))) == "PO-26-1002"
    for data in (
        post.mail("PO-26-1002", LEAK),
        post.mail("KW-SO-7781", LEAK),
        post.mail("Paper", LEAK, files={"paper.pdf": post.invoice(order="PO-26-1002")}),
        post.mail("Re: order", LEAK, reply_to="ours@ours.example"),
        post.mail("Re: ready", LEAK, reply_to="theirs@kiln.example"),
        post.mail("Help", LEAK),
    ):
        result = to_flats(office, data)
        assert (result["anchor"], result["actions"], result["state"]) == (None, [], "review")
    answer = to_flats(office, post.mail("Re: order", f"{LEAK} See TN-5001.", reply_to="ours@ours.example"))
    assert (reference(answer), names(answer)) == ("TN-5001", ["boiler.leaking"])


@pytest.mark.parametrize(
    ("settings", "found"), [(BOUND, None), ("", None), (FOLDER + 'kinds = "Tenancy, Order"', "PO-26-1003")]
)
def test_a_later_match_follows_todays_binding_or_else_that_of_the_arrival(office, settings, found):
    item_id = to_flats(office, post.mail("PO-26-1003", LEAK))["id"]
    office.configure(settings)
    office.import_records("kind,reference,parties\norder,PO-26-1003,kiln.example\n")
    assert office.due()
    office.work()
    assert (office.result(item_id)["anchor"] or {}).get("reference") == found


def test_the_doctor_names_a_kind_that_no_record_has(office):
    assert list(traps.kinds(office.runtime)) == []
    office.configure(FOLDER + 'kinds = ["tenancies"]')
    [warning] = traps.kinds(office.runtime)
    assert "folder.flats: no record is of the kind tenancies" in str(warning)


def test_a_purge_leaves_no_sender_or_mailbox(office):
    item_id = to_flats(office, post.mail("TN-5001", LEAK))["id"]
    with office.engine.begin() as connection:
        purging.purge(connection, [item_id], "Purged")
    assert [(event["mailbox"], event["sender"]) for event in office.events()] == [(None, None)]
    assert office.query(select(receipts.c.binding)) == [(None,)]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (FOLDER + 'packs = ["repair"]', "folder.flats.packs: no pack 'repair' is loaded. Choose from procurement, own"),
        ('packs = "none"\n[lmtp]\npacks = ["procurement"]', "Add it to packs or POSTROOM_PACKS"),
        ("[mailboxes.api]\nkinds = []", "Leave it out"),
    ],
)
def test_a_faulty_binding_is_named(office, settings, message):
    with pytest.raises(SetupError, match=message):
        office.configure(settings)
