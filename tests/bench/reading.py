"""Scores a file of labelled mail, such as one of a pack's `evaluation/`, through the real fleet:

python -m tests.bench.reading FILE [options of `postroom eval`]
"""

import csv
import json
import subprocess
import sys
import tempfile
from email.message import EmailMessage
from pathlib import Path

#: The day from which the labels' relative dates were read.
SENT = "Tue, 09 Mar 2027 10:00:00 +0000"
DISPOSITIONS = {"nothing": "no_action_needed", "unsure": "no_rule"}


def write_set(rows, folder):
    """Each mail gets a record and a sender of its own, with no role."""
    (folder / "inbox").mkdir(parents=True)
    records, sent, expected = [], [], []
    for number, row in enumerate(rows, start=1):
        reference, domain, name = row["reference"], f"party{number}.example", f"inbox/{number:04}.eml"
        subject = row.get("subject", "")
        message = EmailMessage()
        message["From"], message["To"], message["Date"] = f"office@{domain}", "buying@buyer.example", SENT
        message["Message-ID"] = f"<{number}@{domain}>"
        if template := row.get("template"):
            message["In-Reply-To"] = asked = f"<{number}@buyer.example>"
            sent.append((asked, template, reference, f"office@{domain}"))
        message["Subject"] = subject if template or reference in subject + row["text"] else f"{subject} [{reference}]"
        message.set_content(row["text"])
        (folder / name).write_bytes(bytes(message))
        records.append(("order", reference, domain))
        expect = {"disposition": DISPOSITIONS.get(row["label"], "actioned"), "anchors": [reference]}
        if row["label"] not in DISPOSITIONS:
            expect |= {"action": row["label"], "payload": row.get("payload", {})}
        expected.append(json.dumps({"file": name, "tags": [row["lang"]], "expect": expect}))
    (folder / "expected.jsonl").write_text("\n".join(expected) + "\n", "utf-8")
    tables = {
        "records.csv": [("kind", "reference", "parties"), *records],
        "sent.csv": [("message_id", "template", "reference", "to"), *sent],
    }
    for name, table in tables.items():
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(table)


def main(path, *options):
    with tempfile.TemporaryDirectory() as folder:
        write_set(map(json.loads, Path(path).read_text("utf-8").splitlines()), Path(folder))
        return subprocess.call([Path(sys.executable).with_name("postroom"), "eval", folder, *options])


if __name__ == "__main__":
    raise SystemExit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
