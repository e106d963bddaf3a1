import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.states import Stage
from pipeline.core.errors import Permanent
from tests.support import files, post
from tests.support.clamd import MARKER, Clamd
from tests.support.office import names


def standing(result):
    return {each["filename"]: (each["state"], each["reason"]) for each in result["documents"]}


def test_one_bad_file_never_holds_up_its_neighbours(office):
    office.configure("[validation]\nmax_expanded_megabytes = 5\nmax_members = 20\nmax_depth = 2")
    bad = {
        "corrupt.pdf": files.truncated_pdf(),
        "locked.pdf": files.locked_pdf(),
        "program.pdf": files.program(),
        "macros.xlsm": files.macro_workbook(),
        "swollen.zip": files.swollen_zip(6),
        "crowded.zip": files.crowded_zip(21),
        "nested.zip": files.nested_zip(3),
    }
    result = office.process(post.invoice_mail(files=bad))
    assert (result["state"], names(result)) == ("review", ["invoice.received"])
    assert {name: reason for name, (_, reason) in standing(result).items() if reason} == {
        "corrupt.pdf": "structure",
        "locked.pdf": "encryption",
        "program.pdf": "executable",
        "macros.xlsm": "macros",
        "swollen.zip": "archive_size",
        "crowded.zip": "archive_members",
        "level-3.zip": "archive_depth",
    }
    assert {job.attempt for job in office.jobs()} == {1}


def test_each_file_is_listed_after_its_container(office):
    inner = post.zipped({"deep/b.txt": b"Second"})
    result = office.process(post.mail(files={"a.zip": post.zipped({"x/in.zip": inner}), "c.txt": b"Third"}))
    assert list(standing(result)) == ["a.zip", "in.zip", "b.txt", "c.txt"]
    assert result["documents"][1]["sha256"] == hashlib.sha256(inner).hexdigest()


def test_a_mails_archives_share_one_allowance(office):
    office.configure("[validation]\nmax_members = 5")
    result = office.process(post.mail(files={"a.zip": files.crowded_zip(3), "b.zip": files.crowded_zip(4)}))
    assert (standing(result)["a.zip"], standing(result)["b.zip"]) == (
        ("done", None),
        ("quarantined", "archive_members"),
    )


def test_documents_that_settle_at_once_move_their_mail_on_once(office):
    item_id = office.receive(post.mail(files={f"{number}.txt": b"Note %d" % number for number in range(4)}))
    office.work(until=Stage.VALIDATION)
    turn, together = threading.Lock(), threading.Barrier(4)

    def step(job):
        with turn:
            result = office.runtime.step(job)
        together.wait()
        return result

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda job: office.run(job, step), office.due()))
    assert [(job.item_id, job.stage) for job in office.due()] == [(item_id, "classification")]


def test_a_document_whose_job_gave_up_lets_the_rest_go_on(office):
    def gives_up(job):
        raise Permanent("bug", "a bug")

    item_id = office.receive(post.invoice_mail(files={"note.txt": b"A note"}))
    office.work(until=Stage.VALIDATION)
    office.run(office.due()[1], gives_up)
    office.work()
    assert (office.result(item_id)["state"], len(office.events())) == ("failed", 1)


def test_a_scan_goes_to_the_ocr_lane_and_is_read(office):
    result = office.process(
        post.mail(
            "Invoice",
            "Invoice attached.",
            files={"scan.pdf": files.scanned_pdf(files.picture_of(post.invoice(), dpi=200), dpi=200)},
        )
    )
    assert result["documents"][0]["fields"]["total"] == "1200.00"
    assert [(job.lane, job.attempt - job.excused) for job in office.jobs(stage="validation")] == [("ocr", 1)]


def test_a_pdf_that_holds_two_invoices_gives_two_events(office):
    both = post.pdf(post.invoice_page("KW-7001", "PO-26-1001"), post.invoice_page("KW-7002", "PO-26-1002"))
    result = office.process(post.mail("Invoices", "Please find our invoices attached.", files={"KW/26.pdf": both}))
    assert [(each["filename"], each["pages"]) for each in result["documents"]] == [
        ("KW/26.pdf", [1, 1]),
        ("KW/26 (page 2).pdf", [2, 2]),
    ]
    assert [event["anchor"]["reference"] for event in office.events()] == ["PO-26-1001", "PO-26-1002"]


def test_mail_waits_while_the_scanner_is_down_and_malware_is_stopped_when_it_is_back(office):
    with Clamd() as clamd:
        office.configure(POSTROOM_CLAMD_URL=clamd.url)
        clamd.stop()
        infected = {"a.txt": MARKER, "b.zip": post.zipped({"c.txt": MARKER})}
        item_id = office.process(post.invoice_mail(files=infected))["id"]
        assert office.result(item_id)["state"] == "pending"
        clamd.start()
        office.hurry()
        office.work()
    result = office.result(item_id)
    assert [(each["state"], each["malware"]) for each in result["documents"]] == [
        ("done", "passed"),
        *[("quarantined", "stopped")] * 2,
    ]
    assert names(result) == ["invoice.received"]


def test_mangled_mail_always_settles(office):
    sound = post.invoice_mail(files={"ü.zip": post.zipped({"a.csv": b"a;b\n1;2"})})
    damage = st.tuples(st.integers(0, len(sound)), st.integers(0, 80), st.binary(max_size=12))

    @settings(max_examples=30)
    @given(st.lists(damage, min_size=1, max_size=4))
    def settles(wounds):
        raw = sound
        for start, length, noise in wounds:
            raw = raw[:start] + noise + raw[start + length :]
        assert office.process(raw)["state"] in ("done", "review")

    settles()


@pytest.mark.parametrize("data", [b"", b"\x00\xff" * 50])
def test_a_file_that_is_no_mail_still_ends_in_a_visible_outcome(office, data):
    assert office.process(data)["state"] in ("review", "failed")
    assert office.process(data, "junk.bin")["state"] == "review"
