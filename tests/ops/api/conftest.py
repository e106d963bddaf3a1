import uuid

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from models.scopes import Scope
from ops.api import create_api
from pipeline.review.accounts.tokens import add_token


@pytest.fixture
def client_with(office):
    """Makes a client whose token has these scopes. With none, it has no token."""
    apps = {}

    def make(*scopes, name=None):
        if office.runtime not in apps:
            apps[office.runtime] = FastAPI(openapi_url=None)
            apps[office.runtime].mount("/api", create_api(office.runtime))
        client = TestClient(apps[office.runtime], base_url="http://127.0.0.1")
        if scopes:
            with office.engine.begin() as connection:
                client.token = add_token(connection, name or uuid.uuid4().hex, scopes, by="ann")
            client.headers["authorization"] = f"Bearer {client.token}"
        return client

    return make


@pytest.fixture
def client(client_with):
    return client_with(*Scope, name="erp")
