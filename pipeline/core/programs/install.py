"""Run as a program: installs conda packages into the folder of a marker file, then writes the marker.

Meanwhile it prints lines such as `10 of 20`, in bytes.
"""

import asyncio
import signal
import sys
from pathlib import Path

from rattler import Gateway, VirtualPackage, install, solve
from rattler.install import InstallerReporter

FETCH_SECONDS = 900


class Reporter(InstallerReporter):
    """Its tokens are places in the list of packages."""

    def __init__(self, sizes: dict[str, int]) -> None:
        self._names, self._sizes = list(sizes), list(sizes.values())
        self._done = [0] * len(sizes)

    def on_populate_cache_start(self, operation: int, package_name: str) -> int:
        return self._names.index(package_name)

    def on_download_start(self, cache_entry: int) -> int:
        return cache_entry

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self._done[download_idx] = progress
        sys.stdout.write(f"{sum(self._done)} of {sum(self._sizes)}\n")
        sys.stdout.flush()

    def on_populate_cache_complete(self, cache_entry: int) -> None:
        """It may have been there already."""
        self.on_download_progress(cache_entry, self._sizes[cache_entry], None)


async def fetch(marker: Path, specs: list[str]) -> None:
    prefix = marker.parent
    downloads = prefix.parent / "downloads"
    gateway = Gateway(cache_dir=downloads / "index")
    records = await solve(["conda-forge"], specs, gateway=gateway, virtual_packages=VirtualPackage.detect())
    sizes = {record.name.normalized: record.size or 0 for record in records}
    reporter = Reporter(sizes)  # type: ignore[abstract]  # The other reports may be left unheard.
    await install(records, target_prefix=prefix, cache_dir=downloads / "packages", reporter=reporter)
    marker.write_text("\n".join(specs) + "\n")


if __name__ == "__main__":
    signal.alarm(FETCH_SECONDS)
    asyncio.run(fetch(Path(sys.argv[1]), sys.argv[2:]))
