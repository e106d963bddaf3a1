"""Run as a program: installs conda packages into the folder of a marker file, then writes the marker."""

import asyncio
import sys
from pathlib import Path

from rattler import Gateway, VirtualPackage, install, solve


async def fetch(marker: Path, specs: list[str]) -> None:
    prefix = marker.parent
    downloads = prefix.parent / "downloads"
    gateway = Gateway(cache_dir=downloads / "index")
    records = await solve(["conda-forge"], specs, gateway=gateway, virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=prefix, cache_dir=downloads / "packages", show_progress=False)
    marker.write_text("\n".join(specs) + "\n")


if __name__ == "__main__":
    asyncio.run(fetch(Path(sys.argv[1]), sys.argv[2:]))
