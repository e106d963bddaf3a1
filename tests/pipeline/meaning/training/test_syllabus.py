import pytest

from pipeline.core.errors import SetupError
from pipeline.meaning.training.__main__ import checkpoint_for, main
from pipeline.meaning.training.syllabus import Syllabus
from tests.support.syllabus import HANDLER, write_pack


def test_a_folder_gives_its_claims_its_labels_and_its_plan(tmp_path):
    plan = '\ufeffpasses = [["mail"]]\nfooters = ["Sent from my phone"]'
    syllabus = Syllabus.of(write_pack(tmp_path, examples=[{"label": "bulk", "text": "Spring sale"}], plan=plan))
    assert syllabus.claims == {"door.opened": "It is open.", "door.locked": "It is locked."}
    assert syllabus.labels == ["door.locked", "door.opened", "nothing", "unsure"]
    assert (syllabus.passes, syllabus.footers) == ([["mail"]], ["Sent from my phone"])
    assert [one.label for one in syllabus.mail("examples")] == ["nothing"]


@pytest.mark.parametrize(
    ("pack", "fault"),
    [
        ({"handler": None}, "has no handler"),
        ({"handler": HANDLER.replace(', "It is open"', "")}, "door.opened has no meaning"),
        ({"plan": "passes = ["}, r"training\.toml: "),
        ({"plan": "passes = 3"}, r"training\.toml: passes"),
        ({"plan": "passes = []"}, r"training\.toml: passes"),
        ({"plan": 'passes = ["mail"]'}, r"training\.toml: passes"),
        ({"plan": 'footers = "Sent from my phone"'}, r"training\.toml: footers"),
        ({"plan": 'pases = [["mail"]]'}, r"training\.toml: pases"),
        ({"examples": []}, "examples has no labelled mail"),
        ({"examples": [{"label": "nothing", "text": "Hi"}, {"text": "Hi"}]}, r"mail\.jsonl, line 2"),
        ({"examples": [{"label": "door.lost", "text": "Gone"}]}, "the label 'door.lost'"),
        ({"examples": [{"label": "nothing", "text": "Gone?", "lures": ["door.lost"]}]}, "the label 'door.lost'"),
    ],
)
def test_a_fault_in_the_folder_is_named(tmp_path, pack, fault):
    with pytest.raises(SetupError, match=fault):
        Syllabus.of(write_pack(tmp_path, **pack)).mail("examples")


def test_the_command_wants_one_folder(tmp_path):
    for arguments in ([], [tmp_path / "nowhere"], [tmp_path, tmp_path]):
        with pytest.raises(SetupError, match="Name one folder"):
            main(arguments)


def test_a_run_is_resumed_only_while_its_mail_is_the_same(tmp_path, monkeypatch):
    monkeypatch.setenv("POSTROOM_CACHE", str(tmp_path / "cache"))
    folder = write_pack(tmp_path / "pack")
    first = checkpoint_for(folder)
    assert checkpoint_for(folder) == first
    (folder / "examples" / "more.jsonl").write_text('{"label": "nothing", "text": "Noted."}')
    assert checkpoint_for(folder) != first
