"""Fetches the sentence encoder from its hub, once, into the cache."""

import fcntl
import hashlib
import os
import time
from pathlib import Path

import httpx

from pipeline.core.downloads import Report, downloading
from pipeline.core.programs import cache_folder

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MODEL, TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
#: The classifiers were fitted to these very bytes.
DIGESTS = {
    MODEL: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
#: After a failure, no worker tries again for this long, so that a machine with no network loses little time.
RETRY_SECONDS = 900
_TIMEOUT = httpx.Timeout(30, connect=5)


class Unavailable(Exception):
    """The encoder cannot be had. The message says why."""


def provide(folder: Path | None) -> Path:
    """The folder that holds the encoder's files: the user's own, or the cache."""
    try:
        if folder is not None:
            _verify(folder := folder.expanduser())
            return folder
        folder = cache_folder() / "models" / f"{REPOSITORY.rpartition('/')[2]}-{REVISION[:8]}"
        if _faulty(folder):
            _fetch_once(folder)
    except OSError as error:
        raise Unavailable(f"{error.filename or folder}: {error.strerror}") from None
    return folder


def _faulty(folder: Path) -> list[str]:
    return [
        name for name, digest in DIGESTS.items() if not (folder / name).is_file() or _digest(folder / name) != digest
    ]


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _verify(folder: Path) -> None:
    if faulty := _faulty(folder):
        raise Unavailable(f"{folder / faulty[0]} is missing, or is not that of {REPOSITORY} at {REVISION[:8]}")


def _fetch_once(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    failure = folder / "last-failure"
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (wanted := _faulty(folder)):
            return
        if failure.exists() and time.time() - failure.stat().st_mtime < RETRY_SECONDS:
            raise Unavailable(failure.read_text("utf-8"))
        try:
            if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "true", "yes", "on"):
                raise Unavailable("HF_HUB_OFFLINE is set")
            with downloading("the local model") as report:
                for name in wanted:
                    # The tokenizer is too small to need the bar.
                    _download(name, folder / name, report if name == MODEL else None)
        except Unavailable as error:
            failure.write_text(str(error), "utf-8")
            raise
        failure.unlink(missing_ok=True)


def _download(name: str, target: Path, report: Report | None) -> None:
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    target.parent.mkdir(exist_ok=True)
    partial = target.with_suffix(".part")
    try:
        url = f"{hub}/{REPOSITORY}/resolve/{REVISION}/{name}"
        with httpx.stream("GET", url, follow_redirects=True, timeout=_TIMEOUT) as response, partial.open("wb") as file:
            if response.is_error:
                raise Unavailable(f"the hub answered {response.status_code} for {name}")
            size = response.headers.get("Content-Length")
            for chunk in response.iter_bytes():
                file.write(chunk)
                if report:
                    report(response.num_bytes_downloaded, int(size) if size else None)
        if _digest(partial) != DIGESTS[name]:
            raise Unavailable(f"the hub sent another {name} than the one expected")
        partial.replace(target)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise Unavailable(f"the hub cannot be reached ({type(error).__name__})") from None
    finally:
        partial.unlink(missing_ok=True)
