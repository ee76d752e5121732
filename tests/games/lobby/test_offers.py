"""When a person's ranked game starts, nobody can start another timed game for them."""

from functools import partial
from unittest.mock import Mock

import pytest
from django.utils import timezone

from games.lobby import paired as offers
from games.matchmaking import actions as pairing
from games.models import Game
from games.play import store
from games.play.store import locked
from tests.support import tasks
from tests.support.players import ok, placing, problem
from tests.support.races import at_once, holding
from tests.support.ranked import age_tickets, ranked


def queue(*players):
    for player in players:
        ok(player.put("/queue"))
    age_tickets("waiting_since", 20)


def statuses(*games):
    return [Game.objects.get(id=game).status for game in games]


def is_matched(player):
    return ok(player.get("/queue"))["status"] == "matched"


def test_tables_challenges_and_rematch_offers_close_and_other_games_stay(ada, bob, eve):
    earlier = ok(eve.act(placing(ada, eve), "leave"))["id"]
    rematch = ok(ada.act(earlier, "rematch"))["id"]
    made = [ada.create(opponent="player", visibility="private"), bob.create(invite="eve"), rematch]
    kept = [ada.create(), placing(ada, eve), eve.create(invite="ada"), eve.create(opponent="player")]
    ranked(ada, bob)
    assert {Game.objects.get(id=game).result["reason"] for game in made} == {"cancelled"}
    assert statuses(*kept) == ["placing", "placing", "waiting", "waiting"]
    assert {event["game"] for event in eve.news() if event["type"] == "game_ended"} == {earlier, *made[1:]}
    assert problem(eve.act(rematch, "join")) == (409, "game_over")
    assert ok(eve.act(earlier, "rematch"))["status"] == "waiting"


def test_a_bots_offers_stay_open(api):
    one, other = api.account(kind="bot"), api.account(kind="bot")
    table = one.create(opponent="player")
    ranked(one, other)
    assert statuses(table) == ["waiting"]


def test_offers_stay_open_unless_the_game_does_start(ada, bob, monkeypatch):
    table = ada.create(opponent="player")
    queue(ada, bob)
    [match] = pairing.choose_matches(now := timezone.now())
    with monkeypatch.context() as patch:
        patch.setattr(store, "create", Mock(side_effect=RuntimeError))
        with pytest.raises(RuntimeError):
            pairing.start_matches([match], now)
    ok(bob.delete("/queue"))
    pairing.start_matches([match], now)
    assert (statuses(table), is_matched(ada)) == (["waiting"], False)


def test_a_locked_table_puts_off_its_hosts_pairing_and_holds_up_nobody(ada, bob):
    table = ada.create(opponent="player")
    queue(ada, bob)
    with locked(table):
        at_once(tasks.pair)
    assert not is_matched(ada)
    tasks.pair()
    assert (statuses(table), is_matched(ada)) == (["aborted"], True)


def test_a_locked_account_puts_off_its_own_pairing_and_no_other(api, ada, bob):
    bots = [api.account(kind="bot") for _ in range(2)]
    queue(ada, bob, *bots)
    with holding("SELECT FROM accounts_account WHERE id = %s FOR UPDATE", ada.account["id"]):
        tasks.pair()
    assert [is_matched(each) for each in (ada, bob, *bots)] == [False, False, True, True]
    tasks.pair()
    assert is_matched(ada)


def test_a_challenge_to_a_locked_account_is_not_left_open_beside_a_ranked_game(ada, bob, eve):
    challenge = ada.create(invite="eve")
    queue(ada, bob)
    with holding("SELECT FROM accounts_account WHERE id = %s FOR UPDATE", eve.account["id"]):
        tasks.pair()
    assert not is_matched(ada)
    tasks.pair()
    assert (statuses(challenge), is_matched(ada)) == (["aborted"], True)


def test_a_table_opened_during_the_pairing_is_not_missed(ada, bob, monkeypatch):
    made, lock_accounts = [], offers.lock_free_accounts

    def open_a_table_first(ids):
        made.extend(at_once(partial(ada.create, opponent="player")))
        return lock_accounts(ids)

    queue(ada, bob)
    with monkeypatch.context() as patch:
        patch.setattr(offers, "lock_free_accounts", open_a_table_first)
        pairing.start_matches(pairing.choose_matches(now := timezone.now()), now)
    tasks.pair()
    assert (statuses(*made), is_matched(ada)) == (["aborted"], True)


def test_a_join_that_races_the_pairing_comes_before_it_or_is_refused(api, eve):
    for _ in range(8):
        host, other = api.account(), api.account()
        table = host.create(invite="eve")
        queue(host, other)
        joined, _ = at_once(partial(eve.act, table, "join"), tasks.pair)
        tasks.pair()
        assert is_matched(host)
        assert (joined.status_code, *statuses(table)) in [(200, "placing"), (409, "aborted")]
        if joined.is_success:
            started = [event["game"] for event in host.news() if event["type"] == "game_started"]
            assert started[0] == table


def test_a_table_that_cannot_be_read_stops_no_pairing(ada, bob):
    broken, sound = ada.create(opponent="player"), ada.create(opponent="player")
    Game.objects.filter(id=broken).update(state={"version": 99})
    ranked(ada, bob)
    assert statuses(broken, sound) == ["waiting", "aborted"]


def test_in_a_batch_only_the_pair_that_cannot_start_waits_and_keeps_its_offers(api):
    players = [api.account() for _ in range(6)]
    tables = [player.create(opponent="player") for player in players]
    queue(*players)
    with locked(tables[0]):
        at_once(tasks.pair)
    matched = [is_matched(player) for player in players]
    assert (matched[0], sum(matched)) == (False, 4)
    assert statuses(*tables) == ["aborted" if each else "waiting" for each in matched]
