import pytest

from tests.support.reviewing import Desk


@pytest.fixture
def desk(office):
    return Desk(office)
