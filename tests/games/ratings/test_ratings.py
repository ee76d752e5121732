from datetime import timedelta
from functools import partial

import pytest
from django.db import IntegrityError
from django.db.models import F
from django.utils import timezone

from core.ids import new_id
from games.engine.state import Refused
from games.models import Game, Rating, RatingChange
from games.play import presence
from games.play.finish import annul
from games.play.store import locked
from tests.games.staff.staff import GAMES, Staff
from tests.support import tasks
from tests.support.clock import sweep_after
from tests.support.fleets import FLEETS
from tests.support.players import PASSWORD, ok, sink_all
from tests.support.races import at_once
from tests.support.ranked import age_tickets, ranked, rated_win, rating

NEW = {"rating": 1500, "deviation": 250, "provisional": True, "games": 0, "wins": 0, "losses": 0}


def history(player):
    return ok(player.get(f"/players/{player.username}/ratings"))["results"][::-1]


def board(api, **asked):
    return [row["username"] for row in ok(api.get("/leaderboard", **asked))["results"]]


def annulled(game):
    with locked(game) as table:
        annul(table)


def by_sinking(game, winner, loser):
    for player in (winner, loser):
        ok(player.place(game, FLEETS["classic"], ready=True))
    sink_all(game, winner, loser)


def by_leaving(game, winner, loser):
    ok(loser.act(game, "leave"))


def by_timing_out(game, winner, loser):
    ok(winner.act(game, "ready"))
    for _ in range(3):
        sweep_after(1000)


def by_staying_away(game, winner, loser):
    ok(winner.act(game, "ready"))
    go_away(game, loser)


def go_away(game, loser):
    presence.take_lease("process")
    presence.open_stream(stream := new_id(), game, loser.account["id"], "process")
    presence.close_stream(stream, game)
    sweep_after(70)


@pytest.mark.parametrize("ending", [by_sinking, by_leaving, by_timing_out, by_staying_away])
def test_every_ending_with_a_winner_is_rated_once(api, ada, bob, ending):
    game = ranked(ada, bob)
    ending(game, ada, bob)
    ok(bob.act(game, "leave"))
    sweep_after(1000)

    seen = ada.look(game)
    result, seat = seen["result"], seen["you"]
    assert (result["winner"], result["rated"], result["unrated_because"]) == (seat, True, None)
    assert result["rating_changes"][seat] == {"seat": seat, "before": 1500, "after": 1607}
    assert result == api.events(game)[-1]["result"]
    assert rating(bob) == {**NEW, "rating": 1393, "deviation": 218, "games": 1, "losses": 1}
    assert rating(bob, "ten_ship") == NEW
    assert [(change["game"], change["before"], change["after"]) for change in history(bob)] == [
        (game, 1500, 1393)
    ]
    told = bob.news()[-1]
    assert (told["type"], told["ruleset"], told["before"], told["after"]) == (
        "rating_changed",
        "classic",
        1500,
        1393,
    )


@pytest.mark.parametrize("reason", ["timeout", "disconnected"])
def test_a_game_in_which_nobody_moved_is_not_rated(api, ada, bob, reason):
    game = ranked(ada, bob)
    if reason == "disconnected":
        go_away(game, bob)
    for _ in range(2):
        sweep_after(1000)
    result = api.look(game)["result"]
    assert (result["reason"], result["rated"], result["unrated_because"]) == (reason, False, "no_play")
    assert (rating(ada), rating(bob), history(bob)) == (NEW, NEW, [])
    assert "no play" in Staff(api.account(), superuser=True).page(GAMES)


def test_an_award_is_rated_though_nobody_moved(api, ada, bob):
    game = ranked(ada, bob)
    Staff(api.account(), superuser=True).did("award", game, winner=0)
    assert api.look(game)["result"]["rated"]


def test_the_database_refuses_a_second_change_or_reversal(ada, bob):
    annulled(rated_win(ada, bob))
    assert RatingChange.objects.count() == 4
    for change in RatingChange.objects.all():
        change.pk = None
        with pytest.raises(IntegrityError):
            change.save()


def test_both_leaving_at_once_rates_the_game_once(ada, bob):
    game = ranked(ada, bob)
    at_once(*[partial(player.act, game, "leave") for player in (ada, bob, ada, bob)])
    assert sorted(rating(player)["rating"] for player in (ada, bob)) == [1393, 1607]


def test_ratings_change_from_the_current_value_when_an_annulment_overlaps_a_game(api, ada):
    for _ in range(5):
        earlier, opponent = rated_win(ada, api.account()), api.account()
        at_once(partial(opponent.act, ranked(ada, opponent), "leave"), partial(annulled, earlier))
    changes = history(ada)
    assert len(changes) == 15
    assert [change["before"] for change in changes] == [1500, *(change["after"] for change in changes[:-1])]
    assert changes[-1]["after"] == rating(ada)["rating"]


