"""Joins the pretrained model and a folder's adapters, once on each machine, into files that every worker maps."""

import hashlib
import shutil
from pathlib import Path

import numpy as np

from pipeline.core.programs import cache_folder
from pipeline.meaning.local import fetching

VOCABULARY, EMBEDDINGS, HEADS, GRAPH = "vocabulary.model", "embeddings.npy", "heads.npz", "graph.onnx"
#: Raise it when what is written changes.
_FORMAT = 1


def provide(network: Path, model_folder: Path | None) -> Path:
    """The folder of the prepared model. `network` is the file that training wrote."""
    digest = hashlib.sha256(network.read_bytes() + fetching.BASE.revision.encode()).hexdigest()[:12]
    folder = cache_folder() / "models" / f"tuned-{_FORMAT}-{digest}"
    ready = folder / "ready"
    if ready.is_dir():
        return ready
    source = fetching.provide(fetching.BASE, model_folder)
    try:
        with fetching.alone_in(folder):
            if not ready.is_dir():
                shutil.rmtree(partial := folder / "partial", ignore_errors=True)
                partial.mkdir()
                _write(source, network, partial)
                partial.rename(ready)
    except OSError as error:
        raise fetching.Unavailable(f"{error.filename or folder}: {error.strerror}") from None
    return ready


def _write(source: Path, network: Path, folder: Path) -> None:
    from pipeline.meaning.tuned import base, graph, passage

    pretrained = base.Base(source)
    (folder / VOCABULARY).write_bytes(passage.vocabulary_from(source))
    table = pretrained.embeddings()
    levels = np.empty(table.shape, dtype=np.int8)
    # A layer norm comes next, so each row may have any scale.
    for rows, target in zip(np.array_split(table, 64), np.array_split(levels, 64), strict=True):
        exact = rows.astype(np.float32)
        target[:] = np.rint(exact * (127 / abs(exact).max(axis=1, keepdims=True)))
    np.save(folder / EMBEDDINGS, levels)
    with np.load(network) as trained:
        graph.write(pretrained, trained, folder / GRAPH)
        heads = {name: trained[name] for name in trained if not name.startswith("blocks.")}
    for name, affine in {"entry": pretrained.entry_norm, "pooler": pretrained.pooler}.items():
        heads |= {name: affine.weight, f"{name}_bias": affine.bias}
    np.savez(folder / HEADS, **heads)
