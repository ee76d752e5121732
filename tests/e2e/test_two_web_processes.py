"""A second real web process beside `serve`'s."""

import signal
from contextlib import ExitStack

import pytest

from core.streams.caps import MAX_PER_ACCOUNT
from core.websocket.connection import MAX_FOLLOWS
from tests.support.fault_run import SecondWeb
from tests.support.players import firing
from tests.support.service import eventually
from tests.support.websocket import Socket

pytestmark = pytest.mark.xdist_group("shared_serve")


def test_they_share_a_cap_and_one_drains_at_a_signal_with_nobody_away(shared_serve):
    service, api = shared_serve
    ada, bob = api.guest(), api.guest()
    game = firing(ada, bob)
    path = f"/games/{game}/events"

    def one_more():
        return ada.get(path, after=6, wait=0.01)

    with SecondWeb(service) as second, ExitStack() as stack:
        second.until_ready()
        there, sockets, left = f"http://127.0.0.1:{second.port}", [], MAX_PER_ACCOUNT
        for url in (there, service.url, service.url):
            sockets.append(socket := stack.enter_context(Socket(url, ada.token)))
            follows = min(MAX_FOLLOWS, left - 1)
            left -= 1 + follows
            for call in range(follows):
                presence = url == there and call == 0
                assert socket.follow(call, f"{path}?presence={presence}", after=6)["status"] == 200
        eventually(lambda: one_more().json().get("limit") == "streams_per_account", "the cap")

        second.process.terminate()
        eventually(lambda: one_more().status_code == 200, "room for the streams that are to move")
        assert api.http.get(f"{there}/readyz").status_code == 503
        assert api.http.get(f"{there}/api/v1/games/{game}").status_code == 200
        assert sockets[0].last_words() == (1012,)
        assert second.process.wait(30) == -signal.SIGTERM
    assert api.events(game, after=6, wait=1) == []
    ada.act(game, "leave")
