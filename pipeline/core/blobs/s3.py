"""Blobs in a bucket of Amazon S3, or of any server that speaks its protocol."""

import base64
import hashlib
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from pipeline.core.blobs.store import Blob, digest_in, name_of, verified
from pipeline.core.errors import Retryable, SetupError
from pipeline.core.settings.storage import StorageSettings

CONNECT_SECONDS = 5

_KEYS = "Check storage.access_key and storage.secret_key"
_REGION = "Check storage.region"
_RIGHTS = "The key needs s3:PutObject, s3:GetObject, s3:DeleteObject and s3:ListBucket"
#: By the server's code for an error, or the client's class.
_ADVICE = {
    "NoSuchBucket": "Make the bucket, or mend storage.url",
    "NoSuchKey": "Every host must have the same storage.url",
    "AccessDenied": _RIGHTS,
    "403": f"{_KEYS}. {_RIGHTS}",
    "InvalidAccessKeyId": _KEYS,
    "SignatureDoesNotMatch": _KEYS,
    "AuthorizationHeaderMalformed": _REGION,
    "PermanentRedirect": _REGION,
    "RequestTimeTooSkewed": "Set this host's clock",
    "NoCredentialsError": "Set storage.access_key and storage.secret_key, or storage.instance_role",
    "SSLError": "Check that the endpoint speaks TLS, and trust its issuer through storage.ca_file",
    "EndpointConnectionError": "Check storage.endpoint, and that the server is up",
    "ConnectTimeoutError": "Check storage.endpoint, and that the server is up",
}


class S3Store:
    def __init__(self, settings: StorageSettings, home: Path) -> None:
        self._settings, self._home = settings, home
        self.place = f"s3://{settings.bucket}/{settings.prefix}".rstrip("/")
        self._lock = threading.Lock()
        self._client: Any = None
        # Two processes that read one socket would get each other's answers.
        os.register_at_fork(after_in_child=self._forget)

    def put(self, data: bytes) -> str:
        """It is sent even if it is there, which mends a damaged copy and makes the blob young again."""
        digest = hashlib.sha256(data).hexdigest()
        # The one checksum that every server verifies.
        checksum = base64.b64encode(hashlib.md5(data, usedforsecurity=False).digest()).decode()
        with self._trying("write to") as client:
            client.put_object(**self._address(digest), Body=data, ContentMD5=checksum)
        return digest

    def get(self, digest: str) -> bytes:
        with self._trying("read from") as client:
            return verified(client.get_object(**self._address(digest))["Body"].read(), digest, self.place)

    def has(self, digest: str) -> bool:
        with self._trying("read from") as client:
            try:
                client.head_object(**self._address(digest))
            except client.exceptions.ClientError as error:
                if error.response["ResponseMetadata"]["HTTPStatusCode"] == 404:
                    return False
                raise
        return True

    def delete(self, digest: str) -> None:
        with self._trying("delete from") as client:
            client.delete_object(**self._address(digest))

    def delete_drafts(self, before: datetime) -> None:
        """There are none: an object appears whole or not at all."""

    def listing(self) -> Iterator[Blob]:
        prefix = self._settings.prefix
        with self._trying("list") as client:
            for page in client.get_paginator("list_objects_v2").paginate(Bucket=self._settings.bucket, Prefix=prefix):
                for entry in page.get("Contents", ()):
                    if digest := digest_in(entry["Key"].removeprefix(prefix)):
                        yield Blob(digest, entry["LastModified"])

    def _address(self, digest: str) -> dict[str, str]:
        return {"Bucket": self._settings.bucket, "Key": self._settings.prefix + name_of(digest)}

    @contextmanager
    def _trying(self, act: str) -> Iterator[Any]:
        from botocore.exceptions import BotoCoreError, ClientError
        from botocore.parsers import ResponseParserError

        try:
            with self._lock:
                client = self._client = self._client or connect(self._settings, self._home)
            yield client
        except SetupError as error:
            raise Retryable("storage_unavailable", f"cannot {act} {self.place}: {error}") from None
        except (BotoCoreError, ClientError, ResponseParserError) as error:
            cause = error.response["Error"].get("Code") if isinstance(error, ClientError) else type(error).__name__
            if _ADVICE.get(cause, "").startswith(_KEYS):
                # The keys may have been replaced in their files.
                self._client = None
            summary = ". ".join(filter(None, [f"cannot {act} {self.place}: {cause}", _ADVICE.get(cause)]))
            raise Retryable("storage_unavailable", summary) from None

    def _forget(self) -> None:
        self._lock, self._client = threading.Lock(), None


def connect(settings: StorageSettings, home: Path) -> Any:
    from botocore.config import Config
    from botocore.session import Session

    session = Session()
    if not settings.instance_role:
        # Outside a cloud, nobody knows who answers at its metadata address.
        session.get_component("credential_provider").remove("iam-role")
    config = Config(
        connect_timeout=CONNECT_SECONDS,
        read_timeout=settings.timeout_seconds,
        # One more try, for a connection that went stale. The ledger does the waiting.
        retries={"mode": "standard", "total_max_attempts": 2},
        defaults_mode="legacy",
        s3={"addressing_style": settings.addressing or ("path" if settings.endpoint else "auto")},
        # Many servers refuse the trailing checksums that the client would otherwise send.
        request_checksum_calculation="when_required",
        response_checksum_validation="when_required",
    )
    try:
        return session.create_client(
            "s3",
            endpoint_url=settings.endpoint,
            region_name=settings.region,
            aws_access_key_id=settings.access_key and settings.access_key.reveal(home).strip(),
            aws_secret_access_key=settings.secret_key and settings.secret_key.reveal(home).strip(),
            verify=settings.ca_file and str(home / settings.ca_file.expanduser()),
            config=config,
        )
    except ValueError:
        raise SetupError("storage.endpoint or storage.region is not one that S3 can have") from None
