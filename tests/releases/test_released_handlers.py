"""The handlers that each release's manual showed still work. Their files are copies, and are never changed."""

import runpy
from pathlib import Path

import pytest

from handlers.kit.testing import CannedRouter, mail
from pipeline.core.settings.understanding import UnderstandingSettings
from pipeline.meaning import Reader
from pipeline.meaning.registry import load_handlers
from tests.support.meaning import published, understand


@pytest.fixture
def folder(tmp_path):
    for path in Path(__file__).parent.glob("handlers-0001/*.py.txt"):
        (tmp_path / path.stem).write_bytes(path.read_bytes())
    return tmp_path


@pytest.mark.parametrize("packs", [("procurement",), ()])
def test_the_released_manuals_handlers_publish(folder, packs):
    reader = Reader(load_handlers([folder], packs), UnderstandingSettings())
    router = CannedRouter({"product_recall": {"serial": "X-4471", "quote": "We recall unit X-4471"}}, local=True)
    for text, name, payload in (
        ("Warranty claim W-12 is accepted. We credit EUR 240.00.", "warranty.accepted", ["240.00", "EUR"]),
        ("Your warranty claim is rejected.", "warranty.refused", []),
        ("We recall unit X-4471.", "product.recalled", ["X-4471"]),
    ):
        meaning = understand(mail(text, roles=frozenset({"vendor"})), router, reader)
        assert (published(meaning), list(map(str, meaning.actions[0].payload.values()))) == ([name], payload)
    assert published(understand(mail("The warranty claim is partly accepted."), router, reader)) == []


def test_the_released_manuals_test_passes(folder, monkeypatch):
    monkeypatch.syspath_prepend(folder)
    runpy.run_path(folder / "test_warranty_claim.py")["test_an_accepted_claim_carries_its_sum"]()
