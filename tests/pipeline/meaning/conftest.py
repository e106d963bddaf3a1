import pytest

from tests.support.hub import serving


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """With an empty cache."""
    with serving() as server:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("POSTROOM_CACHE", str(tmp_path / "cache"))
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        yield server
