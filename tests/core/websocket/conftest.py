from contextlib import ExitStack

import pytest

from tests.games.staff.staff import Staff
from tests.support.websocket import Socket


@pytest.fixture
def api(web):
    return web.api


@pytest.fixture
def socket_of(web):
    """Opens a socket for a player, or for a visitor, until the test ends."""
    with ExitStack() as stack:
        yield lambda player=None, **how: stack.enter_context(Socket(web.url, player and player.token, **how))


@pytest.fixture
def suspend(api):
    return lambda player: Staff(api.account(), superuser=True).did("suspend", player)
