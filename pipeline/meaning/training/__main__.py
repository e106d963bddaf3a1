"""`python -m pipeline.meaning.training FOLDER` writes the folder's `fitted/`. Run it again to resume it."""

import hashlib
import sys
from importlib.util import find_spec
from pathlib import Path

from pipeline.core.errors import SetupError
from pipeline.core.programs import cache_folder


def checkpoint_for(folder: Path) -> Path:
    """A change to the handlers, their mail or this code starts a new run."""
    sources = (*folder.glob("*.py"), *folder.glob("*.toml"), *folder.glob("examples/*"))
    digest = hashlib.sha256()
    for path in (*sorted(sources), *sorted(Path(__file__).parent.glob("*.py"))):
        digest.update(path.read_bytes())
    (run := cache_folder() / "training" / digest.hexdigest()[:12]).mkdir(parents=True, exist_ok=True)
    return run / "checkpoint.pt"


def main(arguments: list[str]) -> None:
    if len(arguments) != 1 or not (folder := Path(arguments[0]).resolve()).is_dir():
        raise SetupError("Name one folder of handlers")
    if not find_spec("torch"):
        raise SetupError("Training needs torch: install postroom with the extra `train`")
    from pipeline.meaning.training.fitting import fit

    fit(folder, checkpoint_for(folder), lambda line: sys.stderr.write(f"{line}\n"))


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except SetupError as error:
        raise SystemExit(str(error)) from None
