"""Fits a folder of handlers to the mail in its `examples/`, and writes the weights into its `fitted/`:

    python -m pipeline.meaning.local.train FOLDER

Both classifiers are ridge regressions, which give each mail's score from a fit that left that mail out. The weights
that combine them with the cues are fitted to those scores, so they reflect how the classifiers do on new mail.
"""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

from handlers.kit import Handler, Mail
from handlers.kit.checking import BULK, NOTHING, UNCLEAR
from pipeline.core.errors import SetupError
from pipeline.meaning import odds
from pipeline.meaning.courtesy import manner_of
from pipeline.meaning.examples import read_examples
from pipeline.meaning.fitted import FITTED, ODDS, WEIGHTS, folder_of
from pipeline.meaning.local import model
from pipeline.meaning.local.embedder import Embedder
from pipeline.meaning.local.gist import gist, sentence_for
from pipeline.meaning.local.terms import BUCKETS, terms
from pipeline.meaning.outcome import Example
from pipeline.meaning.registry import load_handlers
from pipeline.meaning.support import Gatherer

NO_ACTION = (NOTHING, UNCLEAR, BULK)
_WORDS_RIDGE, _MEANING_RIDGE, _ODDS_RIDGE = 0.5, 0.2, 0.05

Matrix = NDArray[np.float64]


def fit(folder: Path) -> dict[str, float]:
    """The weights say how far to trust a cue, so handlers that have none are left out."""
    found = load_handlers([folder], ()).values()
    cued = [one for one in found if folder_of(one) == folder and any(spec.cues for spec in one.actions)]
    if not cued:
        raise SetupError(f"No handler in {folder} has cues, and the others need no training")
    labels = {*NO_ACTION, *(spec.name for handler in cued for spec in handler.actions)}
    examples = [example for example in read_examples(folder) if example.label in labels]
    if missing := labels - {example.label for example in examples}:
        raise SetupError(f"{folder / 'examples'} has no mail with the label {', '.join(sorted(missing))}")
    (folder / FITTED).mkdir(exist_ok=True)
    return train(cued, examples, Embedder(), folder / FITTED)


def train(
    handlers: Sequence[Handler], examples: Sequence[Example], embedder: Embedder, folder: Path
) -> dict[str, float]:
    """Writes both files into `folder`, and returns the share of left-out mail that each set of weights gets right."""
    labels = sorted({example.label for example in examples})
    wanted = np.eye(len(labels))[[labels.index(example.label) for example in examples]]
    gists = [gist(example.subject, example.text) for example in examples]
    vectors = embedder.embed([sentence_for(*pair) for pair in gists])
    if vectors is None:
        raise SystemExit("Training needs the encoder, which cannot be had")
    bags, rarity = _bags(gists)
    by_bag, by_words = _ridge((bags @ bags.T).toarray(), wanted, _WORDS_RIDGE)
    stored, example_scale = _bytes(vectors.astype(np.float64))
    vectors = (stored * example_scale).astype(np.float32)
    by_example, by_meaning = _ridge(model.likeness(vectors, vectors).astype(np.float64), wanted, _MEANING_RIDGE)
    by_term, term_scale = _bytes(bags.T @ by_bag)
    np.savez_compressed(
        folder / WEIGHTS,
        labels=labels,
        rarity=rarity.astype(np.float16),
        by_term=by_term,
        term_scale=term_scale,
        examples=stored,
        example_scale=np.float32(example_scale),
        by_example=by_example.astype(np.float16),
    )
    opinions = [
        odds.Opinion(dict(zip(labels, words, strict=True)), dict(zip(labels, meaning, strict=True)))
        for words, meaning in zip(by_words, by_meaning, strict=True)
    ]
    rows = list(_features(handlers, examples, opinions))
    answers = [example.label for example in examples]
    fits = {kind: _fit(rows, answers, without) for kind, without in odds.LEFT_OUT.items()}
    weights = {"actions": [label for label in labels if label not in NO_ACTION]} | {
        kind: fit[0] for kind, fit in fits.items()
    }
    (folder / ODDS).write_text(json.dumps(weights, indent=2) + "\n", "utf-8")
    return {kind: fit[1] for kind, fit in fits.items()}


def _bags(gists: Sequence[tuple[str, str]]) -> tuple[sparse.csr_array, Matrix]:
    found = [(row, bucket, weight) for row, pair in enumerate(gists) for bucket, weight in terms(*pair).items()]
    rows, buckets, weights = map(np.array, zip(*found, strict=True))
    rarity = np.log((1 + len(gists)) / (1 + np.bincount(buckets, minlength=BUCKETS))) + 1
    weights = weights * rarity[buckets]
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    return sparse.csr_array((weights, (rows, buckets)), shape=(len(gists), BUCKETS)), rarity


def _ridge(kernel: Matrix, wanted: Matrix, ridge: float) -> tuple[Matrix, Matrix]:
    """Each example's weights, and the scores that it would get if it were left out."""
    inverse = np.linalg.inv(kernel + ridge * np.eye(len(kernel)))
    weights = inverse @ wanted
    return weights, wanted - weights / np.diag(inverse)[:, None]


def _bytes(matrix: Matrix) -> tuple[NDArray[np.int8], float]:
    scale = float(np.abs(matrix).max()) / 127
    return np.round(matrix / scale).astype(np.int8), scale


def _features(
    handlers: Sequence[Handler], examples: Sequence[Example], opinions: Sequence[odds.Opinion]
) -> Iterator[dict[str, odds.Features]]:
    gatherer = Gatherer(handlers)
    for example, opinion in zip(examples, opinions, strict=True):
        mail = Mail(example.subject, example.text, date(2026, 1, 1))
        yield odds.features(gatherer.supports(mail), gatherer.topics(mail), opinion, manner_of(mail))


def _fit(
    mails: Sequence[Mapping[str, odds.Features]], answers: Sequence[str], without: Sequence[str]
) -> tuple[dict[str, float], float]:
    """A conditional logit: one weight for each signal, shared by all labels."""
    labels = list(mails[0])
    names = sorted({name for row in mails[0].values() for name in row}.difference(odds.CONTEXT, without))
    table = np.array([[[mail[label].get(name, 0) for name in names] for label in labels] for mail in mails], float)
    right = np.arange(len(mails)), np.array([labels.index(answer) for answer in answers])

    def loss(weights: Matrix) -> tuple[float, Matrix]:
        logs = special.log_softmax(table @ weights, axis=1)
        slope = np.einsum("ml,mln->n", np.exp(logs), table) - table[right].sum(axis=0)
        return -logs[right].sum() + _ODDS_RIDGE * weights @ weights, slope + 2 * _ODDS_RIDGE * weights

    weights = optimize.minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    share = float(np.mean((table @ weights).argmax(axis=1) == right[1]))
    return dict(zip(names, weights.round(2).tolist(), strict=True)), round(share, 3)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit("Name one folder of handlers")
    try:
        sys.stdout.write(f"{fit(Path(sys.argv[1]).resolve())}\n")
    except SetupError as error:
        raise SystemExit(str(error)) from None
