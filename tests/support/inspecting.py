"""Runs files through the Inspector, as the validation queue would."""

from pipeline.core.settings.validation import ValidationSettings
from pipeline.documents.inspector import Inspector
from pipeline.documents.limits import Expansion
from pipeline.item.message import File


class Desk:
    """Keeps one sandbox for many tests, while each call brings its own settings."""

    def __init__(self, **settings):
        self.inspector = Inspector(ValidationSettings(**settings))
        self._settings = settings

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.inspector.close()

    def __call__(self, data, name=None, declared=None, *, ignored=None, settings=None, **options):
        self.inspector.settings = ValidationSettings(**{**self._settings, **(settings or {})})
        return self.inspector.inspect(File("1", name, data, declared, ignored), **options)

    def all_of(self, files, **options):
        """Each file's inspection by name, and those of the files inside them."""
        results, used = {}, Expansion()
        waiting = [(File("1", name, data), 0) for name, data in files.items()]
        for file, depth in waiting:
            result = self(file.data, file.filename, ignored=file.ignored, depth=depth, used=used, **options)
            sizes = [len(child.data) for child in result.children]
            used = Expansion(used.members + len(sizes), used.expanded_bytes + sum(sizes))
            waiting += [(child, depth + 1) for child in result.children]
            results[file.filename] = result
        return results


def outcome(inspection):
    return inspection.state.value, inspection.reason


def finding(inspection, control):
    (found,) = (each for each in inspection.findings if each.control == control)
    return found


def files_in(inspection):
    return {child.filename: child.data for child in inspection.children}
