import pytest

from core.server import router


@pytest.fixture
def api(web):
    return web.api


@pytest.fixture
def only_wakeups(monkeypatch):
    """Ask for this before `web`: listeners then hear nothing unless they are woken."""
    monkeypatch.setattr(router, "LOOK_EVERY", 3600)
