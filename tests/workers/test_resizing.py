import json
import subprocess
import sys

from ops.embedded import Services
from tests.support import busy_pool


def test_a_pool_under_a_backlog_shrinks_loses_no_worker_and_reports_its_size(tmp_path):
    with Services(tmp_path) as services:
        services.use(services.redis)
        command = [sys.executable, "-m", busy_pool.__name__, services.redis.url()]
        done = subprocess.run(command, capture_output=True, text=True, timeout=240, check=True)
    assert json.loads(done.stdout.splitlines()[-1]) == {"failures": [], "reported": busy_pool.SIZES}
