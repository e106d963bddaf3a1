"""Everything that the command line and the console can do to a corpus. Any number of them may act at once."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from pipeline.core.errors import SetupError
from pipeline.core.settings.validation import ValidationSettings
from pipeline.corpus import adding, health
from pipeline.corpus.batches import Step, latest_batches
from pipeline.corpus.errors import FileProblem, Refused, Stale, noting
from pipeline.corpus.filing import purging, undoing
from pipeline.corpus.filing.decider import Decider, open_capture
from pipeline.corpus.filing.decision import Decision, Outcome
from pipeline.corpus.filing.judging import resolve
from pipeline.corpus.listing import Item, Listing, list_inbox
from pipeline.corpus.proposing.stamping import Stamped, propose
from pipeline.corpus.roster import Funder, read_roster
from pipeline.corpus.storage import notes
from pipeline.corpus.storage.audit import Action, Entry, threshold_after
from pipeline.corpus.storage.folder import INBOX, TOPICS, CorpusFolder, is_in
from pipeline.corpus.storage.journal import Journal, read_audit, writing
from pipeline.review.triage import discard_rules
from pipeline.review.triage.tasks import Group
from pipeline.review.triage.words import words_of

__all__ = ["Action", "Corpus", "Decision", "Entry", "Item", "Listing", "Outcome", "Refused", "Stale"]

_LAST_ROSTER = "roster.jsonl"
_LONGEST_TOPIC = 60


@dataclass(frozen=True)
class _LastRoster:
    path: str


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


class Corpus:
    """Cheap to make, and holds no state. `by` is the person's name, for the audit log."""

    def __init__(
        self,
        root: Path,
        roster: Path | None = None,
        *,
        validation: ValidationSettings | None = None,
        clock: Callable[[], datetime] = _now,
    ) -> None:
        self.folder = CorpusFolder(root)
        self._roster = roster and roster.absolute()
        self._validation = validation or ValidationSettings()
        self._clock = clock

    @property
    def roster_path(self) -> Path | None:
        """The one given, or else the last one proposed with, or else `roster.csv` in the corpus."""
        if self._roster:
            return self._roster
        known = [*(each.path for each in notes.read(self.folder, _LAST_ROSTER, _LastRoster)), "roster.csv"]
        return next((path for each in known if (path := self.folder.root / each).is_file()), None)

    def roster(self) -> tuple[Funder, ...]:
        if not (path := self.roster_path):
            raise SetupError(f"{self.folder.root} has no roster yet. Give one with --roster")
        return read_roster(path)

    def targets(self) -> dict[str, str]:
        """Where a capture can be filed, with the name to show for each."""
        funders = {funder.slug: funder.name for funder in self.roster()}
        return funders | {topic: topic.removeprefix(f"{TOPICS}/") for topic in self.folder.folders(TOPICS)}

    def topic(self, name: str) -> str:
        """The target for a topic as a person names it. Its folder is made when a capture is filed there."""
        if not (words := words_of(name.strip().removeprefix(f"{TOPICS}/"))):
            raise Refused("give the new topic a name")
        same = (topic for topic in self.folder.folders(TOPICS) if words_of(topic.removeprefix(TOPICS)) == words)
        return next(same, f"{TOPICS}/{'-'.join(words)[:_LONGEST_TOPIC]}")

    def listing(self) -> Listing:
        return list_inbox(self.folder, self._clock())

    def body(self, path: str) -> str:
        """A waiting capture's Markdown, unescaped."""
        return open_capture(self.folder, Decision(path)).markdown.body

    def set_aside(self) -> list[purging.SetAside]:
        return purging.set_aside(self.folder)

    def audit(self) -> list[Entry]:
        """Oldest first."""
        return read_audit(self.folder)

    def batches(self, most: int = 100) -> list[list[Step]]:
        """Newest first."""
        return latest_batches(self.folder, self.audit(), self._clock(), most)

    def history(self, days: int = 30) -> list[health.CorpusDay]:
        return health.history(self.folder, self.listing(), self._clock().date(), days)

    def propose(self, only: Collection[str] | None = None) -> Stamped:
        proposed = propose(self.folder, self.roster(), self._clock(), only)
        with self._writing():
            if path := self._roster and self._roster.resolve():
                # Relative if it is inside, so that a copy of the corpus uses its own.
                path = path.relative_to(self.folder.root) if path.is_relative_to(self.folder.root) else path
                notes.write(self.folder, _LAST_ROSTER, [_LastRoster(str(path))])
        return proposed

    def decide(self, decision: Decision, *, by: str) -> Outcome:
        """Raises `Refused`, having changed nothing: as `Stale` if someone else got there first."""
        capture = open_capture(self.folder, decision)
        decision, text = replace(decision, version=capture.version), ""
        if resolve(decision, capture)[0] is Action.EXTRACT:
            from pipeline.corpus.extracting import extracting

            with extracting(self.folder, self._validation) as extractor:
                text = extractor.text_of(capture, decision.password)
        slugs = self._slugs()
        with self._writing() as journal:
            before = threshold_after(journal.entries)[0]
            entry = Decider(journal, slugs, by).decide(decision, text=text)
            notice = threshold_after(journal.entries)[0].notice_since(before)
        return self._proposing_again(Outcome([entry], notice=notice))

    def apply_all(self, *, by: str, shown: Mapping[str, str] | None = None) -> Outcome:
        """Files what is auto-routable. `shown` limits that to the paths, with their versions, that a page showed."""
        return self._route(by, lambda item: shown is None or shown.get(item.path) == item.version)

    def apply_unattended(self) -> Outcome:
        """The same, on nobody's word. What a person has undone or restored is left to them."""
        theirs = {path for each in self.audit() if each.action in (Action.UNDO, Action.RESTORE) for path in each.now_at}
        return self._route("", lambda item: item.path not in theirs)

    def extract(self, paths: Sequence[str] | None = None, *, by: str, password: str | None = None) -> Outcome:
        """Those captures, or all that need it."""
        from pipeline.corpus.extracting import extracting

        slugs, outcome, found = self._slugs(), Outcome(), []
        with extracting(self.folder, self._validation) as extractor:
            for capture in extractor.waiting(paths, outcome.problems):
                with noting(outcome.problems, capture.path):
                    decision = Decision(capture.path, Action.EXTRACT, version=capture.version)
                    found.append((decision, extractor.text_of(capture, password)))
        with self._writing() as journal:
            decider = Decider(journal, slugs, by, bulk=paths is None)
            for decision, text in found:
                with noting(outcome.problems, decision.path):
                    outcome.entries.append(decider.decide(decision, text=text))
        return self._proposing_again(outcome)

    def add(self, files: Sequence[Path], *, by: str, title: str | None = None, url: str | None = None) -> Outcome:
        self.roster()
        outcome = Outcome()
        with self._writing() as journal:
            for file in files:
                with noting(outcome.problems, str(file)):
                    outcome.entries.append(adding.add(journal, file, by, title=title, url=url))
        return self._proposing_again(outcome)

    def undo(self, batch: str | None = None, *, by: str) -> Outcome:
        """That batch, or the last one."""
        with self._writing() as journal:
            return undoing.undo(journal, batch, by)

    def purge(self) -> Outcome:
        with writing(self.folder, self._clock()) as journal:
            return purging.purge(journal)

    def editable_rules(self) -> Path:
        """The corpus's own discard rules, checked. If it has none, the standard ones are written there."""
        name = discard_rules.FILE_NAME
        with writing(self.folder, self._clock()):
            if not self.folder.exists(name):
                self.folder.create(name, discard_rules.standard_text().encode())
        discard_rules.read_rules(self.folder.read(name), str(self.folder.root / name))
        return self.folder.root / name

    def _route(self, by: str, is_wanted: Callable[[Item], bool]) -> Outcome:
        slugs = self._slugs()
        with self._writing() as journal:
            listing, decider = self.listing(), Decider(journal, slugs, by, bulk=True)
            outcome = Outcome(problems=listing.problems)
            for item in filter(is_wanted, listing.groups[Group.AUTO_ROUTABLE]):
                with noting(outcome.problems, item.path):
                    outcome.entries.append(decider.decide(Decision(item.path, version=item.version)))
        return outcome

    def _slugs(self) -> set[str] | None:
        return {funder.slug for funder in self.roster()} if self.roster_path else None

    def _proposing_again(self, outcome: Outcome) -> Outcome:
        # A flag leaves the suggestion under it in place, so that it can still be accepted.
        changed = (entry for entry in outcome.entries if entry.action is not Action.FLAG)
        paths = [path for entry in changed for path in entry.now_at if is_in(path, INBOX)]
        if paths and self.roster_path:
            try:
                outcome.problems += self.propose(paths).problems
            except SetupError as error:
                outcome.problems += [FileProblem(path, f"it has no new suggestion: {error}") for path in paths]
        return outcome

    @contextmanager
    def _writing(self) -> Iterator[Journal]:
        with writing(self.folder, self._clock()) as journal:
            yield journal
            with suppress(OSError):
                health.record(self.folder, self.listing(), journal.now.date())
