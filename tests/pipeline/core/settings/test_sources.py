import re
from pathlib import Path

import pytest

from ops import processes
from ops.cli.sources import KIND
from pipeline.core.errors import SetupError
from pipeline.core.settings.load import load_settings
from pipeline.core.settings.sources import KINDS

ROOT = Path(__file__).parents[4]
IMAP = '[imap.a]\nhost = "imap.ours.example"\nuser = "a"\npassword = "s3cret"\n'
GRAPH = '[graph.a]\ntenant = "t"\nclient_id = "c"\nclient_secret = "s3cret"\nmailbox = "a@ours.example"\n'


def load(home, toml):
    (home / "postroom.toml").write_text(toml)
    return load_settings({"POSTROOM_HOME": str(home)})


@pytest.mark.parametrize(
    ("toml", "words"),
    [
        (IMAP + 'security = "none"', "in the clear"),
        (IMAP + 'move_to = "inbox"', "move_to must not"),
        (IMAP + 'sent_folder = "Inbox"', "names a folder twice"),
        (IMAP + "folders = []", "names no folder"),
        (IMAP + 'folders = "INBOX"', "must be a list"),
        (IMAP + 'since = "01/02/2026"', "imap.a.since"),
        (IMAP + "since = 20260102", "imap.a.since"),
        (IMAP.replace("ours.example", "ours.example:993"), "name alone"),
        (IMAP.replace('password = "s3cret"', ""), "either a password or an oauth"),
        (IMAP.replace("imap.a", "imap"), "[imap.NAME]"),
        (IMAP.replace("imap.a", "[imap]"), "[imap.NAME]"),
        (GRAPH + 'login_url = "http://login.ours.example"', "must start with https://"),
        ('[lmtp]\nurl = "lmtp://127.0.0.1"', "must name a port"),
        ('[lmtp]\nurl = "smtp://127.0.0.1:25"', "must start with lmtp://"),
        ('[folder.a]\npath = ""', "folder.a.path"),
    ],
)
def test_a_wrong_source_is_refused_with_its_cause(tmp_path, toml, words):
    with pytest.raises(SetupError, match=re.escape(words)) as caught:
        load(tmp_path, toml)
    assert "s3cret" not in str(caught.value)


def test_up_starts_a_kind_of_source_only_when_it_is_configured(tmp_path):
    assert processes.wanted(load(tmp_path, "[lmtp]\nmax_size_mb = 5")).keys().isdisjoint(KINDS)
    assert processes.wanted(load(tmp_path, IMAP + GRAPH)).keys() & KINDS == {"imap", "graph"}
    assert tuple(KIND.choices) == KINDS
    assert all(f"{kind}: postroom listen {kind}\n" in (ROOT / "Procfile").read_text() for kind in KINDS)


def test_the_examples_in_the_docs_are_valid(tmp_path):
    examples = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/sources.md").read_text(), re.DOTALL)
    assert processes.sources(load(tmp_path, "\n".join(examples))).keys() == set(KINDS)
