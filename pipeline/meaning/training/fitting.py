"""Takes a folder of handlers from its labelled mail to its `fitted/`."""

import hashlib
import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch

from handlers.kit.checking import NOTHING, UNCLEAR
from pipeline.core.errors import SetupError
from pipeline.meaning.examples import Labelled
from pipeline.meaning.fitted import FITTED, NETWORK, ODDS, WORDS
from pipeline.meaning.local import fetching
from pipeline.meaning.local.model import LocalModel
from pipeline.meaning.odds import Opinion
from pipeline.meaning.training import calibrating, tuning, words
from pipeline.meaning.training.lessons import SEED, Course, batches_of
from pipeline.meaning.training.network import Network
from pipeline.meaning.training.syllabus import Syllabus
from pipeline.meaning.tuned.base import Base
from pipeline.meaning.tuned.passage import Speller, vocabulary_from


def fit(folder: Path, checkpoint: Path, report: Callable[[str], object]) -> None:
    syllabus = Syllabus.of(folder)
    examples, held_out, labels = syllabus.mail("examples"), syllabus.mail("calibration"), syllabus.labels
    if missing := set(labels) - {one.label for one in examples}:
        raise SetupError(f"{folder / 'examples'} has no mail with the label {', '.join(sorted(missing))}")
    try:
        source = fetching.provide(fetching.BASE, None)
    except fetching.Unavailable as error:
        raise SetupError(f"Training needs {fetching.BASE.repository}: {error}") from None
    # Left to itself, MKL takes two virtual cores for one, and leaves the other idle.
    torch.set_num_threads(len(os.sched_getaffinity(0)))
    torch.manual_seed(SEED)
    network, speller = Network(Base(source), len(labels)), Speller(vocabulary_from(source))
    passes = [*syllabus.passes, *syllabus.closing]
    taught = {patterns: course_of(syllabus, patterns) for patterns in set(map(tuple, passes))}
    turns = [list(batches_of(taught[tuple(each)], speller, turn)) for turn, each in enumerate(passes)]
    tuning.tune(network, turns, len(syllabus.passes), checkpoint, report)
    # Calibrating takes minutes, in which a fleet that starts must not find new weights beside old odds.
    (partial := checkpoint.parent / FITTED).mkdir(exist_ok=True)
    network.save(partial / NETWORK, labels, syllabus.claims)
    words.save(partial / WORDS, labels, *words.fit([*examples, *words.quotes_of(examples)], labels)[:2])
    report(f"calibrating on {len(held_out)} mails")
    model = LocalModel(partial, None)
    write_odds(partial, [model.opinion(one.mail, one.text, {}) for one in held_out], held_out)
    (folder / FITTED).mkdir(exist_ok=True)
    for name in (NETWORK, WORDS, ODDS):
        (folder / FITTED / name).write_bytes((partial / name).read_bytes())


def write_odds(fitted: Path, opinions: Sequence[Opinion], held_out: Sequence[Labelled]) -> None:
    answers = [one.label for one in held_out]
    digest = hashlib.sha256(b"".join((fitted / name).read_bytes() for name in (NETWORK, WORDS)))
    odds = {
        "version": digest.hexdigest()[:8],
        "actions": [label for label in opinions[0].words if label not in (NOTHING, UNCLEAR)],
        "meaning": calibrating.fit(opinions, answers),
        "words": calibrating.fit([Opinion(one.words) for one in opinions], answers),
    }
    (fitted / ODDS).write_text(json.dumps(odds, indent=2) + "\n", "utf-8")


def course_of(syllabus: Syllabus, patterns: Sequence[str]) -> Course:
    examples, labels = syllabus.mail("examples", patterns), syllabus.labels
    # A reader that has seen only the actions' quotations is credulous, which makes its mistakes good false claims.
    news = (one for one in words.quotes_of(examples) if one.label not in (NOTHING, UNCLEAR))
    scores = words.fit([*examples, *news], labels)[2][: len(examples)]
    favoured = ([labels[at] for at in np.argsort(-row[:-2])] for row in scores)
    confusions = [
        [name for name in names if name not in (one.label, *one.states)][:3]
        for one, names in zip(examples, favoured, strict=True)
    ]
    needed = frozenset(name for one in syllabus.handlers if one.answers_only for name in one.templates)
    return Course(labels, syllabus.claims, examples, confusions, syllabus.footers, needed)
