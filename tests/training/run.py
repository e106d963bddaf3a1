"""Trains a tiny folder of handlers twice, once with a kill in between, and holds onnxruntime's scores to torch's."""

import multiprocessing
import os
import signal
import sys
import tempfile
from pathlib import Path

import numpy as np
import torch

from handlers.kit.testing import mail
from pipeline.meaning.fitted import FITTED, NETWORK, ODDS, WORDS
from pipeline.meaning.local import fetching
from pipeline.meaning.training import tuning
from pipeline.meaning.training.fitting import fit
from pipeline.meaning.training.network import Network
from pipeline.meaning.training.syllabus import Syllabus
from pipeline.meaning.tuned import preparing
from pipeline.meaning.tuned.base import Base
from pipeline.meaning.tuned.layout import Layout
from pipeline.meaning.tuned.model import TunedModel
from tests.support.syllabus import write_pack
from tests.support.tuned import PACK, prepared

#: Each pass is one step.
PLAN = 'passes = [["*"], ["*"], ["*"], ["*"]]'
#: The most by which eight-bit arithmetic may move a label's probability, and a claim's logit.
LABEL_TOLERANCE, CLAIM_TOLERANCE = 0.1, 1.0


def train(folder, is_killed):
    def report(line):
        with (folder / "log").open("a") as log:
            log.write(f"{line}\n")
        if is_killed:
            os.kill(os.getpid(), signal.SIGKILL)

    tuning._SAVED_EVERY = 2
    fit(folder, folder / "run" / "checkpoint.pt", report)


def trained(folder, *, is_killed=False):
    """The exit code of a run in a process of its own."""
    (folder / "run").mkdir(exist_ok=True)
    process = multiprocessing.get_context("spawn").Process(target=train, args=(folder, is_killed))
    process.start()
    process.join()
    return process.exitcode


def resuming_problems(unbroken, broken):
    codes = [trained(unbroken), trained(broken, is_killed=True), trained(broken)]
    if codes != [0, -signal.SIGKILL, 0]:
        raise SystemExit(f"FAILED: the runs ended with {codes}")
    steps = [line.split()[1] for line in (broken / "log").read_text().splitlines() if line.startswith("step")]
    if steps != ["2", "4"]:
        yield f"the killed run and its sequel saved the steps {steps}"
    for name in (NETWORK, WORDS, ODDS):
        if (unbroken / FITTED / name).read_bytes() != (broken / FITTED / name).read_bytes():
            yield f"the resumed run wrote another {name}"
    with np.load(broken / FITTED / NETWORK) as stored:
        if not all(stored[name].any() for name in stored if name.endswith(".up")):
            yield "an adapter has learnt nothing"


def shipped_state():
    """Its head has the features' means and spreads folded in, so these are set to change nothing."""
    with np.load(PACK / FITTED / NETWORK) as stored:
        state = {name: torch.tensor(stored[name]) for name in stored if name not in ("labels", "claims")}
    features = len(state["by_feature"])
    return state | {"mean": torch.zeros(features), "variance": torch.full((features,), 0.99)}


def scoring_problems(folder, state, ready, texts, actions):
    syllabus, tuned = Syllabus.of(folder), TunedModel(ready)
    network = Network(Base(fetching.provide(fetching.BASE, None)), len(syllabus.labels)).eval()
    network.load_state_dict(state)
    claims = [tuned.speller.tokens(syllabus.claims[action]) for action in actions]
    passages = [next(tuned.speller.passages(mail(text), text)) for text in texts]
    with torch.no_grad():
        exact = network([Layout.of(passage.tokens, claims) for passage in passages])
    readings = [tuned.read(passage) for passage in passages]
    labels = np.exp([list(reading.labels.values()) for reading in readings])
    logits = np.array([logit for reading in readings for logit in tuned.check(reading, actions).values()])
    label_gap, claim_gap = (
        abs(labels - exact.labels.softmax(-1).numpy()).max(),
        abs(logits - exact.claims.numpy()).max(),
    )
    sys.stdout.write(f"{folder.name}: labels differ by at most {label_gap:.3f}, and claims by {claim_gap:.3f}\n")
    if not (label_gap <= LABEL_TOLERANCE and claim_gap <= CLAIM_TOLERANCE):
        yield f"onnxruntime and torch score {folder.name} differently"


def main():
    # A few steps hardly move the adapters, so only the shipped ones show whether they are merged rightly.
    texts, actions = ["The vessel has sailed.", "Die Ware ist abholbereit."], ["shipment.departed", "goods.ready"]
    problems = [*scoring_problems(PACK, shipped_state(), prepared(), texts, actions)]
    base = fetching.provide(fetching.BASE, None)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["POSTROOM_CACHE"] = scratch
        fetching.BASE.cached.parent.mkdir()
        fetching.BASE.cached.symlink_to(base)
        unbroken, broken = (write_pack(Path(scratch, name), plan=PLAN) for name in ("unbroken", "resumed"))
        problems += resuming_problems(unbroken, broken)
        state = torch.load(broken / "run" / "checkpoint.pt")[0]
        ready = preparing.provide(broken / FITTED / NETWORK, None)
        problems += scoring_problems(broken, state, ready, ["Door open.", "I locked it."], ["door.opened"])
    verdict = "A run that was killed and resumed wrote the same weights as an unbroken one."
    sys.stdout.write("\n".join([*([f"FAILED: {problem}" for problem in problems] or [verdict]), ""]))
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
