"""The runner, with the test as the bot's opponent."""

import pytest
from seabattle_client import Bot, Chart, Placement, errors

from tests.client.gateway import answer, pass_on
from tests.support.clock import sweep_after
from tests.support.fleets import FLEETS, OCCUPIED
from tests.support.players import firing, ok, placing
from tests.support.service import eventually


def knowing(chart):
    return next(square for square in OCCUPIED[chart.rules.name] if square in chart.unfired)


@pytest.fixture
def ada(web):
    return web.api.account("ada", kind="bot")


@pytest.fixture
def bob(web):
    return web.api.account("bob", kind="bot")


def test_a_chart_holds_what_the_shots_have_shown(ada, bob, connect):
    game = firing(ada, bob, after_hit="fire_again")
    for square in ("A5", "B5", "C1", "J10"):
        ok(ada.fire(game, square))
    client = connect(ada)
    chart = Chart(client.game(game), client.rulesets()["classic"])
    assert (chart.hits, chart.misses, chart.afloat) == (["C1"], ["J10"], [5, 4, 3, 3])
    assert ([ship.name for ship in chart.sunk], len(chart.unfired)) == (["destroyer"], 96)
    assert (chart.beside("J1"), chart.beside("B9")) == (["I1", "J2"], ["B8", "A9", "C9", "B10"])


def test_live_games_are_resumed_together_and_count_towards_the_number(ada, bob, connect, background):
    won = firing(ada, bob, after_hit="fire_again")
    ok(ada.fire(won, "A1"))
    stalled = placing(ada, bob, "ten_ship")
    ada.create(opponent="player")
    ended = []
    running = background(Bot(connect(ada), knowing, on_end=ended.append).play_ranked, games=2)
    eventually(lambda: ended and bob.look(stalled)["players"][0]["ready"], "one game to end and one to wait")
    ok(bob.act(stalled, "leave"))
    running.result(60)
    assert [(game.id, game.result.reason) for game in ended] == [(won, "sunk"), (stalled, "left")]


def test_challenges_are_accepted_with_the_bots_own_fleet_up_to_the_limit(ada, bob, connect, background):
    first, second = bob.create(invite="ada"), bob.create(invite="ada")
    bot = Bot(connect(ada), knowing, place=lambda rules: [Placement(**ship) for ship in FLEETS[rules.name]])
    running = background(bot.play_challenges, games=3, at_once=1)
    eventually(lambda: bob.look(first)["players"][-1]["ready"], "the bot to be ready")
    assert bob.look(second)["status"] == "waiting"

    def meet(game):
        eventually(lambda: bob.look(game)["players"][-1]["ready"], "the bot to be ready")
        return ok(bob.act(game, "leave"))["players"][1]["waters"][0]

    assert [meet(first), meet(second), meet(bob.create(invite="ada", ruleset="ten_ship"))] == [
        "SSSSS.....",
        "SSSSS.....",
        "SSSS.SSS..",
    ]
    running.result(60)


def test_a_bot_whose_time_runs_out_while_it_thinks_plays_on(ada, bob, connect):
    game = firing(ada, bob, after_hit="fire_again")

    def slow(chart):
        if chart.game.turn.number > 1:
            return knowing(chart)
        sweep_after(31)
        if bob.look(game)["turn"]["seat"] == 1:
            ok(bob.fire(game, "J10"))
        return "J10"

    client = connect(ada)
    assert Bot(client, slow).play(game).won
    assert client.shots(game)[0].automatic


@pytest.mark.parametrize(
    ("aim", "error"),
    [
        (lambda chart: 1 / 0, ZeroDivisionError),
        (lambda chart: None, TypeError),
        (lambda chart: "K11", errors.InvalidSquare),
        (lambda chart: "A1", errors.AlreadyFired),
    ],
)
def test_a_fault_in_the_bot_stops_it_and_leaves_the_game_to_be_resumed(ada, bob, connect, aim, error):
    game = firing(ada, bob, after_hit="fire_again")
    with pytest.raises(error):
        Bot(connect(ada), aim).play_computer()
    assert ada.look(game)["status"] == "firing"


def test_a_ticket_that_lapsed_is_renewed_and_a_game_that_ended_unseen_is_reported(ada, bob, gateway, connect):
    game = placing(ada, bob)
    ok(bob.act(game, "leave"))
    idle = {"status": "idle", "ruleset": None, "game": None, "last_game": None}
    gateway.on("GET /api/v1/queue", answer(200, idle), answer(200, idle | {"last_game": game}))
    gateway.on("PUT /api/v1/queue", pass_on, pass_on)
    assert connect(ada).find_ranked_game().id == game
    assert gateway.plan == []
