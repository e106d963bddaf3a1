"""The Markdown inboxes: each corpus apart, with the mail's groups, keys and charts."""

from contextlib import suppress
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from starlette.responses import Response

from ops.console.charts import health_of
from ops.console.pages.reports import SPANS, span_of
from ops.console.routing import Pages
from ops.console.visit import Missing, Visit
from ops.console.wording import KINDS
from ops.words import count
from pipeline.core import audit
from pipeline.core.errors import SetupError
from pipeline.review.accounts import Role
from pipeline.review.reports.health import Day
from pipeline.review.triage.suggestion import Provenance
from pipeline.review.triage.tasks import Group

if TYPE_CHECKING:
    from pipeline.corpus.api import Corpus, Outcome

pages = Pages()

#: The rows of each group when all are shown, and of one that is shown alone.
FEW, MANY = 50, 500
_LONGEST_SHOWN = 100_000
#: Chosen in place of a folder, it stands for the topic that is typed beside it.
NEW_TOPIC = "_new"


@pages.get("/corpora/{corpus}", Role.VIEWER)
def waiting(visit: Visit) -> Response:
    corpus, only = _corpus(visit), visit.choice("group", Group)
    size, page = (MANY, visit.number("page")) if only else (FEW, 0)
    listing = corpus.listing()
    counts = {group: len(items) for group, items in listing.groups.items()}
    return _show(
        visit, "corpus.html", listing=listing, counts=counts, targets=_targets(corpus), only=only, size=size, page=page
    )


@pages.get("/corpora/{corpus}/capture", Role.VIEWER)
def capture(visit: Visit) -> Response:
    corpus = _corpus(visit)
    everything = [item for group in corpus.listing().groups.values() for item in group]
    if not (item := next((each for each in everything if each.path == visit.text("path")), None)):
        raise Missing
    following = next(iter(everything[everything.index(item) + 1 :]), None)
    _record(visit, "capture.opened", path=item.path)
    body = corpus.body(item.path)[:_LONGEST_SHOWN]
    return _show(
        visit, "capture.html", item=item, body=body, targets=_targets(corpus), following=following, new=NEW_TOPIC
    )


@pages.get("/corpora/{corpus}/history", Role.VIEWER)
def history(visit: Visit) -> Response:
    corpus = _corpus(visit)
    return _show(visit, "corpus_history.html", batches=corpus.batches(), aside=corpus.set_aside())


@pages.get("/corpora/{corpus}/health", Role.VIEWER)
def health(visit: Visit) -> Response:
    span = span_of(visit)
    known = {day.day: day for day in _corpus(visit).history(span)}
    days = []
    for day in (max(known) - timedelta(days=back) for back in reversed(range(span))):
        if (seen := known.get(day)) is None:
            days.append(Day(day))
            continue
        # Here a suggestion that was taken as it stood is the work that was saved.
        settled = sum(seen.settled.values())
        waiting = {group.value: number for group, number in seen.waiting.items()}
        as_suggested, judged = settled - seen.settled[Provenance.PERSON], seen.agreed + seen.overridden
        days.append(Day(day, waiting, arrived=settled, automatic=as_suggested, judged=judged, agreed=seen.agreed))
    return _show(visit, "health.html", span=span, spans=SPANS, threshold=known[max(known)].threshold, **health_of(days))


@pages.post("/corpora/{corpus}/decide", Role.REVIEWER)
def decide(visit: Visit) -> Response:
    from pipeline.corpus.api import Action, Decision

    corpus, action = _corpus(visit), visit.choice("action", Action)
    chosen = filter(None, visit.given.getlist("target")) if action in (None, Action.FILE) else ()
    targets = tuple(corpus.topic(visit.text("topic")) if each == NEW_TOPIC else each for each in chosen)
    decision = Decision(
        visit.text("path"),
        action,
        targets,
        visit.text("note")[:2000],
        visit.text("version"),
        visit.text("password") or None,
    )
    outcome = corpus.decide(decision, by=visit.name)
    [entry] = outcome.entries
    return _report_outcome(visit, outcome, f"{KINDS[entry.action]} “{entry.title[:80] or entry.path}”.")


@pages.post("/corpora/{corpus}/all/{what}", Role.REVIEWER)
def do_all(visit: Visit) -> Response:
    corpus = _corpus(visit)
    match visit.part("what"):
        case "apply":
            shown = {
                path: version for version, _, path in (each.partition(" ") for each in visit.given.getlist("shown"))
            }
            outcome = corpus.apply_all(by=visit.name, shown=shown)
            return _report_outcome(visit, outcome, f"Filed {count(len(outcome.entries), 'capture')}.")
        case "extract":
            outcome = corpus.extract(by=visit.name)
            return _report_outcome(visit, outcome, f"Extracted {count(len(outcome.entries), 'capture')}.")
        case "propose":
            corpus.propose()
            return visit.back("The suggestions are up to date.")
        case "undo":
            outcome = corpus.undo(visit.text("batch"), by=visit.name)
            return _report_outcome(visit, outcome, f"Undid {count(len(outcome.entries), 'change')}.", undoable=False)
    raise Missing


def _corpus(visit: Visit) -> "Corpus":
    if visit.part("corpus") not in visit.runtime.settings.corpora:
        raise Missing
    return visit.runtime.corpus(visit.part("corpus"))


def _targets(corpus: "Corpus") -> dict[str, str]:
    """A roster with a fault must not hide the inbox. Any decision names the fault."""
    with suppress(SetupError):
        return corpus.targets()
    return {}


def _show(visit: Visit, template: str, **values: Any) -> Response:
    name = visit.part("corpus")
    corpus = {"name": name, "title": visit.runtime.settings.corpora[name].title or name, "url": f"/corpora/{name}"}
    return visit.show(template, corpus=corpus, **values)


def _report_outcome(visit: Visit, outcome: "Outcome", done: str, *, undoable: bool = True) -> Response:
    if outcome.entries:
        _record(visit, f"corpus.{outcome.entries[0].action}", batch=outcome.batch, captures=len(outcome.entries))
    left = [f"{problem.path}: {problem.cause}." for problem in outcome.problems[:2]]
    message = " ".join(filter(None, [done, outcome.notice, *left]))
    batch = outcome.batch if undoable else None
    return visit.go(
        visit.local("then", visit.local("back")), message, error=bool(left) and not outcome.entries, batch=batch
    )


def _record(visit: Visit, act: str, **detail: object) -> None:
    with visit.runtime.reading() as connection:
        audit.record(connection, visit.name, act, None, corpus=visit.part("corpus"), **detail)
