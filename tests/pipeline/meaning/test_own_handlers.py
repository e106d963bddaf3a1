import re
from pathlib import Path

import pytest

from handlers.kit import Document, Mail, Record
from handlers.kit.testing import CannedRouter, document, mail
from pipeline.core.errors import Permanent, SetupError
from pipeline.core.settings.understanding import UnderstandingSettings
from pipeline.meaning import Reader
from pipeline.meaning.registry import load_handlers
from tests.support.hosted import CannedPanel, answer, news
from tests.support.meaning import published, understand

MANUAL = (Path(__file__).parents[3] / "docs" / "handlers.md").read_text("utf-8")
CUED, TEST, ASKING = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)[:3]
PLAIN = """
from handlers.kit import Action, ActionSpec, Handler, Unsure

class Insurance(Handler):
    category = "insurance"
    description = "An insurer issues a cargo insurance policy or certificate, and says that cover is in place."
    templates = ("cover_request",)
    actions = (ActionSpec("cover.issued"),)

    def resolve(self, mail, router):
        return Action("cover.issued", evidence="policy") if "policy" in mail.text else Unsure("No policy")
"""


def reader_with(folder, source):
    (folder / "mine.py").write_text(source, "utf-8")
    return Reader(load_handlers([folder]), UnderstandingSettings())


def test_the_manuals_handler_publishes_as_one_file_with_or_without_the_local_model(tmp_path):
    reader = reader_with(tmp_path, CUED)
    for local in (False, True):
        meaning = understand(
            mail("Your warranty claim is accepted. We credit EUR 240.00."), CannedRouter(local=local), reader
        )
        assert published(meaning) == ["warranty.accepted"]
        assert str(meaning.actions[0].payload["total"]) == "240.00"
    assert published(understand(mail("Has the warranty claim been accepted?"), reader=reader)) == []
    assert published(understand(mail("The vessel sailed from Ningbo yesterday."), reader=reader)) == [
        "shipment.departed"
    ]


def test_the_manuals_test_passes():
    names = {}
    exec(CUED + TEST.replace("from warranty_claim import WarrantyClaim", ""), names)
    (test,) = [value for name, value in names.items() if name.startswith("test_")]
    test()


def test_a_handler_with_no_cues_is_found_by_its_template_or_its_paragraph(tmp_path):
    reader = reader_with(tmp_path, PLAIN)
    assert published(understand(mail("Here is the policy.", template="cover_request"), CannedRouter(), reader)) == [
        "cover.issued"
    ]
    assert published(understand(mail("Your cargo insurance policy is issued."), reader=reader)) == ["cover.issued"]
    assert published(understand(mail("Our holiday policy has changed."), reader=reader)) == []


def test_a_hosted_model_that_agrees_does_not_stop_a_handler_with_no_cues(tmp_path):
    panel = CannedPanel(answer(news("cover.issued", "policy is issued")))
    meaning = understand(mail("Your cargo insurance policy is issued."), None, reader_with(tmp_path, PLAIN), panel)
    assert published(meaning) == ["cover.issued"]


def test_a_template_of_ones_own_does_not_claim_thanks_or_an_invoice(tmp_path):
    reader = reader_with(tmp_path, PLAIN)
    assert understand(mail("Thank you!", template="cover_request"), reader=reader).nothing_follows
    bill = mail("Invoice for the policy.", document("invoice", number="A-1", total="9.00"), template="cover_request")
    assert published(understand(bill, reader=reader)) == ["invoice.received"]


@pytest.mark.parametrize(
    ("serial", "quote", "doubt"),
    [
        ("X-4471", "We recall unit X-4471", None),
        ("X-9", "We recall", "not in the mail"),
        ("X-4471", "Stop it", "not in the mail"),
    ],
)
def test_what_a_handlers_own_model_says_must_be_in_the_mail(tmp_path, serial, quote, doubt):
    router = CannedRouter({"product_recall": {"serial": serial, "quote": quote}})
    meaning = understand(mail("We recall unit X-4471."), router, reader_with(tmp_path, ASKING))
    assert published(meaning) == ([] if doubt else ["product.recalled"])
    assert (doubt or "") in meaning.reason
    assert "X-9" not in meaning.actions[0].payload.values()


def test_a_handler_that_breaks_its_contract_fails_the_job_and_is_named(tmp_path):
    reader = reader_with(tmp_path, PLAIN.replace('Action("cover.issued"', 'Action("cover.lost"'))
    with pytest.raises(Permanent, match="insurance broke its contract"):
        understand(mail("The policy.", template="cover_request"), CannedRouter(), reader)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ('category = "insurance"', 'category = "lab_report"', "category 'lab_report' is declared twice"),
        ('ActionSpec("cover.issued")', 'ActionSpec("lab.passed")', "action 'lab.passed' is declared twice"),
        ('("cover_request",)', '("rfq",)', "template 'rfq' is declared twice"),
        ('("cover_request",)', '"cover_request"', "must be a tuple"),
        ('ActionSpec("cover.issued")', 'ActionSpec("a.b", required=("x",))', "not among its fields"),
        ('ActionSpec("cover.issued")', 'ActionSpec("a.b", cues="a*")', "three letters"),
        ('ActionSpec("cover.issued")', 'ActionSpec("a.b", cues=["a", "b"])', "one text"),
        ("def resolve", "def resolv", "has no resolve"),
        ("class Insurance(Handler)", "class Insurance", "declares no handler"),
        ("class Insurance", "clas Insurance", "SyntaxError"),
    ],
)
def test_a_faulty_handler_stops_the_start_and_names_its_file(tmp_path, old, new, fault):
    with pytest.raises(SetupError, match=fault) as raised:
        reader_with(tmp_path, PLAIN.replace(old, new))
    assert "mine.py" in str(raised.value)


def test_a_handler_comes_from_an_installed_packages_entry_point(tmp_path, monkeypatch):
    (tmp_path / "cover_plugin.py").write_text(PLAIN)
    (info := tmp_path / "cover_plugin-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: cover-plugin\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[postroom.handlers]\ncover = cover_plugin:Insurance\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert "insurance" in load_handlers([])


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(SetupError, match="nowhere does not exist"):
        load_handlers([tmp_path / "nowhere"])


def test_the_manuals_handler_without_code_publishes(tmp_path):
    source = re.search(r"## A handler without code.*?```py\n(.*?)```", MANUAL, re.DOTALL)[1]
    meaning = understand(mail("The pipe under our sink is leaking."), reader=reader_with(tmp_path, source))
    assert published(meaning) == ["pipe.leaking"]


@pytest.mark.parametrize("kind", [Mail, Document, Record], ids=lambda kind: kind.__name__)
def test_the_manual_describes_all_that_a_handler_sees(kind):
    table = MANUAL.partition(f"| `{kind.__name__}` | Meaning |")[2].partition("\n\n")[0]
    described = {name for row in table.splitlines()[2:] for name in re.findall(r"`(\w+)", row.split("|")[1])}
    assert described == {name for name in (*kind.__annotations__, *vars(kind)) if not name.startswith("_")}
