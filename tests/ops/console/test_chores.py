import threading

from ops.console.chores import doing_chores
from ops.console.visit import Console
from pipeline.corpus.api import Action, Decision
from tests.support import corpus
from tests.support.home import eventually


def test_the_console_purges_each_corpus_even_if_another_is_missing(desk, office):
    root, clock = office.home / "acme", corpus.Clock()
    clock.now = clock.now.replace(year=2020)
    corpus.sample(root, clock).decide(Decision("inbox/gone.md", Action.DISCARD), by="ana")
    assert (root / "_discarded/gone.md").exists()
    desk.configure('[corpora.absent]\nfolder = "absent"\n[corpora.acme]\nfolder = "acme"')
    with doing_chores(Console(desk.runtime)):
        eventually(lambda: not (root / "_discarded/gone.md").exists())
    eventually(lambda: not {"absent", "acme"} & {thread.name for thread in threading.enumerate()})
