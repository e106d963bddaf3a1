"""The runs that one `postroom eval` reports on. Each is checked before any starts, since a run may cost money."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ops.evaluation.running import evaluate
from pipeline.admin.evaluation.comparing import check_same_labels
from pipeline.admin.evaluation.labels import read_labels
from pipeline.admin.evaluation.marking import wanted
from pipeline.admin.evaluation.report import Report
from pipeline.core.errors import SetupError
from pipeline.core.settings.load import FILE_NAME, load_settings
from pipeline.meaning.registry import packs_for

Run = Callable[[], Report]


def plan(
    subject: Path, settings: Path | None, against: Path | None, *, patience: float, shown: bool
) -> tuple[Run, Run | None]:
    """The run to report on, and the one to compare it with. `subject` is a labelled folder or a saved report."""
    saved = Report.read(against) if against and against.suffix.lower() != ".toml" else None
    baseline: Run | None = (lambda: saved) if saved else None
    if subject.is_file():
        if subject.suffix == ".jsonl":
            raise SetupError(f"name the folder that holds {subject.name}, and not the file")
        if settings or (against and not saved):
            raise SetupError(f"{subject} is a saved report, and other settings need a labelled folder to run on")
        report = Report.read(subject)
        return (lambda: report), baseline
    labels = read_labels(subject)
    if saved:
        check_same_labels(saved, {label.file: wanted(label.expect) for label in labels})

    def prepare(file: Path | None) -> Run:
        chosen = load_settings(file=file)
        packs_for(chosen)
        usual = chosen.home / FILE_NAME
        name = str(file or (usual if usual.exists() else "the default settings"))
        return partial(evaluate, subject, labels, chosen, name=name, patience=patience, shown=shown)

    return prepare(settings), baseline or (prepare(against) if against else None)
