"""The examples of actions that no model was trained on: their handlers' own, and the mail that reviewers decided."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from handlers.kit.checking import BULK, NOTHING, UNCLEAR
from pipeline.meaning.local.classifier import RELATED, Classifier
from pipeline.meaning.local.embedder import Embedder, Vectors
from pipeline.meaning.local.gist import gist
from pipeline.meaning.local.memory import Memory
from pipeline.meaning.resemblance import Resemblance

#: Fitting takes time as the cube of the examples. So the labels share this many, though each may have the second.
_MOST, _MOST_OF_EACH = 1_200, 30
#: The share from which the runner-up is a rival.
_RIVAL = 0.33

Examples = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class _Fit:
    edition: int
    labels: Sequence[str]
    texts: Sequence[str]
    vectors: Vectors
    classifier: Classifier


class Exemplars:
    def __init__(self, embedder: Embedder, memory: Memory) -> None:
        self._embedder, self._memory = embedder, memory
        #: Mailboxes may be bound to different handlers.
        self._fits: dict[tuple[str, ...], _Fit] = {}

    def resemblance(self, text: str, examples: Examples) -> Resemblance | None:
        """The label that a gist is most like. None if the encoder cannot be had."""
        if (vector := self._embedder.embed([text])) is None:
            return None
        fit = self._fits.get(key := tuple(examples))
        if fit is None or fit.edition != self._memory.edition:
            fit = self._fits[key] = self._fitted(examples, fit)
        classifier = fit.classifier
        placed = classifier.place(vector[0])
        is_clear = placed.fit >= classifier.to_publish
        is_rivalled = placed.runner_up is not None and placed.runner_up_share >= _RIVAL
        return Resemblance(
            label=fit.labels[placed.label],
            likeness=placed.likeness,
            is_near=placed.fit >= classifier.to_propose and placed.likeness >= RELATED,
            is_clear=is_clear,
            rival=fit.labels[placed.runner_up or 0] if is_rivalled else None,
            examples=[fit.texts[row] for row in placed.nearest],
        )

    def _fitted(self, examples: Examples, before: _Fit | None) -> _Fit:
        chosen = self._chosen(examples)
        labels = sorted(chosen, key=lambda label: label == NOTHING)
        texts = [text for label in labels for text in chosen[label]]
        known = dict(zip(before.texts, before.vectors, strict=True)) if before else {}
        new = [text for text in texts if text not in known]
        embedded = self._embedder.embed(new)
        assert embedded is not None
        known.update(zip(new, embedded, strict=True))
        vectors = np.array([known[text] for text in texts])
        numbers = [number for number, label in enumerate(labels) for _ in chosen[label]]
        classifier = Classifier(vectors, numbers, actions=len(chosen.keys() - {NOTHING}))
        return _Fit(self._memory.edition, labels, texts, vectors, classifier)

    def _chosen(self, examples: Examples) -> dict[str, list[str]]:
        """Mail that was withdrawn, or was another handler's, shows what these actions are not, as "nothing" does."""
        actions = examples.keys() - {NOTHING, UNCLEAR, BULK}
        decided = {lesson.gist[1]: lesson.label for lesson in self._memory.lessons}
        given: dict[str, list[str]] = {}
        taught: dict[str, list[str]] = {}
        for label, texts in examples.items():
            gists = dict.fromkeys(gist("", text)[1] for text in texts)
            given.setdefault(label if label in actions else NOTHING, []).extend(t for t in gists if t not in decided)
        for text, label in reversed(decided.items()):
            taught.setdefault(label if label in actions else NOTHING, []).append(text)
        most = max(_MOST_OF_EACH, _MOST // (len(actions) + 1))
        chosen = {}
        for label in {**given, **taught}:
            ours, theirs = given.get(label, []), taught.get(label, [])
            # Each may fill half of the room, and whatever the other leaves. The latest decisions go first.
            theirs = theirs[: max(most // 2, most - len(ours))]
            if texts := [*ours[: most - len(theirs)], *theirs]:
                chosen[label] = list(texts)
        return chosen
