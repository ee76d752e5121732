"""A player's skill, and the review of a game."""

import pytest
from seabattle_client import Client

from games.models import Analysis, Seat
from games.skill import measuring
from tests.games.records.test_records import analysed
from tests.support import tasks
from tests.support.clock import sweep_after
from tests.support.fleets import OCCUPIED, OPEN_WATER
from tests.support.players import errors, firing, ok, sink_all

SEARCH = [f"{column}{row}" for row in (7, 9) for column in "ACEGI"]


def exchange(first, second, squares, others=OPEN_WATER, **options):
    """A game that is left live."""
    game = firing(first, second, **options)
    for square, other in zip(squares, others, strict=False):
        ok(first.fire(game, square))
        ok(second.fire(game, other))
    return game


def played(first, second, squares=SEARCH, **options):
    game = exchange(first, second, squares, **options)
    ok(second.act(game, "leave"))
    return game


def skill_of(player, viewer=None, **query):
    return ok((viewer or player).get(f"/players/{player.username}/skill", **query))


def measured(player, viewer=None, **query):
    while Seat.objects.filter(measuring.TO_MEASURE).exists():
        tasks.measure_skill()
    return skill_of(player, viewer, **query)


def test_skill_is_null_until_a_game_has_ended_and_been_measured(api, ada, bob):
    nothing = {"shots": None, "interval": None, "level": None}
    before = skill_of(ada, api)
    assert before == {
        "ruleset": "classic",
        "games": 0,
        "pending": 0,
        "over_time": [],
        **nothing,
        "searching": nothing,
        "finishing": nothing,
    }
    game = exchange(ada, bob, SEARCH)
    assert measured(ada, api) == measured(ada) == before
    ok(bob.act(game, "leave"))
    assert skill_of(ada) == before | {"pending": 1}

    found = measured(ada, api)
    assert (found["games"], found["pending"], len(found["over_time"])) == (1, 0, 1)
    assert found["interval"][0] < found["shots"] < found["interval"][1]
    assert found["searching"]["shots"] + found["finishing"]["shots"] == pytest.approx(
        found["shots"], abs=0.02
    )
    assert found["shots"] < skill_of(bob)["shots"], "every other square is better than every one"
    exchange(ada, bob, OPEN_WATER[:12])
    assert measured(ada, api) == found, "a live game changes nothing"


def test_whether_the_last_shot_hit_makes_no_difference(api, ada, bob):
    eve = api.account()
    for player, corner in ((ada, "A1"), (eve, "J1")):
        played(player, bob, [*(f"{column}{row}" for row in (7, 9) for column in "ACEFHJ"), corner])
    assert [Seat.objects.get(account=each.account["id"]).hits for each in (ada, eve)] == [1, 0]
    assert measured(ada)["shots"] == skill_of(eve)["shots"]


def test_private_games_count_for_their_owner_and_the_filters_apply(api, ada, bob):
    eve = api.account()
    played(ada, bob)
    played(ada, eve, visibility="private")
    assert [measured(ada, viewer)["games"] for viewer in (ada, eve, api)] == [2, 1, 1]
    queries = [{"opponent": "bob"}, {"result": "lost"}, {"ranked": True}, {"ruleset": "ten_ship"}]
    assert [skill_of(ada, **query)["games"] for query in queries] == [1, 0, 0, 0]
    assert skill_of(ada, api, opponent=eve.username)["games"] == 0
    assert errors(ada.get("/players/ada/skill", ruleset="salvo"))[0][0] == "ruleset"


def test_the_timers_shots_are_not_the_players(ada, bob):
    game = exchange(ada, bob, SEARCH[:9])
    sweep_after(31)
    ok(bob.act(game, "leave"))
    assert Seat.objects.get(game=game, account=ada.account["id"]).shots == 10
    assert (measured(ada)["games"], skill_of(ada)["pending"]) == (0, 0)


def test_a_backlog_is_shared_out_and_a_game_that_fails_is_not_tried_for_ever(api, ada, bob, monkeypatch):
    eve = api.account()
    played(eve, api.guest())
    for _ in range(2):
        played(ada, bob)
    order = []
    monkeypatch.setattr("games.records.ended_seats.SECONDS_A_ROUND", 600)
    monkeypatch.setattr(measuring, "shots_of", lambda *args: 1 / 0)
    real = measuring._measure
    monkeypatch.setattr(measuring, "_measure", lambda *seat: order.append(seat[1]) or real(*seat))
    assert (measured(ada)["games"], skill_of(ada)["pending"]) == (0, 0)
    assert len(order) == 6
    assert len(set(order[:4])) == 4


def test_a_review_parts_a_game_into_choices_and_luck(ada, bob):
    game = firing(ada, bob)
    for square, other in zip(["J9", "I10", "J10"], ["E7", "F8", "G9"], strict=True):
        ok(ada.fire(game, square))
        ok(bob.fire(game, other))
    sink_all(game, ada, bob)
    document = analysed(ada, game)
    winner, loser = document["players"]
    assert winner["played_like"] + winner["luck_added"] == pytest.approx(3 + len(OCCUPIED["classic"]))
    assert winner["luck_added"] < -20
    assert loser["luck_added"] > 0

    worst = winner["costliest"][0]
    assert (len(winner["costliest"]), worst["number"], worst["chances"][9][9]) == (3, 5, 0)
    assert worst["cost"] == pytest.approx(1, abs=0.15)
    assert max(map(max, worst["chances"])) == pytest.approx(document["shots"][4]["best_chance"], abs=0.001)
    assert [document["shots"][index]["shots_left"] for index in (0, -1)] == [pytest.approx(44, abs=1.5), 0]
    assert winner["fleet_shots"] < document["random_fleet_shots"] - 4, "its ships are in one corner"

    # As 0.2.0 stored it.
    plain = [
        {name: shot[name] for name in ("number", "chance", "best_chance", "best_square")}
        for shot in document["shots"]
    ]
    Analysis.objects.update(document={"shots": plain, "players": []})
    assert [shot["shots_left"] for shot in ok(bob.get(f"/games/{game}/analysis"), 200)["shots"]] == [
        None
    ] * len(plain)
    tasks.analyse(game)
    assert ok(bob.get(f"/games/{game}/analysis")) == document


def test_under_casual_rules_a_review_has_only_the_shots_that_fell_shortest(ada, bob):
    game = firing(ada, bob, "salvo")
    ok(ada.salvo(game, ["J10", "E6", "A10", "F6", "J1"]))
    ok(bob.act(game, "leave"))
    review = analysed(ada, game)["players"][0]
    assert {(each["number"], each["cost"]) for each in review["costliest"]} == {
        (1, None),
        (3, None),
        (5, None),
    }
    assert (review["played_like"], review["luck_added"], review["fleet_shots"]) == (None, None, None)


def test_the_python_client_reads_both(web):
    ada, bob = web.api.account("ada"), web.api.account("bob")
    game = played(ada, bob)
    found, document = measured(ada), analysed(ada, game)
    with Client(web.url, ada.token) as client:
        skill, review = client.skill("ada", opponent="bob"), client.analysis(game).players[0]
    assert ([*skill.interval], skill.searching.level) == (found["interval"], found["searching"]["level"])
    assert (review.played_like, review.costliest[0].number) == (
        pytest.approx(skill.shots, abs=0.06),
        document["players"][0]["costliest"][0]["number"],
    )
