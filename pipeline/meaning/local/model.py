"""A folder's two local readers: a quick one that knows only words, and the tuned model, which reads meaning."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from handlers.kit import Mail
from handlers.kit.checking import NOTHING, UNCLEAR
from handlers.kit.sentences import Sentence, sentences
from pipeline.meaning.fitted import NETWORK, WORDS
from pipeline.meaning.local import fetching
from pipeline.meaning.local.terms import terms_of
from pipeline.meaning.odds import Opinion

if TYPE_CHECKING:
    from pipeline.meaning.tuned.model import Reading, TunedModel

#: A long mail is read in up to this many parts.
_MOST_PARTS = 4
#: Claims are checked for up to this many actions, if the logarithm of their odds is within this of the best label's.
_MOST_CLAIMS, _WITHIN = 3, 4.5
_WORDS_WEIGHT = 0.5
_SEARCHED = 3_000


class LocalModel:
    def __init__(self, fitted: Path, model_folder: Path | None) -> None:
        self._loader = fetching.Loader(
            fetching.BASE,
            lambda: _open(fitted / NETWORK, model_folder),
            warning="going on without the local model, so what rests on a mail's words will wait for a person",
            remedy="let this machine reach the hub and write to the cache, or set understanding.model_folder",
        )
        with np.load(fitted / WORDS) as file:
            self._labels = [str(label) for label in file["labels"]]
            self._rarity = file["rarity"].astype(np.float32)
            self._by_term, self._step = file["by_term"], float(file["step"])

    def by_words(self, mail: Mail, text: str) -> Opinion:
        """`text` is the mail's own, with whatever else is read as part of it."""
        terms = terms_of(mail, text)
        weights = np.array(list(terms.values()), dtype=np.float32) * self._rarity[list(terms)]
        logits = np.einsum("t,tl->l", weights / np.linalg.norm(weights), self._by_term[list(terms)]) * self._step
        return Opinion(dict(zip(self._labels, (logits - np.logaddexp.reduce(logits)).tolist(), strict=True)))

    def opinion(self, mail: Mail, text: str, context: Mapping[str, float], *, tuned_too: bool = True) -> Opinion:
        """Both readers' opinion, or that of the words alone if the tuned model is not wanted or cannot be had."""
        quick, tuned = self.by_words(mail, text), self._loader.get() if tuned_too else None
        if tuned is None:
            return replace(quick, sentence=self._loudest(mail, text, quick))
        passages = list(islice(tuned.speller.passages(mail, text), _MOST_PARTS + 1))
        readings = [tuned.read(passage) for passage in passages[:_MOST_PARTS]]
        lead = min(readings, key=lambda one: np.logaddexp(one.labels[NOTHING], one.labels[UNCLEAR]))
        odds = {one: lead.labels[one] + _WORDS_WEIGHT * quick.words[one] + context.get(one, 0) for one in quick.words}
        actions = [label for label in sorted(odds, key=lambda label: -odds[label]) if label not in (NOTHING, UNCLEAR)]
        wanted = [action for action in actions[:_MOST_CLAIMS] if odds[action] > max(odds.values()) - _WITHIN]
        news = max(zip(lead.salience, lead.passage.sentences, strict=True), key=lambda pair: pair[0], default=None)
        is_read = len(passages) <= _MOST_PARTS and not any(passage.is_cut for passage in passages)
        return Opinion(
            quick.words,
            lead.labels,
            tuned.check(lead, wanted),
            sentence=news[1][0] if news else None,
            is_whole=is_read and {*map(_label, readings)} <= {_label(lead), NOTHING},
        )

    def _loudest(self, mail: Mail, text: str, whole: Opinion) -> Sentence | None:
        label = max(whole.words, key=whole.words.__getitem__)
        found = sentences(text[:_SEARCHED])
        return max(found, key=lambda one: self.by_words(mail, one.text).words[label], default=None)


def _open(network: Path, model_folder: Path | None) -> "TunedModel":
    from pipeline.meaning.tuned import model, preparing

    return model.TunedModel(preparing.provide(network, model_folder))


def _label(reading: "Reading") -> str:
    return max(reading.labels, key=reading.labels.__getitem__)
