"""What a person asks for, and what came of it."""

from dataclasses import dataclass, field

from pipeline.corpus.errors import FileProblem
from pipeline.corpus.storage.audit import Action, Entry


@dataclass(frozen=True)
class Decision:
    #: Relative to the corpus, as `Item.path` is.
    path: str
    #: None accepts the suggestion.
    action: Action | None = None
    #: For `FILE`: a slug or `_domain/TOPIC`, or several to copy it to each. For `MERGE`: the original's path.
    targets: tuple[str, ...] = ()
    note: str = ""
    #: `Item.version`, so that two people cannot decide one thing twice.
    version: str | None = None
    #: For `EXTRACT`. It is not stored.
    password: str | None = field(default=None, repr=False)


@dataclass
class Outcome:
    entries: list[Entry] = field(default_factory=list)
    #: What was left as it is, and why.
    problems: list[FileProblem] = field(default_factory=list)
    #: Set when this moved the threshold.
    notice: str | None = None

    @property
    def batch(self) -> str | None:
        """What `undo` takes. None if nothing was done."""
        return self.entries[0].batch if self.entries else None
