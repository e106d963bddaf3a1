import pytest

from tests.support.inspecting import Desk


@pytest.fixture(scope="session")
def inspect():
    with Desk() as desk:
        yield desk
