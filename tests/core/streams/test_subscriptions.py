"""A wake-up reaches only the processes that listen for it."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from core import redis_client, wakeups
from core.scheduling.bridge import Bridge
from core.server import router
from tests.support.players import firing, ok
from tests.support.service import eventually
from tests.support.streams import stream


def subscribers(game):
    return redis_client.client().pubsub_numsub(wakeups.channel_of(f"game:{game}"))[0][1]


def a_shot(message):
    return message if message and b"shot_fired" in message["data"] else None


@pytest.fixture
def quick_to_drop(monkeypatch):
    monkeypatch.setattr(router, "LOOK_FOR_IDLE_EVERY", 0.05)


def test_a_process_subscribes_to_a_game_for_as_long_as_it_has_listeners(quick_to_drop, api, ada, bob):
    game = firing(ada, bob)
    assert subscribers(game) == 0
    with stream(api, f"/games/{game}/events"):
        eventually(lambda: subscribers(game) == 1, "the subscription")
    eventually(lambda: subscribers(game) == 0, "its end")


def test_only_what_another_process_listens_for_is_published(api, ada, bob):
    own, shared, unheard = (firing(ada, bob) for _ in range(3))
    with redis_client.client().pubsub(ignore_subscribe_messages=True) as another:
        # A pattern sees all that is published, and counts as no subscriber.
        another.psubscribe(wakeups.channel_of("game:*"))
        another.subscribe(wakeups.channel_of(f"game:{shared}"))
        with stream(api, f"/games/{own}/events"):
            eventually(lambda: f"game:{own}" in wakeups.subscribed and subscribers(shared), "both to listen")
            for game in (own, unheard, shared):
                ok(ada.fire(game, "A1"))
            first = eventually(lambda: a_shot(another.get_message()), "a wake-up")
    assert wakeups.topic_of(first["channel"]) == f"game:{shared}"


def test_what_happened_before_a_subscription_began_is_not_missed(only_wakeups, api, ada, bob, monkeypatch):
    game, call = firing(ada, bob), Bridge._call

    def overtaken(bridge, scope, body, exchange):
        answer = call(bridge, scope, body, exchange)
        if answer.hold and not exchange.again:
            with monkeypatch.context() as patch:
                patch.setattr(wakeups, "publish", lambda *_: None)  # As in another process.
                ok(ada.fire(game, "A1"))
        return answer

    monkeypatch.setattr(Bridge, "_call", overtaken)
    assert [event["id"] for event in api.events(game, after=6, wait=10)] == [7]


def test_onlookers_held_requests_get_a_shot_as_the_view_would_give_it(only_wakeups, web, api, ada, bob):
    game = firing(ada, bob)
    path = f"/games/{game}/events"
    with stream(api, path), ThreadPoolExecutor(3) as threads:
        eventually(lambda: f"game:{game}" in wakeups.subscribed, "the subscription")
        held = [threads.submit(api.get, path, after=6, wait=30) for _ in range(3)]
        web.until_listeners(4)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Bridge, "ask_again", None)
            ok(ada.fire(game, "A1"))
            bodies = [ok(reply.result()) for reply in held]
    assert bodies == [ok(api.get(path, after=6))] * 3
