import os

from ops.evaluation.sandbox import CARRIED, furnish, throw_away_home
from pipeline.core.settings.load import Settings, load_settings
from tests.support.receiver import SECRET

TOML = """
database_url = "postgresql://ours@127.0.0.1/live"
handler_folders = ["extra"]
[deciding]
shadow = true
thresholds = {"goods.ready" = 0.99}
[models]
daily_budget = 1.10
steps = {category = ["groq", "local"]}
groq = {api_key = "gsk_in_the_file"}
prices = {"groq:qwen/qwen3.6-27b" = {input = 0.6, output = 3}}
[[understanding.rules]]
name = "Bulletin"
headers = {List-Id = "*bulletin*"}
nothing_follows = true
"""


def users(tmp_path):
    (tmp_path / "ours/handlers").mkdir(parents=True)
    (tmp_path / "ours/postroom.toml").write_text(TOML)
    return {
        "POSTROOM_HOME": str(tmp_path / "ours"),
        "REDIS_URL": "redis://127.0.0.1/3",
        "CELERY_BROKER_URL": "redis://127.0.0.1/3",
        "POSTROOM_WEBHOOK_URL": "http://127.0.0.1/events",
        "POSTROOM_WEBHOOK_SECRET": SECRET,
        "POSTROOM_AUTHSERV_ID": "mx.ours.example",
        "ANTHROPIC_API_KEY": "sk-in-the-environment",
    }


def test_the_home_reads_mail_as_the_users_does_and_has_nothing_else_of_theirs(tmp_path):
    environ = users(tmp_path)
    ours = load_settings(environ)
    environment = furnish(tmp_path, ours, environ)
    theirs, blank = load_settings(environment), Settings(home=tmp_path)
    for name in CARRIED - {"deciding"}:
        assert getattr(theirs, name) == getattr(ours, name)
    assert theirs.deciding == ours.deciding.model_copy(update={"shadow": False})
    assert theirs.folders_of_handlers() == [ours.home / "handlers", ours.home / "extra"]
    for name in Settings.model_fields.keys() - CARRIED - {"handler_folders"}:
        assert getattr(theirs, name) == getattr(blank, name)
    assert "CELERY_BROKER_URL" not in environment


def test_no_key_is_written_to_disk(tmp_path):
    environ = users(tmp_path)
    furnish(tmp_path, load_settings(environ), environ)
    written = (tmp_path / "postroom.toml").read_text()
    assert "gsk_" not in written
    assert "sk-in" not in written


def test_afterwards_the_home_is_gone_and_the_environment_is_as_it_was(tmp_path, monkeypatch):
    for name, value in users(tmp_path).items():
        monkeypatch.setenv(name, value)
    before = dict(os.environ)
    with throw_away_home(load_settings()) as isolated:
        assert os.environ["POSTROOM_HOME"] == str(isolated.home)
    assert not isolated.home.exists()
    assert os.environ == before
