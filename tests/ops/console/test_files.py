from sqlalchemy import update

from models.items import documents
from pipeline.review.rereading import Remedy, remedy_for
from tests.support import post

HIT = [{"control": "malware", "verdict": "stopped", "detail": "clamd found Test.Signature."}]


def downloads(visitor, matter):
    paths = (f"/documents/{matter.documents[0].id}/download", f"/items/{matter.id}/download")
    return ["content-disposition" in visitor.get(path).headers for path in paths]


def test_only_an_admin_downloads_what_is_infected_or_was_never_scanned(desk, office):
    desk.add_users()
    matter = desk.matter(desk.receive(post.invoice_mail()))
    reviewer, admin = desk.visitor("reviewer"), desk.visitor("admin")
    assert downloads(reviewer, matter) == [True, True]
    for state, reason, findings in [
        ("pending", None, []),
        ("failed", "scanner_unavailable", []),
        ("failed", "scanner_unavailable", HIT),
        ("quarantined", "malware", HIT),
    ]:
        office.execute(update(documents).values(state=state, reason=reason, findings=findings))
        assert downloads(reviewer, matter) + downloads(admin, matter) == [False, False, True, True], (state, reason)
    assert not reviewer.page(f"/items/{matter.id}").css("[name=remedy]")


def test_a_file_that_is_too_large_to_scan_can_still_be_released(desk, office):
    desk.configure("[validation]\nmax_scan_megabytes = 0.0001", POSTROOM_CLAMD_URL=f"unix://{office.home}/none")
    [document] = desk.matter(desk.receive(post.invoice_mail())).documents
    assert (document.reason, remedy_for(document)) == ("malware", Remedy.RELEASE)
