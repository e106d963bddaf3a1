import json

import pytest
from click.testing import CliRunner

from ops.cli import postroom
from ops.corpora.opening import open_corpus
from pipeline.core.errors import SetupError
from tests.support.corpus import INBOX, capture, empty, put, sample, snapshot


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setenv("POSTROOM_HOME", str(tmp_path / "home"))

    def invoke(*arguments, status=0):
        result = CliRunner().invoke(postroom, ["corpus", *map(str, arguments)], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


def test_propose_apply_and_undo_need_no_home_or_server(run, tmp_path):
    empty(root := tmp_path / "corpus")
    roster = (root / "roster.csv").rename(tmp_path / "funders.csv")
    put(root, "inbox/sure.md", capture(*INBOX["sure"]))
    put(root, "inbox/broken.md", "---\ntitle: [\n---\n")
    proposed = run("propose", root, "--roster", roster)
    assert proposed.stdout == "Stamped 1 suggestion.\nWaiting: 1 auto-routable.\n"
    assert "Left alone: inbox/broken.md" in proposed.stderr
    before = snapshot(root)
    assert "1 capture would be filed" in run("apply", root, "--dry-run").stdout
    assert "file: inbox/sure.md -> alder/sure.md" in run("apply", root).stdout
    run("undo", root)
    assert snapshot(root) == before
    assert not (tmp_path / "home").exists()


def test_each_decision_has_a_command_and_reaches_the_log(run, tmp_path):
    sample(root := tmp_path / "corpus")
    run("apply", root, "both.md", "--to", "alder", "--to", "birch/", "--note", "Joint")
    run("keep-separate", root, root / "inbox/copy.md")
    run("merge", root, "inbox/copy.md", "--into", "birch/housing.md")
    for command in ("discard", "restore", "keep", "flag", "unflag"):
        run(command, root, "gone.md")
    logged = [json.loads(line)["action"] for line in run("log", root, "--json").stdout.splitlines()]
    assert logged == ["file", "keep_separate", "merge", "discard", "restore", "keep", "flag", "unflag"]
    assert "_merged/copy.md" in run("list", root, "--set-aside").stdout


def test_the_list_is_grouped_and_a_title_cannot_steer_the_terminal(run, tmp_path):
    sample(root := tmp_path / "corpus")
    put(root, "inbox/odd.md", capture("Odd\x1b]0;title\x07"))
    printed = run("list", root).stdout
    assert printed.index("Auto-routable (2)") < printed.index("alder or birch") < printed.index("Uncertain (2)")
    assert "\x1b" not in printed
    assert json.loads(run("list", root, "--json").stdout.splitlines()[0])["group"] == "auto_routable"


def test_configured_corpora_are_named_and_kept_apart(run, tmp_path):
    for name in ("one", "two"):
        sample(tmp_path / "home" / name)
    put(tmp_path, "home/postroom.toml", '[corpora.a]\nfolder = "one"\n[corpora.b]\nfolder = "two"\n')
    run("apply", "a")
    assert [len(open_corpus(name, None).audit()) for name in "ab"] == [2, 0]


def test_the_standard_rules_are_written_once_to_be_edited(run, tmp_path):
    empty(root := tmp_path / "corpus")
    run("rules", root)
    assert "cookie wall" in (root / "discard-rules.yaml").read_text()
    put(root, "discard-rules.yaml", "domains: [")
    with pytest.raises(SetupError, match=r"discard-rules\.yaml, line"):
        run("rules", root)


def test_a_wrong_call_names_its_cause(run, tmp_path):
    empty(root := tmp_path / "corpus")
    with pytest.raises(SetupError, match="no folder named inbox"):
        run("list", tmp_path)
    with pytest.raises(SetupError, match="nothing is fetched"):
        run("add", root, "https://alder.example/a.pdf")
    assert "need a CAPTURE" in run("apply", root, "--to", "alder", status=2).stderr
