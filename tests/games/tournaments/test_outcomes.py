"""Who may start a rated tournament, and what a tournament says of how it ended."""

from datetime import timedelta

import pytest
from django.utils import timezone

from games.models import Tournament
from games.tournaments import rounds
from tests.support.players import PASSWORD, ok, problem
from tests.support.tournaments import Cup

ADMIN = "/admin/games/tournament/"


def next_week():
    return (timezone.now() + timedelta(days=7)).isoformat()


@pytest.mark.parametrize("announced", [True, False])
def test_an_organiser_cannot_spring_a_rated_start_on_the_entrants(ada, bob, mod, announced):
    cup = Cup(ada, [ada, bob], **({"starts_at": next_week()} if announced else {}))
    assert mod.client.post(f"{ADMIN}{cup.id}/make_rated/", {"reason": "The club's"}).status_code == 302
    assert problem(cup.act(ada, "start")) == (403, "staff_only")
    assert (cup.advance().look()["status"], cup.look()["you_may"]) == (
        "open",
        ["remove", "cancel", "rename", "appoint"],
    )
    cup.reach_its_time()
    assert (cup.look()["status"], cup.look()["you_may"]) == ("running", ["rename", "appoint"])


def test_staff_start_their_rated_tournament_sooner_unless_they_play_in_it(ada, bob, mod):
    cup = Cup(mod.player, [ada, bob, mod.player], rated=True, starts_at=next_week())
    assert problem(cup.act(mod.player, "start")) == (403, "staff_only")
    ok(cup.act(mod.player, "withdraw"))
    assert (cup.look()["you_may"], cup.look(ada)["you_may"]) == (
        ["start", "remove", "cancel", "rename", "edit", "appoint"],
        [],
    )
    assert cup.start().look()["status"] == "running"


def test_staff_who_play_in_their_rated_tournament_cannot_remove_a_rival_or_call_it_off(ada, mod):
    cup = Cup(mod.player, [ada, mod.player], rated=True).reach_its_time()
    for refused in (cup.act(mod.player, "cancel"), cup.act(mod.player, "withdraw", username="ada")):
        assert problem(refused) == (403, "staff_only")


def test_a_game_that_is_called_off_counts_against_nobody(ada, bob):
    cup = Cup(ada, [ada, bob], games_per_match=5).start()
    for _ in range(2):
        cup.lose(cup.live()[0], "bob")
        cup.advance()
    ok(cup.act(ada, "cancel"))
    assert [(row["wins"], row["games"], row["win_share"]) for row in cup.advance().standings()] == [
        (2, 2, 1),
        (0, 2, 0),
    ]


def test_a_winner_who_deletes_their_account_has_still_won(ada, bob, eve):
    cup = Cup(ada, [bob, eve]).start()
    assert not cup.look()["has_winner"]
    cup.play_out()
    ok(bob.delete("/me", {"password": PASSWORD}))
    assert (cup.look()["winner"], cup.look()["has_winner"]) == (None, True)
    assert [(match["winner"], match["winner_seed"]) for match in cup.matches()] == [(None, 1)]


def test_an_open_tournament_goes_with_its_organiser(ada, bob, eve, monkeypatch):
    monkeypatch.setattr(rounds, "SECONDS_A_PASS", 600)
    cup = Cup(ada, [bob]).advance()
    ok(ada.delete("/me", {"password": PASSWORD}))
    assert problem(cup.act(eve, "join")) == (409, "wrong_phase")
    rounds.advance_all()
    assert (cup.look(bob)["status"], cup.look(bob)["cancellation"]) == ("cancelled", "organiser_gone")


def test_a_cancelled_tournament_says_why(ada, mod):
    own, stopped, empty, stale, still_open = cups = [Cup(ada) for _ in range(5)]
    ok(own.act(ada, "cancel"))
    mod.client.post(f"{ADMIN}{stopped.id}/cancel/", {"reason": "Spam"})
    empty.reach_its_time()
    Tournament.objects.filter(id=stale.id).update(created_at=timezone.now() - timedelta(days=91))
    assert [cup.advance().look()["cancellation"] for cup in cups] == [
        "organiser",
        "staff",
        "too_few_entrants",
        "never_started",
        None,
    ]
    assert (own.look()["you_may"], still_open.look()["you_may"]) == (
        [],
        ["start", "remove", "cancel", "rename", "edit", "appoint"],
    )


def test_the_standings_say_what_broke_each_tie(ada, bob, eve):
    cup = Cup(ada, [ada, bob, eve], format="round_robin", games_per_match=3).start()
    # Each wins one match: Eve by three games, and the others by two to one.
    losers = {("ada", "bob"): ["bob", "bob", "ada"], ("bob", "eve"): ["eve", "eve", "bob"]}
    cup.play_out(lambda names: losers.get(tuple(sorted(names)), ["ada"]).pop())
    assert [(row["username"], row["points"], row["ahead_on"]) for row in cup.standings()] == [
        ("eve", 1, "win_share"),
        ("bob", 1, "win_share"),
        ("ada", 1, None),
    ]
    level = Cup(ada, [ada, bob], games_per_match=2).start().play_out(lambda names: names[0])
    assert [row["ahead_on"] for row in level.standings()] == ["seed", None]
    assert [row["ahead_on"] for row in Cup(ada, [ada, bob]).start().play_out().standings()] == [None, None]
