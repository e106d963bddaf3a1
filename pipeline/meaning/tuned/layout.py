"""Lays a mail and the claims about it out as one sequence.

The mail's tokens see only each other, and each claim sees the mail and itself. So a mail is read once, and a further
claim costs only its own few tokens.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]

START, END = 1, 2
#: Distances up to `_EXACT` each have a place in the model's table, and longer ones share theirs.
_EXACT, _FARTHEST, _MIDDLE = 128, 511, 256


@dataclass(frozen=True)
class Layout:
    tokens: Integers
    positions: Integers
    #: 0 for the mail's tokens, and from 1 for each claim's.
    parts: Integers

    @classmethod
    def of(cls, mail: Sequence[int], claims: Sequence[Sequence[int]] = ()) -> "Layout":
        tokens = [START, *mail, END]
        length = len(tokens)
        positions, parts = list(range(length)), [0] * length
        for number, claim in enumerate(claims, start=1):
            # As in pretraining, the verdict is read from a token that stands before the mail.
            tokens += [START, *claim, END]
            positions += [0, *range(length, length + len(claim) + 1)]
            parts += [number] * (len(claim) + 2)
        return cls(*(np.array(each, dtype=np.int64) for each in (tokens, positions, parts)))

    @property
    def verdicts(self) -> Integers:
        """The token that holds each claim's verdict."""
        return np.flatnonzero((self.positions == 0) & (self.parts > 0))

    @property
    def sight(self) -> NDArray[np.bool_]:
        """Whether the token of each row may see that of each column."""
        sight: NDArray[np.bool_] = (self.parts[:, None] == self.parts) | ((self.parts == 0) & (self.positions > 0))
        return sight

    @property
    def distances(self) -> Integers:
        """For each pair of tokens, the place of their distance in the model's table."""
        apart = self.positions[:, None] - self.positions
        far = np.ceil(np.log(np.maximum(abs(apart), 1) / _EXACT) / np.log(_FARTHEST / _EXACT) * (_EXACT - 1)) + _EXACT
        places = np.where(abs(apart) <= _EXACT, apart, far.astype(np.int64) * np.sign(apart))
        found: Integers = np.clip(places + _MIDDLE, 0, 2 * _MIDDLE - 1)
        return found
