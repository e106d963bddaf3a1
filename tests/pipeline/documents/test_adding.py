from models.states import Format, Stage
from pipeline.ledger.replay import repeat
from pipeline.mail.mime import writing
from pipeline.mail.outlook.mapi import PropertyTag
from pipeline.stages.intake import Arrival, store
from tests.support.outlook import msg, msg_storage


def test_an_embedded_mail_keeps_its_stored_key_when_a_replay_writes_it_differently(office, monkeypatch):
    inner = msg_storage({PropertyTag.SUBJECT: "PO-26-1002", PropertyTag.BODY: "The goods are ready."}, header=24)
    saved = msg({PropertyTag.SUBJECT: "FW: PO-26-1002"}, [{PropertyTag.DATA: inner}])
    [stored] = store(office.runtime.ledger, office.runtime.blobs, [Arrival("test", Format.MSG, saved)])
    office.work()
    [before] = office.result(stored.item_id)["documents"]
    monkeypatch.setattr(writing, "one_line", lambda value: f"{value} ")
    repeat(office.runtime.ledger, [stored.item_id], Stage.INGESTION, by="ann", note=None)
    office.work()
    assert office.result(stored.item_id)["documents"] == [before]
