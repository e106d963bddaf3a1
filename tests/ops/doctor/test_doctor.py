import shutil

import pytest
from sqlalchemy import text

from ops.doctor import examine
from pipeline.core import database
from pipeline.core.settings.load import load_settings
from tests.support import post
from tests.support.clamd import Clamd
from tests.support.home import free_port
from tests.support.providers import Fault, Providers
from tests.support.receiver import SECRET
from tests.support.seaweed import ISOLATED
from workers import broker, heartbeat

FOLDER = '[subscribers.books]\nkind = "folder"\npath = "books"\n'


@pytest.fixture(autouse=True)
def redis_url(services, monkeypatch):
    for name, value in {**ISOLATED, "HF_HUB_OFFLINE": "1"}.items():
        monkeypatch.setenv(name, value)
    # It would leave this process with another umask.
    monkeypatch.setattr("ops.doctor.make_home", lambda _: None)
    services.use(services.redis)
    return services.redis.url()


def findings(environment):
    return {each.name: f"{each.level} {each.detail}" for each in examine(load_settings(environment))}


def failures(found):
    return {name for name, finding in found.items() if finding.startswith("fail")}


def test_a_sound_set_up_passes_and_nothing_is_sent_or_left_behind(office, receiver, redis_url):
    (office.home / "books").mkdir()
    task = f'[subscribers.app]\nkind = "celery"\nbroker_url = "{redis_url}"\n'
    with Clamd() as clamd, Providers(lambda _: {"ok": True}) as providers:
        variables = {**receiver.environment, **providers.environment("groq"), "POSTROOM_CLAMD_URL": clamd.url}
        office.configure(f'{FOLDER}{task}task = "t"\nqueue = "doctored"', REDIS_URL=redis_url, **variables)
        found = findings(office.environment)
    tried = [
        "database",
        "redis",
        "storage",
        "malware",
        "ocr",
        "subscriber webhook",
        "subscriber app",
        "subscriber books",
    ]
    assert {found[name][:2] for name in (*tried, *(f"model {name}" for name in providers.asked()))} == {"ok"}
    assert len(providers.requests) == 2
    assert (failures(found), receiver.requests, broker.connect(redis_url).exists("doctored")) == (set(), [], 0)
    assert [*office.runtime.blobs.listing(), *(office.home / "books").iterdir()] == []


def test_every_failure_is_found_in_one_run_with_its_remedy_and_no_secret(tmp_path):
    dead = f"127.0.0.1:{free_port()}"
    (tmp_path / "postroom.toml").write_text(
        f'{FOLDER}actions = ["goods.redy"]\n'
        f'[subscribers.app]\nkind = "celery"\nbroker_url = "redis://:hunter2@{dead}"\ntask = "t"\n'
        f'[subscribers.rabbit]\nkind = "celery"\nbroker_url = "amqp://a:hunter2@{dead}"\ntask = "t"\n'
        f'[storage]\nurl = "s3://mail"\nendpoint = "http://{dead}"\naccess_key = "a"\nsecret_key = "hunter2"\n'
        '[models.steps]\ndefault = "groq:retired"\n'
    )
    with Providers(lambda _: Fault(401)) as providers:
        found = findings(
            {
                **providers.environment("groq"),
                "POSTROOM_HOME": str(tmp_path),
                "DATABASE_URL": f"postgresql://a:hunter2@{dead}/b",
                "REDIS_URL": f"redis://:hunter2@{dead}",
                "POSTROOM_CLAMD_URL": f"tcp://{dead}",
                "POSTROOM_LMTP_URL": f"lmtp://127.0.0.1:{free_port()}",
                "POSTROOM_WEBHOOK_URL": f"http://{dead}/hunter2",
                "POSTROOM_WEBHOOK_SECRET": SECRET,
            }
        )
    remedies = {
        "database": "DATABASE_URL",
        "redis": "REDIS_URL",
        "storage": "storage.endpoint",
        "malware": "POSTROOM_CLAMD_URL",
        "model groq:retired": "GROQ_API_KEY",
        "sender authentication": "POSTROOM_AUTHSERV_ID",
        "subscriber books": "Make the folder",
        "subscriber app": "broker_url",
        "subscriber rabbit": "broker_url",
        "subscriber webhook": "Check its url",
        "actions of books": "Did you mean goods.ready?",
    }
    assert {name for name in failures(found) if remedies.get(name, "no remedy") in found[name]} == remedies.keys()
    assert "hunter2" not in str(found)


def test_a_host_that_shares_the_database_but_not_the_store_is_told(office, redis_url):
    office.configure(FOLDER)
    office.process(post.ready_mail())
    shutil.rmtree(office.home / "blobs")
    office.configure(REDIS_URL=redis_url)
    with broker.connect(redis_url) as client:
        client.zadd(heartbeat.KEY, {"ingestion elsewhere 1": 2**40})
        found = findings(office.environment)
        client.delete(heartbeat.KEY)
    assert found["stored mail"].startswith("fail 1 of 1 items")
    assert found["shared storage"].startswith("warn this fleet also runs on elsewhere")
    assert "POSTROOM_SECRET_KEY" in found["shared key"]
    assert "postroom subscribers drop books" in found["deliveries to books"]


def test_the_command_exits_by_its_findings_and_does_not_migrate_a_server(home, new_database, redis_url):
    url = new_database("template0")
    variables = {"DATABASE_URL": url, "REDIS_URL": redis_url, "POSTROOM_LMTP_URL": f"lmtp://127.0.0.1:{free_port()}"}
    found = {line["name"]: line for line in home.lines("doctor", "--json", code=1, POSTROOM_CLAMD="x", **variables)}
    assert [name for name, line in found.items() if line["level"] == "fail"] == ["sender authentication"]
    assert "Did you mean POSTROOM_CLAMD_URL" in found["POSTROOM_CLAMD"]["detail"]
    engine = database.create(url)
    with engine.connect() as connection:
        assert connection.scalar(text("SELECT to_regclass('items')")) is None
    engine.dispose()
