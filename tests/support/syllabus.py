"""The smallest folder of handlers that can be trained."""

import json

HANDLER = """
from handlers.kit import ActionSpec, CuedHandler

class Door(CuedHandler):
    category = "door"
    description = "A caretaker says how the door is."
    actions = (ActionSpec("door.opened", "It is open"), ActionSpec("door.locked", "It is locked."))
"""
EXAMPLES = [
    {"label": "door.opened", "text": "Hello. Door open.", "quote": "Door open.", "lures": ["door.locked"]},
    {"label": "door.locked", "text": "I locked it.", "quote": "I locked it."},
    {"label": "nothing", "text": "Thanks!"},
    {"label": "unsure", "text": "Is it open?", "lures": ["door.opened"]},
]
CALIBRATION = [{"label": "door.opened", "text": "We opened it."}, {"label": "nothing", "text": "Thank you."}]


def write_pack(folder, handler=HANDLER, examples=EXAMPLES, plan=None):
    for kind, rows in {"examples": examples, "calibration": CALIBRATION}.items():
        (folder / kind).mkdir(parents=True)
        (folder / kind / "mail.jsonl").write_text("\n".join(map(json.dumps, rows)))
    if handler:
        (folder / "door.py").write_text(handler)
    if plan:
        (folder / "training.toml").write_text(plan, "utf-8")
    return folder.resolve()
