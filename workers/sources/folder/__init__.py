"""Takes the files that other programs put into a folder."""

from collections.abc import Iterator

from workers.runtime import Runtime
from workers.sources.folder.watcher import WatchedFolder


def configured(runtime: Runtime) -> Iterator[WatchedFolder]:
    for name, settings in runtime.settings.folder.items():
        yield WatchedFolder(runtime, f"folder:{name}", settings)