def test_annulling_takes_the_change_off_once_and_leaves_the_rest(api, ada, bob, eve):
    game = rated_win(ada, bob)
    rated_win(eve, ada)
    before, log = rating(ada), api.events(game)
    annulled(game)
    with pytest.raises(Refused):
        annulled(game)
    assert rating(ada) == {**before, "rating": before["rating"] - 107, "games": 1, "wins": 0}
    result = api.look(game)["result"]
    assert (result["rated"], result["unrated_because"], result["rating_changes"]) == (False, "annulled", [])
    assert (api.events(game), history(ada)[-1]["reason"]) == (log, "annulled")
    assert board(api, provisional=True) == ["eve", "ada"]


def test_a_pairs_rated_games_are_capped_by_the_day_and_the_result_says_so(api, ada, bob, eve):
    for number in range(10):
        assert api.look(rated_win(*(ada, bob)[:: (-1) ** number], [*FLEETS][number % 2]))["result"]["rated"]
    for player in (ada, bob):
        ok(player.put("/queue"))
    age_tickets("waiting_since", 20)
    tasks.pair()
    assert ok(ada.get("/queue"))["status"] == "waiting"

    Game.objects.update(created_at=F("created_at") - timedelta(minutes=1))
    before = rating(ada)
    result = api.look(rated_win(ada, bob))["result"]
    assert (result["rated"], result["unrated_because"], result["rating_changes"]) == (False, "pair_limit", [])
    assert rating(ada) == before
    assert api.look(rated_win(ada, eve))["result"]["rated"]
    RatingChange.objects.update(created_at=F("created_at") - timedelta(hours=24))
    assert api.look(rated_win(ada, bob))["result"]["rated"]


def test_an_unranked_game_says_why_it_did_not_count(ada, bob):
    casual = ada.create(invite="bob")
    ok(bob.act(casual, "join"))
    games = {"computer": ada.create(), "aborted": ada.create(opponent="player"), "casual": casual}
    for why, game in games.items():
        result = ok(ada.act(game, "leave"))["result"]
        assert (result["rated"], result["unrated_because"], result["rating_changes"]) == (False, why, [])
    assert rating(ada) == NEW


def test_a_rating_settles_with_games_and_is_provisional_again_after_time_away(api, ada):
    while rating(ada)["provisional"]:
        assert rating(ada)["deviation"] >= 110
        assert board(api) == []
        rated_win(*(ada, api.account())[:: (-1) ** rating(ada)["games"]])
    assert rating(ada)["deviation"] <= 110
    tasks.clear_old_rows()
    assert board(api) == ["ada"]
    assert Rating.objects.exclude(settled_until=None).count() == 1
    year = timedelta(days=365)
    Rating.objects.update(rated_at=F("rated_at") - year, settled_until=F("settled_until") - year)
    assert (rating(ada)["deviation"] > 200, rating(ada)["provisional"], board(api)) == (True, True, [])
    tasks.clear_old_rows()
    assert (Rating.objects.exclude(settled_until=None).count(), rating(ada)["provisional"]) == (0, True)


def test_each_ruleset_and_kind_has_a_leaderboard_that_the_deleted_leave(api, ada, bob, eve):
    rated_win(ada, bob)
    rated_win(eve, ada, "ten_ship")
    rated_win(api.account("winner", kind="bot"), api.account("loser", kind="bot"))
    assert board(api, provisional="true") == ["ada", "bob"]
    assert board(api, provisional="true", ruleset="ten_ship") == ["eve", "ada"]
    assert board(api, provisional="true", kind="bot") == ["winner", "loser"]
    ranked(ada, eve)
    ok(ada.delete("/me", {"password": PASSWORD}))
    assert board(api, provisional="true") == ["eve", "bob"]


def test_the_leaderboard_and_a_history_are_paged_through_ties(api, ada):
    for _ in range(5):
        rated_win(ada, api.account())
    Rating.objects.exclude(account=ada.account["id"]).update(rating=1400.5, settled_until=timezone.now())

    def pages(path, **asked):
        page = ok(api.get(path, limit=2, **asked))
        yield from page["results"]
        while page["next"]:
            page = ok(api.get(page["next"]))
            yield from page["results"]

    rows = list(pages("/leaderboard", provisional="true"))
    assert [row["rank"] for row in rows] == [1, 2, 3, 4, 5, 6]
    assert (rows[0]["username"], len({row["username"] for row in rows})) == ("ada", 6)
    assert list(pages("/players/ada/ratings")) == history(ada)[::-1]
    assert list(pages("/players/ada/ratings", ruleset="ten_ship")) == []
