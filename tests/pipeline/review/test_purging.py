from datetime import timedelta

from sqlalchemy import select, update

from models.items import items
from models.review import verdicts
from pipeline.review import purging
from pipeline.review.states import Kind
from tests.support import post


def test_a_discard_is_purged_after_thirty_days_but_not_a_file_that_another_mail_has(desk, office, monkeypatch):
    monkeypatch.setattr(purging, "GRACE", timedelta(minutes=-1))
    gone, restored, skipped = (
        desk.receive(post.mail("Golf", f"Who plays on day {n}?", files={"a.txt": b"A map"})) for n in range(3)
    )
    matter = desk.matter(gone)
    batches = [desk.decide(gone, Kind.DISCARD), desk.decide(restored, Kind.DISCARD), desk.decide(skipped, Kind.SKIP)]
    desk.pass_window()
    desk.undo(batches[1])
    for days, purged in [(29, 0), (2, 1)]:
        office.execute(update(verdicts).values(decided_at=verdicts.c.decided_at - timedelta(days=days)))
        assert purging.purge_discards(desk.runtime) == purged
    assert {row.id for row in office.query(select(items.c.id))} == {restored, skipped}
    assert [desk.runtime.blobs.has(each) for each in (matter.item.blob, matter.documents[0].sha256)] == [False, True]
