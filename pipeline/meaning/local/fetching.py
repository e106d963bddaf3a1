"""Fetches a pretrained model from its hub, once, into the cache."""

import fcntl
import hashlib
import os
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import httpx
import structlog

from pipeline.core.downloads import Report, downloading
from pipeline.core.programs import cache_folder

log = structlog.get_logger()

Loaded = TypeVar("Loaded")

#: After a failure, no worker tries again for this long, so that a machine with no network loses little time.
RETRY_SECONDS = 900
_TIMEOUT = httpx.Timeout(30, connect=5)


class Unavailable(Exception):
    """A model cannot be had. The message says why."""


@dataclass(frozen=True)
class Pretrained:
    #: What a person is told that it is.
    title: str
    repository: str
    revision: str
    #: The SHA-256 of each file, the largest first. Weights and thresholds were fitted to these very bytes.
    digests: Mapping[str, str]
    #: Where it lies in `understanding.model_folder`.
    subfolder: str = ""

    @property
    def cached(self) -> Path:
        return cache_folder() / "models" / f"{self.repository.rpartition('/')[2]}-{self.revision[:8]}"


ENCODER = Pretrained(
    "the sentence encoder",
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    {
        "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
        "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    },
)
BASE = Pretrained(
    "the local model",
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    {
        "model.safetensors": "7c8e29f1115986d032e92b0fbaa0bdef1062a46f658b08705f237c05014a8541",
        "tokenizer.json": "e23095eb61ba944c7be3a5d3e8ec19e37ce7ced0daa03550bde03e83c21b3f8a",
    },
    subfolder="base",
)


@dataclass
class Loader(Generic[Loaded]):
    """Opens a model when it is first needed. If it cannot be had, it warns, and waits before it tries again."""

    model: Pretrained
    opener: Callable[[], Loaded]
    warning: str
    remedy: str
    _loaded: Loaded | None = None
    _next_try: float = 0.0

    def get(self) -> Loaded | None:
        if self._loaded is None and time.monotonic() >= self._next_try:
            try:
                self._loaded = self.opener()
            except Unavailable as error:
                self._next_try = time.monotonic() + RETRY_SECONDS
                log.warning(self.warning, cause=str(error), model=self.model.repository, remedy=self.remedy)
        return self._loaded


def provide(model: Pretrained, folder: Path | None) -> Path:
    """The folder that holds the model's files: the user's own, or the cache."""
    try:
        if folder is not None:
            _verify(model, folder := folder.expanduser() / model.subfolder)
            return folder
        if _faulty(model, model.cached):
            _fetch_once(model, model.cached)
    except OSError as error:
        raise Unavailable(f"{error.filename or folder or model.cached}: {error.strerror}") from None
    return model.cached


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    """Keeps every other process on this machine from filling the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _faulty(model: Pretrained, folder: Path) -> list[str]:
    paths = {name: folder / name for name in model.digests}
    return [name for name, path in paths.items() if not path.is_file() or _digest(path) != model.digests[name]]


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _verify(model: Pretrained, folder: Path) -> None:
    if faulty := _faulty(model, folder):
        raise Unavailable(
            f"{folder / faulty[0]} is missing, or is not that of {model.repository} at {model.revision[:8]}"
        )


def _fetch_once(model: Pretrained, folder: Path) -> None:
    failure = folder / "last-failure"
    with alone_in(folder):
        if not (wanted := _faulty(model, folder)):
            return
        if failure.exists() and time.time() - failure.stat().st_mtime < RETRY_SECONDS:
            raise Unavailable(failure.read_text("utf-8"))
        try:
            if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "true", "yes", "on"):
                raise Unavailable("HF_HUB_OFFLINE is set")
            with downloading(model.title) as report:
                for name in wanted:
                    # Only the weights are large enough to need the bar.
                    _download(model, name, folder / name, report if name == next(iter(model.digests)) else None)
        except Unavailable as error:
            failure.write_text(str(error), "utf-8")
            raise
        failure.unlink(missing_ok=True)


def _download(model: Pretrained, name: str, target: Path, report: Report | None) -> None:
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    target.parent.mkdir(exist_ok=True)
    partial = target.with_suffix(".part")
    try:
        url = f"{hub}/{model.repository}/resolve/{model.revision}/{name}"
        with httpx.stream("GET", url, follow_redirects=True, timeout=_TIMEOUT) as response, partial.open("wb") as file:
            if response.is_error:
                raise Unavailable(f"the hub answered {response.status_code} for {name}")
            size = response.headers.get("Content-Length")
            for chunk in response.iter_bytes():
                file.write(chunk)
                if report:
                    report(response.num_bytes_downloaded, int(size) if size else None)
        if _digest(partial) != model.digests[name]:
            raise Unavailable(f"the hub sent another {name} than the one expected")
        partial.replace(target)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise Unavailable(f"the hub cannot be reached ({type(error).__name__})") from None
    finally:
        partial.unlink(missing_ok=True)
