import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import islice
from random import Random

import orjson
import pytest
from django.utils import timezone

from accounts.models import Account, AccountEvent, Token
from core import redis_client, wakeups
from core.server import http_outlet
from core.sql import database_time
from games.play import log as logs
from games.play.closed_accounts import end_games_of
from tests.support.players import PASSWORD, errors, firing, ok, placing, problem, sink_all
from tests.support.service import eventually
from tests.support.sockets import open_stream, read_until
from tests.support.streams import ACCEPT, stream


def test_a_stream_gives_the_log_then_what_follows_and_ends_with_the_game(only_wakeups, api, ada, bob):
    game = ada.create(opponent="player", options={"first_shot": "host"})
    with stream(api, f"/games/{game}/events") as events:
        ok(bob.act(game, "join"))
        for player in (ada, bob):
            ok(player.act(game, "ready"))
        ok(ada.fire(game, "A1"))
        ok(ada.act(game, "leave"))
        heard = list(events)
    assert heard == api.events(game)
    assert len(heard) == 8


def test_asked_again_from_its_end_a_stream_answers_204(api, ada):
    game = ada.create()
    last = ok(ada.act(game, "leave"))["last_event"]
    path = f"/games/{game}/events"
    with stream(ada, path, {"Last-Event-ID": str(last - 1)}, after=0) as events:
        assert [event["type"] for event in events] == ["game_ended"]
    ok(api.get(path, {**ACCEPT, "Last-Event-ID": str(last)}), 204)
    assert problem(api.get(path, {**ACCEPT, "Last-Event-ID": str(last + 1)})) == (410, "cursor_expired")
    assert errors(api.get(path, {**ACCEPT, "Last-Event-ID": "x"})) == [("Last-Event-ID", "invalid")]


@pytest.mark.parametrize("seed", range(3))
def test_a_client_that_drops_and_resumes_at_random_sees_each_event_once_in_order(api, ada, bob, seed):
    rng, game, heard, resumed = Random(seed), firing(ada, bob), [], 0
    with ThreadPoolExecutor() as threads:
        played = threads.submit(sink_all, game, ada, bob)
        while not heard or heard[-1]["type"] != "game_ended":
            with stream(bob, f"/games/{game}/events", {"Last-Event-ID": str(len(heard))}) as events:
                heard += islice(events, rng.randrange(8))
            resumed += 1
            time.sleep(rng.random() / 50)
        played.result()
    assert heard == api.events(game)
    assert resumed > 5


def test_a_log_longer_than_a_page_is_streamed_whole(only_wakeups, api, ada, bob, monkeypatch):
    game = firing(ada, bob)
    ok(ada.act(game, "leave"))
    whole = api.events(game)
    monkeypatch.setattr(logs.game_events, "__defaults__", (0, 2))
    assert ok(api.get(f"/games/{game}/events")) == {"events": whole[:2], "last_event": 2}
    with stream(api, f"/games/{game}/events") as events:
        assert list(events) == whole


def test_a_lost_wakeup_only_delays(api, ada, bob, monkeypatch):
    game = firing(ada, bob)
    with stream(api, f"/games/{game}/events", after=6) as events:
        monkeypatch.setattr(wakeups, "publish", lambda *_: None)
        ok(ada.fire(game, "A1"))
        assert next(events)["shot"]["square"] == "A1"


def test_with_no_wakeup_an_accounts_stream_still_hears_and_a_revoked_one_still_closes(ada, bob, monkeypatch):
    reader = ada.with_token()
    monkeypatch.setattr(wakeups, "publish", lambda *_: None)
    with stream(ada, "/me/events") as kept, stream(reader, "/me/events") as revoked:
        ok(reader.delete("/tokens/current"))
        assert list(revoked) == []
        bob.create(invite="ada")
        assert next(kept)["type"] == "challenged"


