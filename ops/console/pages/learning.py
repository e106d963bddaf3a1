"""What decisions have taught, and an admin's say in it."""

from urllib.parse import quote

from starlette.responses import Response

from ops.console.routing import Pages
from ops.console.visit import Missing, Visit
from pipeline.core import audit
from pipeline.core.errors import SetupError
from pipeline.item import codec
from pipeline.review.accounts import Role
from pipeline.review.deciding.values import plain
from pipeline.review.learning import calibration, rules, thresholds
from pipeline.review.seen import fingerprint
from pipeline.review.sorting import noise
from pipeline.review.states import NOTHING, Refused
from pipeline.review.triage.threshold import CONFIRMATIONS_TO_LOWER

pages = Pages()

_RULE_INPUTS = ("name", "outcome", "sender", "phrase", "filename")


@pages.get("/learning", Role.VIEWER)
def learning(visit: Visit) -> Response:
    return _show(visit)


@pages.post("/learning/thresholds/{how}", Role.ADMIN)
def move_threshold(visit: Visit) -> Response:
    with visit.runtime.engine.begin() as connection:
        match visit.part("how"):
            case "lower":
                thresholds.lower(connection, visit.runtime.settings.deciding, visit.name, visit.text("action"))
            case "reset":
                thresholds.reset(connection, visit.name, visit.text("action"))
            case _:
                raise Missing
    return visit.back("The threshold is changed.")


@pages.post("/learning/rules", Role.REVIEWER)
def draft_rule(visit: Visit) -> Response:
    typed = {name: visit.text(name) for name in _RULE_INPUTS}
    try:
        trial = rules.draft(
            visit.runtime.engine,
            visit.runtime.handlers,
            visit.runtime.settings.understanding,
            visit.name,
            **typed,
            replacing=visit.text("editing"),
            even_if_on=visit.has(Role.ADMIN),
        )
    except Refused as refusal:
        return _show(visit, refusal=str(refusal))
    if trial.objection:
        return visit.go(f"/learning?editing={quote(plain(typed['name']))}#new-rule", trial.objection, error=True)
    return visit.go("/learning#rules", "It agrees with every settled mail that it fits. An admin can switch it on.")


@pages.post("/learning/rules/{how}", Role.ADMIN)
def switch_rule(visit: Visit) -> Response:
    match visit.part("how"):
        case "on" | "off" as how:
            rules.switch(
                visit.runtime.engine,
                visit.runtime.handlers,
                visit.name,
                visit.text("name"),
                on=how == "on",
                seen=visit.text("seen"),
            )
            return visit.back(f"The rule is {how}.")
        case "remove":
            with visit.runtime.engine.begin() as connection:
                rules.remove(connection, visit.name, visit.text("name"))
            return visit.back("The rule is removed.")
    raise Missing


@pages.post("/learning/discard-rules", Role.ADMIN)
def save_discard_rules(visit: Visit) -> Response:
    try:
        noise.save_rules(visit.runtime.settings.home, visit.text("yaml"))
    except SetupError as error:
        return _show(visit, refusal=str(error))
    with visit.runtime.reading() as connection:
        audit.record(connection, visit.name, "discard_rules.saved")
    return visit.back("The discard rules are saved.")


def _show(visit: Visit, refusal: str = "") -> Response:
    runtime, written = visit.runtime, b""
    try:
        noise.mail_rules(written := noise.rules_file(runtime.settings.home))
    except SetupError as error:
        refusal = refusal or f"The standard discard rules are in use, because of a fault in yours. {error}"
    with runtime.reading() as connection:
        stored = rules.all_rules(connection)
        values = {
            "learnt": thresholds.learnt(connection, runtime.settings.deciding),
            "tallies": sorted(calibration.tallies(connection).items()),
            "rules": [(row, codec.load(rules.Trial, row.trial)) for row in stored],
        }
    editing = next((row for row in stored if row.name == visit.text("editing")), None)
    typed = {name: visit.text(name) for name in _RULE_INPUTS}
    if editing and visit.request.method == "GET":
        typed = {name: editing.definition.get(name) or "" for name in _RULE_INPUTS}
        typed["outcome"] = editing.definition.get("action") or NOTHING
    encoding = "utf-16" if written[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    return visit.show(
        "learning.html",
        status=409 if refusal and visit.request.method == "POST" else 200,
        here="/learning",
        refusal=refusal,
        fingerprint=fingerprint,
        typed=typed,
        editing=editing,
        yaml=visit.text("yaml") or written.decode(encoding, "replace"),
        actions=sorted(runtime.actions),
        to_lower=CONFIRMATIONS_TO_LOWER,
        **values,
    )
