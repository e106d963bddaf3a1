import pytest

from pipeline.core.errors import SetupError
from pipeline.core.settings.load import load_settings


def load(home, toml="", **environment):
    (home / "postroom.toml").write_text(toml)
    return load_settings({"POSTROOM_HOME": str(home), **environment})


def test_the_environment_wins_over_the_file(tmp_path):
    ledger = load(tmp_path, "[ledger]\nlease_seconds = 9\nbatch_size = 4", POSTROOM_LEASE_SECONDS="0.5").ledger
    assert (ledger.lease_seconds, ledger.batch_size) == (0.5, 4)


@pytest.mark.parametrize(
    ("toml", "environment", "message"),
    [
        ("", {"POSTROOM_LEASE_SECONDS": "soon"}, "POSTROOM_LEASE_SECONDS: must be a valid number"),
        ("", {"POSTROOM_RETRY_MAX_ATTEMPTS": "0"}, "POSTROOM_RETRY_MAX_ATTEMPTS: must be greater than 0"),
        ("", {"DATABASE_URL": "mysql://me:hunter2@db/x"}, "DATABASE_URL: must start with postgresql://"),
        ("", {"POSTROOM_WEBHOOK_URL": "https://erp.example/hunter2"}, "needs POSTROOM_WEBHOOK_SECRET"),
        ("", {"POSTROOM_WEBHOOK_SECRET": "hunter2"}, "POSTROOM_WEBHOOK_SECRET: must be whsec_"),
        ("[ledger]\nlease_second = 3", {}, "Did you mean ledger.lease_seconds"),
        ("[ledger", {}, "is not valid TOML"),
    ],
)
def test_a_wrong_setting_is_named_and_no_secret_is_shown(tmp_path, toml, environment, message):
    with pytest.raises(SetupError, match=message) as refusal:
        load(tmp_path, toml, **environment)
    assert "hunter2" not in str(refusal.value)
