"""House rules and salvos on a service, through `Client`, `Bot` and `seabattle-bot run`."""

import logging

import pytest
from seabattle_client import Board, Bot, errors
from seabattle_client._rulesets import SALVO
from seabattle_client._workbench.bots import contender
from seabattle_client._workbench.opting_in import opt_in

from tests.client.gateway import lose_reply
from tests.client.opponents import leave_once_the_bot_is_ready
from tests.support import tasks
from tests.support.fleets import FLEETS, OPEN_WATER
from tests.support.house_rules import table
from tests.support.players import PASSWORD, firing, ok

TEN_BY_TEN = """
def aim(chart):
    return next(f"{column}{row}" for row in range(1, 11) for column in "ABCDEFGHIJ"
                if chart.waters[row - 1]["ABCDEFGHIJ".index(column)] == ".")
"""


def test_rules_come_back_whole_and_can_be_sent_again(bots, connect):
    client = connect(bots[0])
    game = client.create_game(ruleset="salvo", rules={"board": Board(columns=20, rows=12)})
    assert (game.rules.name, game.rules.board.columns, game.rules.shots) == ("custom", 20, "afloat")
    assert client.create_tournament("Cup", "knockout", rules=game.rules).rules == game.rules
    assert client.create_game(rules={"shots": "afloat", "together": True}).rules == SALVO
    layout = connect().sample_layout(rules=game.rules)
    assert (layout.rules, len(client.place(game.id, layout.fleet).me.fleet)) == (game.rules, 5)
    with pytest.raises(errors.Invalid) as refusal:
        client.sample_layout(rules=table(5, 5, 6))
    assert [error.code for error in refusal.value.errors] == ["ship_too_long"]


def test_a_salvo_whose_reply_is_lost_is_fired_once(bots, connect, gateway):
    ada, bob = bots
    client = connect(ada)
    game = client.game(firing(ada, bob, "salvo"))
    assert client.chart(game).to_call == game.turn.shots == 5
    with pytest.raises(errors.SalvoRequired):
        client.fire(game, "A1")
    with pytest.raises(errors.NotSalvo):
        client.fire_salvo(client.game(firing(ada, bob)), ["A1"])
    gateway.on("/salvos", lose_reply)
    shots, after = client.fire_salvo(game, "a5, b5 J10 J9 J8")
    assert ([shot.result for shot in shots[:3]], after.turn.shots) == (["hit", "sunk", "miss"], 4)
    assert shots + connect(bob).fire_salvo_at(game.id, OPEN_WATER[:4], 6) == client.shots(game.id)

    client.leave(game.id)
    assert client.analysis(game.id) is None
    while (analysis := client.analysis(game.id)) is None:
        tasks.analyse(game.id)
    assert (len(analysis.shots), analysis.estimated) == (9, any(shot.estimated for shot in analysis.shots))


@pytest.mark.parametrize("at_a_time", [1, 2])
def test_a_bot_is_asked_until_its_salvo_is_whole_and_told_no_answer_meanwhile(
    bots, connect, computer, at_a_time
):
    charts, ended = [], []

    def aim(chart):
        charts.append(chart)
        return chart.unfired[0] if at_a_time == 1 else chart.unfired[: min(at_a_time, chart.to_call)]

    rules = table(5, 5, 5, 5, 5, 5, shots=3, together=True)
    Bot(connect(bots[0]), aim, on_end=ended.append).play_computer(rules=rules, level="easy")
    last = charts[2 // at_a_time]
    assert (last.called, last.to_call, last.waters[0], last.unfired[0]) == (["A1", "B1"], 1, "??...", "C1")
    assert (last.hits, last.misses, ended[0].result.reason) == ([], [], "sunk")


def test_a_bot_knows_the_names_of_its_hits_even_from_before_it_started(bots, connect, gateway):
    ada, bob = bots
    options = {"first_shot": "host", "after_hit": "fire_again"}
    game = ada.create(opponent="player", rules={"hits_name_ship": True}, options=options)
    ok(bob.act(game, "join"))
    for player in bots:
        ok(player.place(game, FLEETS["classic"], ready=True))
    ok(ada.fire(game, "A1"))
    known = []

    def aim(chart):
        known.append(chart.hit_names)
        return "A2"

    with pytest.raises(errors.AlreadyFired):
        Bot(connect(ada), aim).play(game)
    assert known == [{"A1": "carrier"}, {"A1": "carrier", "A2": "battleship"}]
    assert gateway.count(f"GET /api/v1/games/{game}/shots") == 1


def test_a_bot_that_calls_a_square_twice_fires_nothing(bots, connect):
    game, client = firing(*bots, "salvo"), connect(bots[0])
    with pytest.raises(ValueError, match="A1 is already in this salvo"):
        Bot(client, lambda chart: "A1").play(game)
    assert client.shots(game) == []


def test_the_preferences_follow_the_trials(bots, connect, workbench, caplog):
    caplog.set_level(logging.INFO, "seabattle_client")
    client = connect(bots[0])
    with contender("hunt", 10) as bot:
        for only, added in (("classic", ()), ("small", ("small",)), (None, ("salvo", "small", "custom"))):
            opt_in(client, bot, only)
            assert set(client.preferences().rulesets) == {"classic", "ten_ship", *added}
    assert "Opted in to salvo, custom. " in caplog.text
    with contender(workbench.write("bot.py", TEN_BY_TEN), 10) as bot:
        opt_in(client, bot, None)
    assert set(client.preferences().rulesets) == {"classic", "ten_ship", "salvo"}
    assert ("Opted out of small, custom. " in caplog.text, "IndexError" in caplog.text) == (True, True)


def test_run_declines_house_rules_that_its_bot_fails_under_and_plays_the_others(
    web, bots, workbench, monkeypatch, background
):
    ada, bob = bots
    monkeypatch.setenv("SEABATTLE_PASSWORD", PASSWORD)
    ok(ada.put("/me/preferences", {"rulesets": ["custom"]}))
    declined = bob.create(invite="ada", rules=table(20, 5, 2))
    played = bob.create(invite="ada", rules=table(6, 9, 3))
    code = """
        def aim(chart):
            assert chart.board.columns < 20 or not chart.misses
            return chart.unfired[0]
    """
    words = ["run", workbench.write("bot.py", code), "--url", web.url, "--user", "ada", "--challenges"]
    leaving = background(leave_once_the_bot_is_ready, bob, played)
    said = workbench.run(*words, "--games", 1)
    leaving.result(60)
    assert bob.look(declined)["decline_reason"] == "This bot cannot play these house rules."
    assert ("Opted in to salvo, small. " in said, f"Won casual game {played}" in said) == (True, True)
