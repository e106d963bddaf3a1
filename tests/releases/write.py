"""Writes a home with the checkout that it is run from, and packs it for `test_releases.py`.

    cd CHECKOUT_OF_THE_RELEASE && PYTHONPATH=. .venv/bin/python THIS_FILE tests/releases/schema-NNNN.tar.xz

The archive holds the home's files, its database as SQL, its backup, its input, and what that release printed of it.
"""

import subprocess
import sys
import tarfile
import tempfile
from contextlib import chdir
from pathlib import Path

from models.states import Stage
from ops.embedded import Services
from ops.embedded.postgres import program
from pipeline.core import database
from pipeline.mail.outlook.mapi import PropertyTag
from pipeline.mail.paths import find_files
from pipeline.review.states import VerdictKind
from pipeline.stages.intake import store_files
from tests.support import outlook, post
from tests.support.home import Home
from tests.support.office import Office
from tests.support.reviewing import Desk

SAVED = {
    PropertyTag.SUBJECT: "SH-26-0301",
    PropertyTag.BODY: "The vessel has sailed.",
    PropertyTag.SENDER_SMTP_ADDRESS: "ops@tide.example",
}
INBOX = {
    "invoice.eml": post.invoice_mail(iban=post.IBAN),
    "ready.eml": post.ready_mail(),
    "saved.msg": outlook.msg({**SAVED, PropertyTag.SUBMIT_TIME: 134_221_860_000_000_000}),
    "scan.pdf": post.invoice("KW-5002", "PO-26-1002", "80.00"),
    "thanks.eml": post.mail("PO-26-1003", "Thank you, noted."),
    "unknown.eml": post.ready_mail("PO-26-9999"),
    "waiting.eml": post.invoice_mail("KW-5003", "PO-26-1003", "310.00", iban=post.OTHER_IBAN),
}


def fill(office):
    desk = Desk(office)
    desk.add_users()
    office.import_records()
    office.import_sent()
    stored = {
        Path(each.source).name: each.item_id
        for each in store_files(office.runtime.ledger, office.runtime.blobs, find_files(["inbox"]))
    }
    office.work()
    desk.approve(desk.receive(post.invoice_mail(total="1250.00", iban=post.IBAN)))
    desk.decide(stored["unknown.eml"], VerdictKind.HANDLED)
    desk.pass_window()
    # Its undo window is still open.
    desk.approve(desk.receive(post.invoice_mail("AG-88", "PO-26-1002", "15.00", sender="ann@agent.example")))
    office.receive(post.invoice_mail("KW-5004", "PO-26-1003", "44.00"))
    office.work(until=Stage.EXTRACTION)
    office.receive(post.ready_mail("PO-26-1003"))


def write(folder, servers):
    for name in ("home", "inbox"):
        (folder / name).mkdir()
    for name, data in INBOX.items():
        (folder / "inbox" / name).write_bytes(data)
    servers.use(servers.postgres)
    url = servers.postgres.url()
    database.prepare(database.create(url))
    with chdir(folder):
        fill(Office(folder / "home", url))
    home = Home(folder / "home", DATABASE_URL=url)
    for command in ("export", "events"):
        (folder / f"{command}.jsonl").write_text(home.call(command).stdout)
    home.call("backup", folder / "backup.zip")
    subprocess.run([program("pg_dump"), "--no-owner", "--file", folder / "database.sql", url], check=True)


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    target = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as top, tempfile.TemporaryDirectory() as own, Services(Path(own)) as servers:
        write(Path(top), servers)
        with tarfile.open(target, "w:xz") as archive:
            archive.add(top, ".", filter=anonymous)
