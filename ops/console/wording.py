"""The console's names for things."""

import re
from collections.abc import Container

from pipeline.review.chasing.drafting import CHASED as CHASED

#: Each group's heading, and what to do with it.
GROUPS = {
    "flag": ("Flagged", "Marked for follow-up. A flag lapses after 14 days."),
    "auto_routable": ("Auto-routable", "Sure enough to apply all at once."),
    "suggested": ("Suggested", "Accept each, or change it."),
    "extract": ("Extract", "A document has no text yet."),
    "dedupe": ("Duplicates", "Merge, or keep separate."),
    "discard": ("Probably noise", "A discard can be restored until it is purged."),
    "check": ("To check", "Open each: it has a doubt or a warning."),
    "enrich": ("Enrich", "Something is missing that only you can supply."),
    "uncertain": ("Uncertain", "No suggestion. Decide by hand."),
    "goods": ("Waiting for goods", "Nobody need act. Each is published when its receipt is imported."),
}
ACCEPTING = {"triage": "Accept", "dedupe": "Merge", "discard": "Discard", "extract": "Run extraction"}
TASKS = {
    "triage": "Suggestion",
    "dedupe": "Probably a copy",
    "discard": "Probably noise",
    "extract": "No text yet",
    "enrich": "Something is missing",
}
#: How an item's record was found.
ANCHORS = {
    "in_reply_to": "It replies to our mail about it",
    "thread": "Its thread is about it",
    "subject": "The subject names it",
    "body": "The text names it",
    "document": "A document names it",
    "party": "It is the sender's standing record",
    "model": "A model found its reference",
    "person": "A person chose it",
    "bounce": "Our mail about it came back",
}
#: Where a control's own name would puzzle or mislead: `sender` checks the settings' lists, and not who is a party.
CONTROLS = {
    "sender": "Sender lists",
    "type": "File type",
    "type_mismatch": "File name and type",
    "executable": "Programs",
    "encryption": "Password",
    "structure": "File damage",
    "content_size": "Size of the content",
    "archive_members": "Files in the archive",
    "parser_time": "Time to read it",
    "parser_memory": "Memory to read it",
    "ocr": "Reading the scan",
    "document_type": "Kind of document",
    "required_fields": "Required values",
    "field_types": "Kinds of value",
    "totals_add_up": "Sum of net and tax",
    "lines_add_up": "Sum of the lines",
    "number_format": "Decimal mark",
    "date_format": "Order of day and month",
    "plausible_date": "Dates",
    "iban_check_digits": "IBAN check digits",
    "sign": "Sign of the total",
    "final": "Draft or final",
    "xml_values": "Values of the e-invoice",
    "xml_matches_page": "E-invoice against its page",
    "model": "Values from a model",
}
KINDS = {
    "approve": "Approved",
    "skip": "Skipped",
    "handled": "Handled",
    "discard": "Discarded",
    "merge": "Merged",
    "keep": "Kept",
    "separate": "Kept separate",
    "file": "Filed",
    "extract": "Extracted",
    "keep_separate": "Kept separate",
    "restore": "Restored",
    "flag": "Flagged",
    "unflag": "Unflagged",
    "add": "Added",
    "undo": "Undid",
    "purge": "Purged",
}
#: How a mail of ours stands with a recipient, and in which colour.
PROGRESS = {
    "no_reply": ("No reply", "review"),
    "automatic_reply": ("Only an automatic reply", "review"),
    "bounced": ("Bounced", "failed"),
    "other_reply": ("Replied without the answer", "review"),
    "in_review": ("Reply waits in review", "pending"),
    "replied": ("Replied", "done"),
    "handled": ("Reply handled by a person", "done"),
    "answered": ("Answered", "done"),
}
REMINDERS = {
    "draft": ("Draft", "undone"),
    "sending": ("Being sent", "pending"),
    "sent": ("Sent", "done"),
    "unsure": ("May have been sent", "review"),
    "taken": ("Taken to a mail program", "pending"),
}
PROVENANCE = {"person": "Decided by a person", "confirmed": "Proposed and confirmed", "automatic": "Automatic"}
OUTCOMES = {
    "actioned": "Published",
    "no_action_needed": "No action needed",
    "no_rule": "No rule",
    "no_anchor": "No record",
    "review": "In review",
    "pending": "Being read",
    "failed": "Failed",
    "done": "Done",
    # A control's remark, which is no flag for follow-up.
    "flagged": "Noted",
}
#: The colour of each state and verdict. Any other is grey.
TONES = {
    **dict.fromkeys(("actioned", "done", "passed", "pass", "approve", "applied", "file"), "good"),
    **dict.fromkeys(("review", "no_rule", "no_anchor", "doubted", "flagged", "retry", "returned"), "warn"),
    **dict.fromkeys(("failed", "quarantined", "stopped", "fail", "withdrawn"), "bad"),
    **dict.fromkeys(("pending", "queued", "running"), "busy"),
}
POINTS = {
    "unanswered": "Our request has no answer. The date is when one was due.",
    "late": "A due or promised date has passed, and not everything has come.",
    "due": "It falls due within the next days.",
    "missing": "A document on its checklist has not come.",
}
SHORTCUTS = {
    "Anywhere": [
        ("/", "Search"),
        ("u", "Undo"),
        ("g i", "Inbox"),
        ("g a", "Attention"),
        ("g d", "Decided"),
        ("g r", "Records"),
        ("g h", "Health"),
        ("g l", "Learning"),
        ("?", "This list"),
    ],
    "In an inbox": [
        ("j k", "Next, previous"),
        ("Enter", "Open"),
        ("a", "Accept the suggestion"),
        ("r", "Turn it down: keep"),
        ("x", "Select"),
        ("A", "Apply the selected, or ask to apply all"),
        ("c", "Claim"),
        ("f", "Flag"),
        ("z", "Snooze for a day"),
    ],
    "On an item": [
        ("e", "Edit"),
        ("a", "Approve, if nothing is in doubt"),
        ("Ctrl Enter", "Approve"),
        ("s", "Skip: nothing follows"),
        ("h", "Handled elsewhere"),
        ("d", "Discard"),
        ("n", "Next item"),
        ("Esc", "Leave the field"),
    ],
}

_ACTION = re.compile(r"(?<![\w.@/-])\w+(?:\.\w+)+(?![\w@/-])")
_CONTROL = re.compile(r"(?:(?<=in doubt )|(?<=quarantined )|(?<=failed )|(?<=been read ))\(([a-z_]+)\)")
_TYPE = re.compile(r"(?<=: )[a-z]+(?:_[a-z]+)+(?= |$)")


def action(name: str) -> str:
    """`permit.fee_paid` is "Permit fee paid"."""
    text = re.sub("[._]", " ", name)
    return text[:1].upper() + text[1:]


def control(name: str) -> str:
    return CONTROLS.get(name) or action(name)


def plainly(text: str | None, actions: Container[str]) -> str:
    """The pipeline's sentences are for programs too, and name actions, controls and types by their codes."""
    text = _ACTION.sub(lambda found: f"“{action(found[0])}”" if found[0] in actions else found[0], text or "")
    text = _CONTROL.sub(lambda found: f"({_in_a_sentence(control(found[1]))})", text)
    return _TYPE.sub(lambda found: found[0].replace("_", " "), text)


def _in_a_sentence(name: str) -> str:
    return name if name[:2].isupper() and name[:2].isalpha() else name[:1].lower() + name[1:]
