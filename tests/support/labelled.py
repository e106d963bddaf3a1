"""Labelled folders, as `postroom eval` reads them."""

import json

from tests.support import post


def expect(action=None, anchor="PO-26-1002", disposition="actioned", **payload):
    anchors = [anchor] if anchor else []
    return {"disposition": disposition, "anchors": anchors, "action": action, "payload": payload}


def write_folder(folder, cases):
    """`cases` are pairs of a mail and what is expected of it."""
    (folder / "inbox").mkdir(parents=True)
    lines = []
    for number, (mail, expected) in enumerate(cases, 1):
        (folder / f"inbox/{number}.eml").write_bytes(mail)
        lines.append(json.dumps({"file": f"inbox/{number}.eml", "expect": expected}) + "\n")
    (folder / "expected.jsonl").write_text("".join(lines))
    (folder / "records.csv").write_text(post.RECORDS)
    (folder / "sent.csv").write_text(post.SENT)
    return folder


def action(name="goods.ready", anchor="PO-26-1002", confidence=0.97, **payload):
    return {"name": name, "anchor": anchor and {"reference": anchor}, "confidence": confidence, "payload": payload}


def result(*actions, proposed=(), anchor="PO-26-1002", **others):
    return {
        "state": "done" if actions else "review",
        "disposition": "actioned" if actions else None,
        "anchor": anchor and {"reference": anchor},
        "actions": list(actions),
        "proposed": list(proposed),
        "documents": [],
        **others,
    }
