from tests.chaos.run import Run

QUICK = {"POSTROOM_LEASE_SECONDS": "3", "POSTROOM_RETRY_BASE_SECONDS": "0.2"}


def test_every_mail_gives_one_event_through_every_fault(tmp_path):
    assert Run(tmp_path, mails=240, seed=1, spell=2, environment=QUICK).go() == []


def test_without_the_sweeper_mail_is_stuck(tmp_path):
    faults = ["a worker is frozen past its lease"]
    [problem] = Run(
        tmp_path, mails=120, seed=1, spell=1, patience=15, sweeper=False, faults=faults, environment=QUICK
    ).go()
    assert "stuck" in problem