def test_wakeups_from_other_processes_may_come_twice_or_out_of_order(
    only_wakeups, api, ada, bob, monkeypatch
):
    game, withheld = firing(ada, bob), []
    with stream(api, f"/games/{game}/events", after=6) as events:
        eventually(lambda: f"game:{game}" in wakeups.subscribed, "the subscription")
        monkeypatch.setattr(wakeups, "publish", lambda *wakeup: withheld.append(wakeup))
        ok(ada.fire(game, "A1"))
        ok(bob.fire(game, "A1"))
        ok(ada.act(game, "leave"))
        for topic, told in [*withheld[2::-1], *withheld]:
            redis_client.client().publish(wakeups.channel_of(topic), b"another process." + orjson.dumps(told))
        assert [event["id"] for event in events] == [7, 8, 9]


def test_a_quiet_stream_has_comments_and_can_be_read_from_any_origin(web, ada, monkeypatch):
    monkeypatch.setattr(http_outlet, "COMMENT_EVERY", 0.05)
    with open_stream(web.port, f"/games/{ada.create()}/events") as connection:
        received = read_until(connection, b": still here")
    assert b"access-control-allow-origin: *" in received
    assert b"\nevent:" not in received


def test_a_strangers_stream_ends_when_a_private_table_fills(only_wakeups, ada, bob, eve):
    game = ada.create(opponent="player", visibility="private")
    with stream(eve, f"/games/{game}/events") as strangers, stream(bob, f"/games/{game}/events") as joiners:
        ok(bob.act(game, "join"))
        ok(bob.act(game, "leave"))
        assert [len(list(events)) for events in (strangers, joiners)] == [1, 4]


@pytest.mark.parametrize(
    "revoke",
    [
        lambda owner, reader: reader.delete("/tokens/current"),
        lambda owner, reader: owner.put(
            "/me/password", {"current_password": PASSWORD, "password": "another one"}
        ),
    ],
    ids=["signing out", "a new password"],
)
def test_revoking_a_token_closes_its_streams_alone(only_wakeups, ada, bob, revoke):
    game, reader = placing(ada, bob), ada.with_token()
    path = f"/games/{game}/events"
    with (
        stream(reader, path, after=3) as revoked,
        stream(reader, "/me/events", after=1) as news,
        stream(ada, path, after=3) as kept,
    ):
        ok(revoke(ada, reader))
        ok(bob.act(game, "leave"))
        assert [len(list(events)) for events in (revoked, news, kept)] == [0, 0, 1]


def test_a_stream_ends_when_its_token_expires(ada):
    with stream(ada, "/me/events") as events:
        Token.objects.update(expires_at=database_time())
        assert list(events) == []


def test_an_accounts_streams_all_hear_and_outlast_a_games_end(only_wakeups, ada, bob):
    with ExitStack() as stack:
        both = [stack.enter_context(stream(bob, "/me/events")) for _ in range(2)]
        first = ada.create(invite="bob")
        ok(bob.act(first, "decline"))
        assert [event["type"] for event in islice(both[0], 2)] == ["challenged", "game_ended"]
        second = ada.create(invite="bob")
        assert next(both[0])["game"] == second
        assert list(islice(both[1], 3)) == bob.news()


def test_an_accounts_log_starts_at_the_oldest_event_kept(ada):
    for _ in range(3):
        ada.create()
    AccountEvent.objects.filter(number=1).delete()
    assert [event["id"] for event in ada.news()] == [event["id"] for event in ada.news(after=1)] == [2, 3]
    assert (
        problem(ada.get("/me/events", after=0))
        == problem(ada.get("/me/events", after=4))
        == (410, "cursor_expired")
    )
    AccountEvent.objects.all().delete()
    assert ok(ada.get("/me/events")) == {"events": [], "last_event": ok(ada.get("/me"))["last_event"]}


def test_a_suspended_player_hears_their_game_end_and_nothing_else(only_wakeups, ada, bob, eve):
    own, others, account_id = placing(ada, bob), placing(bob, eve), ada.account["id"]
    with (
        stream(ada, f"/games/{own}/events", after=3) as playing,
        stream(ada, f"/games/{others}/events", after=3) as watching,
    ):
        Account.objects.filter(id=account_id).update(suspended_at=timezone.now())
        wakeups.wake(wakeups.access_topic(account_id))
        assert list(watching) == []
        assert problem(ada.get(f"/games/{own}/events", ACCEPT)) == (403, "suspended")
        end_games_of(account_id)
        assert [event["result"]["reason"] for event in playing] == ["adjudicated"]
