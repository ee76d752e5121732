from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from games.tournaments.rules.calendar import next_start
from tests.support.players import errors, ok, problem
from tests.support.tournaments import Cup


def weekly(organiser, entrants=(), **more):
    starts_at = (timezone.now() + timedelta(hours=1)).replace(microsecond=0).isoformat()
    return Cup(organiser, entrants, starts_at=starts_at, repeat="Weekly", time_zone="asia/tokyo", **more)


def following(cup):
    """The same `Cup`, moved on to the next of its series."""
    cup.id = ok(cup.organiser.get(f"/series/{cup.look()['series']}"))["next"]
    cup.path = f"/tournaments/{cup.id}"
    return cup


@pytest.mark.parametrize(
    ("zone", "days", "local", "starts"),
    [
        ("Europe/London", 7, time(18), ["2027-03-23T18:00", "2027-03-30T17:00", "2027-04-06T17:00"]),
        ("America/New_York", 1, time(2, 30), ["2027-03-13T07:30", "2027-03-14T07:30", "2027-03-15T06:30"]),
        ("America/New_York", 1, time(1, 30), ["2027-11-06T05:30", "2027-11-07T05:30", "2027-11-08T06:30"]),
        ("America/Nuuk", 1, time(23, 30), ["2027-03-27T01:30", "2027-03-28T01:30", "2027-03-29T00:30"]),
    ],
)
def test_the_next_is_at_the_same_local_hour_across_a_change_of_clocks(zone, days, local, starts):
    starts = [datetime.fromisoformat(each).replace(tzinfo=UTC) for each in starts]
    assert [next_start(last, days, local, ZoneInfo(zone), last) for last in starts[:-1]] == starts[1:]


def test_weeks_that_the_service_was_down_for_are_skipped():
    last = datetime(2027, 1, 5, 18, tzinfo=UTC)
    assert next_start(last, 7, time(18), ZoneInfo("UTC"), last + timedelta(days=20)) == last + timedelta(
        days=21
    )


def test_each_start_makes_the_next_and_a_table_adds_them_up(api, ada, bob, eve):
    cup = weekly(ada, [bob, eve], description="Bring biscuits")
    ok(ada.put(f"{cup.path}/organisers/eve"))
    first = cup.start().look()
    path = f"/series/{first['series']}"
    assert ok(api.get(path))["running"] == cup.id
    second = following(cup.play_out()).look()
    same = ["name", "description", "series", "rounds", "co_organisers", "options", "time_zone"]
    assert [second[name] for name in same] == [(first | {"rounds": None})[name] for name in same]
    assert datetime.fromisoformat(second["starts_at"]) - datetime.fromisoformat(
        first["starts_at"]
    ) == timedelta(7)
    assert (second["entrants"], second["time_zone"]) == (0, "Asia/Tokyo")

    for player in (ada, bob):
        ok(cup.enter(player))
    cup.start().play_out(min)
    assert [
        (row["username"], row["points"], row["tournaments"], row["tournaments_won"], row["wins"])
        for row in ok(api.get(f"{path}/standings"))["results"]
    ] == [("bob", 2, 2, 2, 2), ("ada", 0, 1, 0, 0), ("eve", 0, 1, 0, 0)]
    assert len(ok(api.get(f"{path}/tournaments"))["results"]) == 3
    assert problem(api.get("/series/none")) == (404, "not_found")


@pytest.mark.parametrize("more", [{}, {"format": "arena", "minutes": 5}])
def test_it_stops_when_nobody_comes_three_times(ada, more):
    cup, held = weekly(ada, **more), 0
    while cup.id:
        following(cup.reach_its_time())
        held += 1
    assert held == 3


@pytest.mark.parametrize(
    "stop", [lambda cup: cup.act(cup.organiser, "cancel"), lambda cup: cup.edit(repeat=None)]
)
def test_its_organiser_can_stop_it(ada, bob, stop):
    cup = weekly(ada, [ada, bob])
    ok(stop(cup))
    assert following(cup.reach_its_time()).id is None


def test_making_one_public_does_not_give_away_the_private_ones_before_it(ada, bob):
    cup = weekly(ada, [ada, bob], visibility="private").start()
    assert errors(cup.edit(repeat=None)) == [("repeat", "fixed")]
    series = ok(following(cup).edit(visibility="public"))["series"]
    assert [each["id"] for each in ok(bob.get(f"/series/{series}/tournaments"))["results"]] == [cup.id]


def test_starting_them_early_is_no_way_round_the_limit(ada, bob):
    cup = weekly(ada, format="arena", minutes=600)
    for _ in range(9):
        ok(cup.enter(ada))
        ok(cup.enter(bob))
        ok(cup.act(ada, "start"))
        following(cup)
    assert problem(cup.act(ada, "start")) == (409, "too_many_tournaments")
