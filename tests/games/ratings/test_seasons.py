from datetime import UTC, datetime, timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from games.models import Game, Rating, RatingChange, Season, Seat
from games.ratings import season_counting
from games.ratings.glicko import Strength, rested
from games.ratings.seasons import add_quarters
from tests.games.staff.staff import Staff, in_days, text_of
from tests.support import tasks
from tests.support.players import PASSWORD, errors, ok, problem
from tests.support.ranked import rated_win, rating


@pytest.fixture
def root(api, settings):
    settings.RATE_LIMITS = False
    return Staff(api.account("root"), superuser=True)


@pytest.fixture
def script(root):
    return root.script()


@pytest.fixture
def spring(api):
    Season.objects.create(
        id="spring", name="Spring", starts_at=in_days(-10), ends_at=in_days(10), min_games=2
    )


def days_pass(days):
    span = timedelta(days=days)
    Season.objects.update(starts_at=F("starts_at") - span, ends_at=F("ends_at") - span)
    RatingChange.objects.update(created_at=F("created_at") - span)
    Rating.objects.update(rated_at=F("rated_at") - span)
    for model in (Game, Seat):
        model.objects.update(ended_at=F("ended_at") - span)
    for season in Season.objects.all():
        season.results.update(rated_at=F("rated_at") - span)


def table(api, season="spring", **asked):
    return ok(api.get("/leaderboard", season=season, **asked))["results"]


def ranks(api, season="spring", **asked):
    return [(row["rank"], row["username"]) for row in table(api, season, **asked)]


def trophies(api, name):
    return [(each["season"], each["rank"]) for each in ok(api.get(f"/players/{name}"))["trophies"]]


def test_a_table_has_those_with_enough_games_by_rating_less_its_doubt(api, spring, ada, bob):
    rated_win(ada, bob)
    assert table(api) == []
    rated_win(ada, bob)
    rated_win(api.account("cyd"), bob)
    first, second = table(api, "Current")
    now = rating(ada)
    assert first == {
        "rank": 1,
        "username": "ada",
        "house": False,
        "score": now["rating"] - 2 * now["deviation"],
        **now,
    }
    assert (second["username"], second["losses"]) == ("bob", 3)
    assert table(api, ruleset="ten_ship") == table(api, kind="bot") == []

    page = ok(api.get("/leaderboard", season="spring", limit=1))
    assert ok(api.get(page["next"]))["results"] == table(api, around="bob", limit=1) == [second]
    assert problem(api.get("/leaderboard", season="spring", around="cyd")) == (404, "not_found")
    assert problem(api.get("/leaderboard", season="1066")) == (422, "invalid")
    assert errors(api.get("/leaderboard", season="spring", provisional="true")) == [
        ("provisional", "conflict")
    ]

    days_pass(9)
    idle = table(api)[0]
    assert idle["deviation"] == round(rested(Strength(deviation=first["deviation"]), 9).deviation)
    assert idle["score"] < first["score"]


@pytest.mark.parametrize("read_in_time", [True, False])
def test_an_ended_table_is_kept_however_late_it_is_counted(api, spring, ada, bob, read_in_time):
    for _ in "12":
        rated_win(ada, bob)
    then = rating(ada)
    if read_in_time:
        assert (len(table(api)), trophies(api, "ada")) == (2, [])
    days_pass(40)
    for _ in "123":
        rated_win(bob, ada)
    tasks.clear_old_rows()
    assert (trophies(api, "ada"), trophies(api, "bob")) == ([("spring", 1)], [("spring", 2)])
    first = table(api)[0]
    assert (first["rating"], first["wins"], first["losses"]) == (then["rating"], 2, 0)
    assert first["deviation"] == round(rested(Strength(deviation=then["deviation"]), 10).deviation)
    assert Season.objects.exclude(id="spring").filter(results__account=ada.account["id"], results__losses=3)
    assert rating(ada)["games"] == 5


def test_an_annulment_or_a_correction_ranks_an_ended_season_again(api, spring, script, ada, bob):
    games = [rated_win(ada, bob), rated_win(ada, bob), rated_win(ada, bob)]
    days_pass(11)
    before = table(api)
    ok(script.do(f"/games/{rated_win(bob, ada)}/annul"))
    assert table(api) == before

    seen = ada.look(games[0])
    change = seen["result"]["rating_changes"][seen["you"]]
    ok(script.do(f"/games/{games[0]}/annul"))
    first = table(api)[0]
    assert (first["rating"], first["games"]) == (before[0]["rating"] - change["after"] + change["before"], 2)

    for game in games[1:]:
        ok(script.do(f"/games/{game}/correct", winner=bob.look(game)["you"]))
    assert [(row["username"], row["wins"]) for row in table(api)] == [("bob", 2), ("ada", 0)]
    assert trophies(api, "bob") == [("spring", 1)]
    ok(script.do("/accounts/bob/annul_all"))
    assert (table(api), trophies(api, "bob")) == ([], [])


