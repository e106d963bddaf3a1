"""A real S3 server on loopback: SeaweedFS, from conda-forge."""

import json
import socket
import subprocess
import uuid
from contextlib import ExitStack, contextmanager, suppress

from botocore.exceptions import BotoCoreError, ClientError

from pipeline.core.blobs.s3 import connect
from pipeline.core.programs import provide
from pipeline.core.settings.storage import StorageSettings
from tests.support.home import eventually

ACCESS_KEY, SECRET_KEY = "postroom-tests", "a-key-that-only-tests-use"
#: No developer's own profile is read, and no metadata service is asked.
ISOLATED = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": "/dev/null",
    "AWS_SHARED_CREDENTIALS_FILE": "/dev/null",
}


class Seaweed:
    def __init__(self, endpoint, folder):
        self.keys = {"endpoint": endpoint, "region": "us-east-1", "access_key": ACCESS_KEY, "secret_key": SECRET_KEY}
        self.client = connect(StorageSettings(url="s3://any", **self.keys), folder)
        self.bucket = "mail"

    def settings(self, **changes):
        """Each call gives a prefix of its own."""
        return {"url": f"s3://{self.bucket}/{uuid.uuid4().hex}", **self.keys, **changes}

    def environment(self):
        return {**ISOLATED, **{f"POSTROOM_STORAGE_{name.upper()}": value for name, value in self.settings().items()}}

    def is_ready(self):
        with suppress(BotoCoreError, ClientError):
            if not self.client.list_buckets()["Buckets"]:
                self.client.create_bucket(Bucket=self.bucket)
            return self.client.put_object(Bucket=self.bucket, Key="ready", Body=b"x" * 4096)
        return False


@contextmanager
def seaweed(folder):
    program = provide("seaweedfs", "seaweedfs 4.*") / "bin" / "weed"
    credentials = [{"accessKey": ACCESS_KEY, "secretKey": SECRET_KEY}]
    identity = {"name": "tests", "credentials": credentials, "actions": ["Admin", "Read", "Write", "List"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    names = [f"{server}.port{kind}" for server in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
    with ExitStack() as held:
        ports = {name: held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for name in names}
    options = {
        **ports,
        **dict.fromkeys(["ip", "ip.bind", "s3.ip.bind"], "127.0.0.1"),
        "dir": folder,
        "s3": "true",
        "s3.config": folder / "s3.json",
        "s3.port.iceberg": 0,
        "master.telemetry": "false",
        "master.volumeSizeLimitMB": 64,
        "volume.max": 32,
        "volume.minFreeSpace": 0,
    }
    command = [program, "server", *(f"-{name}={value}" for name, value in options.items())]
    with (folder / "log").open("w") as log, subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as process:
        try:
            server = Seaweed(f"http://127.0.0.1:{ports['s3.port']}", folder)
            eventually(lambda: process.poll() is not None or server.is_ready(), seconds=240)
            assert process.poll() is None, (folder / "log").read_text()
            yield server
        finally:
            process.kill()
