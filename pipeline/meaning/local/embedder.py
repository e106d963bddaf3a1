"""Turns texts into vectors, so that texts of like meaning lie close together."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipeline.core.text import storable
from pipeline.meaning.local import fetching
from pipeline.meaning.local.sessions import session_for

Vectors = NDArray[np.float32]

DIMENSIONS = 384
#: The tokenizer keeps only the first 128 tokens, so more than this is never needed.
_MOST_CHARACTERS = 2_000


class Embedder:
    """Nothing is fetched or loaded until the first call of `embed`."""

    def __init__(self, folder: Path | None = None) -> None:
        self._loader = fetching.Loader(
            fetching.ENCODER,
            lambda: _open(fetching.provide(fetching.ENCODER, folder)),
            warning="going on without the local model's encoder, so more mail will wait for a person",
            remedy="let this machine reach the hub, or set understanding.model_folder to a copy",
        )

    def embed(self, texts: Sequence[str]) -> Vectors | None:
        """A row of length 1 for each text, so that a dot product is a cosine. None if the encoder cannot be had."""
        if self._loader.get() is None:
            return None
        # One at a time: the encoder quantises by batch, so a text's vector would depend on its neighbours.
        return np.array([self._vector(text) for text in texts], dtype=np.float32).reshape(len(texts), DIMENSIONS)

    def _vector(self, text: str) -> Vectors:
        loaded = self._loader.get()
        assert loaded
        tokenizer, session = loaded
        ids = np.array([tokenizer.encode(storable(text[:_MOST_CHARACTERS])).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean: Vectors = session.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.float32(np.linalg.norm(mean))


def _open(folder: Path) -> tuple[Any, Any]:
    import tokenizers

    weights, tokens = fetching.ENCODER.digests
    tokenizers.set_max_threads(1)
    tokenizer = tokenizers.Tokenizer.from_file(str(folder / tokens))
    tokenizer.padding = None
    return tokenizer.compile(), session_for(folder / weights)