def test_who_is_out_at_the_end_has_no_rank_and_who_leaves_later_leaves_a_gap(api, spring, script, ada, bob):
    cy, di, ed = map(api.account, ["cyd", "dia", "edd"])
    for winner, wins in [(ada, 5), (bob, 4), (cy, 3), (di, 2)]:
        for _ in range(wins):
            rated_win(winner, ed)
    order = [name for _, name in ranks(api)]
    ok(script.do("/accounts/ada/suspend"))
    order.remove("ada")
    assert ranks(api) == list(enumerate(order, 1))
    days_pass(11)
    kept = ranks(api)
    ok(script.do("/accounts/ada/restore"))
    ok(script.do("/accounts/cyd/mark_as_bot"))
    assert ranks(api) == ranks(api, around="cyd") == kept == list(enumerate(order, 1))
    assert [trophies(api, name) for name in order] == [[("spring", 1)], [("spring", 2)], [("spring", 3)], []]
    ok(bob.request("DELETE", "/me", {"password": PASSWORD}))
    assert ranks(api) == [row for row in kept if row[1] != "bob"]


def test_past_quarters_get_their_tables_a_step_at_a_time(api, ada, bob, monkeypatch):
    monkeypatch.setattr(season_counting, "CHANGES_AT_ONCE", 1)
    for _ in range(10):
        rated_win(ada, bob)
    days_pass(200)
    tasks.clear_old_rows()
    running, *ended = every = ok(api.get("/seasons"))["results"]
    assert (running["status"], {each["status"] for each in ended}) == ("running", {"ended"})
    assert [each["starts_at"] for each in every[:-1]] == [each["ends_at"] for each in ended]
    assert (trophies(api, "ada"), trophies(api, "bob")) == ([(ended[-1]["id"], 1)], [(ended[-1]["id"], 2)])


@pytest.mark.parametrize(("ended", "following"), [(10, ["2030-q4-2", "2031-q1"]), (12, ["2031-q1"])])
def test_quarters_begin_again_after_the_last_season_that_staff_set(api, ended, following):
    end = datetime(2030, ended, 20, tzinfo=UTC)
    Season.objects.create(
        id="2030-q4", name="Cut short", starts_at=datetime(2030, 10, 1, tzinfo=UTC), ends_at=end
    )
    add_quarters(datetime(2031, 1, 1, tzinfo=UTC))
    added = list(Season.objects.order_by("starts_at"))[1:]
    assert [each.id for each in added] == following
    assert (added[0].starts_at, added[-1].ends_at) == (end, datetime(2031, 4, 1, tzinfo=UTC))


def test_staff_set_what_is_to_come_and_cannot_move_the_past(api, spring, root, script):
    def day(number):
        return in_days(number).isoformat()

    def refusal(path, **body):
        response = script.do(path, **body)
        assert problem(response) == (409, "wrong_phase")
        return response.json()["detail"]

    assert "overlap Spring" in refusal("/seasons", name="Term", starts_at=day(5), ends_at=day(50))
    assert "must end after" in refusal("/seasons", name="Term", ends_at=day(5))
    assert "cannot move" in refusal("/seasons/spring/change_season", starts_at=day(1))
    assert "has started" in refusal("/seasons/spring/remove_season")
    assert errors(script.do("/seasons/spring/change_season", ends_at=day(-1))) == [("ends_at", "in_the_past")]
    ok(script.do("/seasons/spring/change_season", ends_at=day(2), min_games=3))
    term = ok(script.do("/seasons", name="Current", starts_at=day(5), ends_at=day(50)))["season"]
    assert (term["id"], term["status"], term["min_games"]) == ("current-2", "upcoming", 10)
    assert "3 games needed" in text_of(root.page("/admin/games/season/spring/"), "entries")

    days_pass(3)
    assert [each["status"] for each in ok(api.get("/seasons"))["results"]] == ["upcoming", "ended"]
    assert "only its name" in refusal("/seasons/spring/change_season", ends_at=day(1))
    assert ok(script.do("/seasons/spring/change_season", name="Lent"))["season"]["name"] == "Lent"
    assert ok(script.do("/seasons/current-2/remove_season"))["season"] is None
    assert timezone.now() - Season.objects.latest("ends_at").starts_at < timedelta(minutes=1)
