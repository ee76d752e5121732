"""Salvos through the API, and whole games under any rules."""

import pytest

from games.models import Analysis
from games.play.loading import read
from games.records import analysis
from tests.support import tasks
from tests.support.fleets import OCCUPIED, OPEN_WATER
from tests.support.house_rules import table
from tests.support.players import errors, firing, ok, problem, unfired
from tests.support.snapshots import advance, comparable

FIVE = list(OPEN_WATER[:5])


@pytest.fixture
def game(ada, bob):
    return firing(ada, bob, "salvo")


def test_each_square_is_an_ordinary_shot_in_the_log(api, ada, game):
    before = api.look(game)
    assert before["turn"] == {"seat": 0, "number": 1, "shots": 5}
    squares = [OCCUPIED["classic"][0].lower(), *FIVE[1:]]
    fired = ok(ada.salvo(game, squares, 1), 201)
    assert [(shot["number"], shot["result"]) for shot in fired["shots"]] == [
        (1, "hit"), (2, "miss"), (3, "miss"), (4, "miss"), (5, "miss"),
    ]  # fmt: skip
    assert fired["game"]["turn"] == {"seat": 1, "number": 6, "shots": 5}
    events = api.events(game, after=before["last_event"])
    assert [event["shot"] for event in events] == fired["shots"]
    assert comparable(advance(before, events)) == comparable(api.look(game))


def test_a_salvo_happens_once(ada, bob, game):
    first = ok(ada.salvo(game, FIVE, 1), 201)
    ok(bob.salvo(game, FIVE, 6), 201)
    assert ok(ada.salvo(game, FIVE[::-1], 1), 200)["shots"] == first["shots"]
    for squares, number in ((FIVE[:4], 1), (FIVE[1:], 2), (OPEN_WATER[1:6], 1), (FIVE, 6)):
        assert problem(ada.salvo(game, list(squares), number)) == (409, "stale_shot")
    assert problem(ada.fire(game, FIVE[0], 1)) == (409, "stale_shot")
    ok(bob.act(game, "leave"))
    assert ok(ada.salvo(game, FIVE, 1), 200)["shots"] == first["shots"]


def test_a_refused_salvo_fires_nothing_and_tells_nothing(ada, bob, eve, game):
    ok(ada.salvo(game, FIVE))
    assert problem(ada.salvo(game, list(OPEN_WATER[5:10]))) == (409, "not_your_turn")
    ok(bob.salvo(game, FIVE))
    before, four = ada.events(game), list(OCCUPIED["classic"][:4])
    assert problem(ada.salvo(game, [*four, FIVE[0]])) == (409, "already_fired")
    assert errors(ada.salvo(game, [*four, "K1"])) == [("squares[4]", "invalid_square")]
    assert errors(ada.salvo(game, [*four, four[0]])) == [("squares", "repeated")]
    assert errors(ada.salvo(game, four)) == errors(ada.salvo(game, [])) == [("squares", "wrong_count")]
    assert problem(ada.fire(game, four[0])) == (409, "salvo_required")
    assert problem(eve.salvo(game, FIVE)) == (403, "not_a_player")
    assert ada.events(game) == before
    assert problem(ada.salvo(firing(ada, bob), ["A1"])) == (409, "not_salvo")


def test_a_slow_turn_of_several_shots_is_told_of_once(ada, bob):
    options = {"timer": "daily", "first_shot": "host"}
    game = ada.create(opponent="player", rules={"shots": 3}, options=options)
    ok(bob.act(game, "join"))
    for player in (ada, bob):
        ok(player.act(game, "ready"))
    for square in FIVE[:3]:
        ok(ada.fire(game, square))
    for player in (ada, bob):
        assert [event.get("status") for event in player.news() if event["type"] == "your_turn"] == [
            "placing",
            "firing",
        ]


def play_the_computer(player, level, rules):
    """The player fires in reading order."""
    game = player.create(rules=rules, options={"computer": level})
    seen = ok(player.act(game, "ready"))
    while turn := seen["turn"]:
        if turn["seat"] == 1:
            tasks.computer_shot(game, turn["number"])
        elif seen["rules"]["together"]:
            ok(player.salvo(game, unfired(seen)[: turn["shots"]]), 201)
        else:
            ok(player.fire(game, unfired(seen)[0]), 201)
        seen = player.look(game)
    return game


def test_an_analysis_judges_a_salvo_by_what_was_known_before_it(ada):
    game = play_the_computer(ada, "hard", table(5, 5, 3, 2, shots=3, together=True))
    ok(ada.get(f"/games/{game}/analysis"), 202)
    tasks.analyse(game)
    document = ok(ada.get(f"/games/{game}/analysis"), 200)
    own = [shot["number"] for shot in ok(ada.get(f"/games/{game}/shots"))["results"] if shot["seat"] == 0]
    a1, b1, c1 = (document["shots"][number - 1] for number in own[:3])
    assert a1["chance"] < b1["chance"] < c1["chance"] < a1["best_chance"] == c1["best_chance"]
    assert document["estimated"] is False


def test_a_long_analysis_is_worked_out_in_slices_and_says_that_it_is_an_estimate(ada, monkeypatch):
    game = play_the_computer(ada, "normal", table(12, 8, *[3, 2] * 6, shots="afloat", together=True))
    monkeypatch.setattr(analysis, "SECONDS_A_SLICE", 0)
    slices = 0
    while (response := ada.get(f"/games/{game}/analysis")).status_code == 202:
        tasks.analyse(game)
        slices += 1
    document = ok(response)
    assert [shot["number"] for shot in document["shots"]] == list(range(1, read(game).state.next_shot))
    assert (document["estimated"], document["shots"][0]["estimated"]) == (True, True)
    assert (slices > 5, Analysis.objects.get().judged) == (True, None)


def test_a_heat_map_adds_up_the_fleets_of_one_board(ada):
    for rules in (table(6, 5, 2), table(7, 7, 4, 3, 2), table(5, 6, 2), table(5, 6, 3)):
        play_the_computer(ada, "easy", rules)

    def mapped(**asked):
        found = ok(ada.get("/me/heatmap", **asked))
        return found["games"], len(found["squares"]), sum(map(sum, found["squares"]))

    assert [mapped(ruleset="custom"), mapped(ruleset="small"), mapped()] == [(2, 6, 5), (1, 7, 9), (0, 10, 0)]


def test_games_on_one_size_of_board_share_it(ada):
    first, second = (read(ada.create(rules=table(20, 20, length))).state.board for length in (2, 3))
    assert first is second
