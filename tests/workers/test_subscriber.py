import base64
import json

from ops.embedded import Services
from tests.support import post
from tests.support.home import free_port
from workers import broker


def test_an_event_waits_out_its_brokers_outage_and_is_not_spelled_out_in_the_headers(office, tmp_path, monkeypatch):
    monkeypatch.setenv("CELERY_BROKER_URL", f"redis://127.0.0.1:{free_port()}")
    with Services(tmp_path) as owner:
        owner.use(owner.redis)
        office.configure(
            f'[subscribers.app]\nkind = "celery"\nbroker_url = "{owner.redis.url()}"\ntask = "erp.book"\n'
            'transport_options = { global_keyprefix = "erp:" }'
        )
        office.process(post.ready_mail())
        owner.redis.stop()
        office.process(post.ready_mail("PO-26-1003"))
        assert [job.error_type for job in office.jobs(stage="delivery")] == [None, "broker_unreachable"]
        owner.tend()
        office.hurry()
        office.work()
        with broker.connect(owner.redis.url()) as client:
            message = json.loads(client.lindex("erp:celery", 0))
    event = office.events()[-1]
    assert json.loads(base64.b64decode(message["body"]))[0] == [event]
    assert (message["headers"]["task"], message["headers"]["id"]) == ("erp.book", event["id"])
    assert "PO-26-1003" not in str(message["headers"])
