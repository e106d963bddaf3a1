import pytest

from tests.support.corpus import Clock, empty, sample


@pytest.fixture
def root(tmp_path):
    return tmp_path / "corpus"


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def corpus(root, clock):
    return sample(root, clock)


@pytest.fixture
def bare(root, clock):
    return empty(root, clock)
