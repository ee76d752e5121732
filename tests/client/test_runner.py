"""A bot that is left running, with the test as its opponents."""

import json
import logging
import signal
import subprocess
import threading
from typing import Any

import pytest
from seabattle_client import Bot, Placement, errors

from tests.client.gateway import Gateway, lose_reply, refuse
from tests.client.opponents import knowing, leave_once_the_bot_is_ready
from tests.client.workbench import COMMAND
from tests.support import tasks
from tests.support.fleets import OCCUPIED
from tests.support.players import PASSWORD, Player, firing, ok, placing
from tests.support.ranked import age_tickets
from tests.support.service import eventually


def in_rows(rules):
    return [Placement(ship.name, f"A{row}") for row, ship in enumerate(rules.ships, 1)]


def queued(player):
    eventually(lambda: ok(player.get("/queue"))["status"] == "waiting", "the bot to queue")


def test_a_challenge_of_the_bots_own_is_played_once_it_is_accepted(bots, connect, background):
    ada, bob = bots
    own, ended = ada.create(invite="bob"), []
    running = background(Bot(connect(ada), knowing, on_end=ended.append).play_ranked, games=1)
    queued(ada)
    ok(bob.act(own, "join"))
    leave_once_the_bot_is_ready(bob, own)
    ok(bob.put("/queue"))
    age_tickets("waiting_since", 20)
    tasks.pair()
    leave_once_the_bot_is_ready(bob, ok(bob.get("/queue"))["game"])
    running.result(60)
    assert [(game.id == own, game.ranked) for game in ended] == [(True, False), (False, True)]


def test_one_bot_queues_and_takes_challenges_and_an_absent_challenger_holds_up_nothing(
    bots, connect, background, caplog
):
    ada, bob = bots
    caplog.set_level(logging.INFO, "seabattle_client")
    abandoned = bob.create(invite="ada")
    running = background(Bot(connect(ada), knowing).run, ranked=True, challenges=True, games=2, house=False)
    queued(ada)
    played = bob.create(invite="ada")
    leave_once_the_bot_is_ready(bob, played)
    eventually(lambda: f"Won casual game {played} against bob (left, 0 shots)." in caplog.text, "its line")
    leave_once_the_bot_is_ready(bob, abandoned)
    running.result(60)
    assert ok(ada.get("/queue"))["status"] == "idle"


def test_a_challenge_that_the_bot_cannot_play_is_declined_with_a_reason(bots, connect, background):
    ada, bob = bots
    unplayable, playable = bob.create(invite="ada", ruleset="ten_ship"), bob.create(invite="ada")
    running = background(Bot(connect(ada), knowing, place=in_rows).play_challenges, games=1)
    leave_once_the_bot_is_ready(bob, playable)
    running.result(60)
    assert connect(bob).game(unplayable).decline_reason == "This bot cannot play ten_ship."


@pytest.mark.parametrize("method", ["run", "play_ranked"])
def test_one_bad_game_does_not_end_the_others(bots, connect, method):
    ada, bob = bots
    bad, good = (firing(ada, bob, ruleset, after_hit="fire_again") for ruleset in ("ten_ship", "classic"))
    play = getattr(Bot(connect(ada), lambda chart: chart.rules.touching and knowing(chart)), method)
    if method == "run":
        play(games=2)
        assert ada.look(bad)["result"]["reason"] == "left"
    else:
        with pytest.raises(TypeError, match="must return a square"):
            play()
        assert ada.look(bad)["status"] == "firing"
    assert ada.look(good)["result"]["reason"] == "sunk"


def test_the_nearest_deadline_comes_first_and_one_request_serves_every_game(bots, connect, gateway):
    ada, bob = bots
    games = {timer: firing(ada, bob, timer=timer) for timer in ("normal", "quick", "relaxed")}
    order = []

    def aim(chart):
        order.append(chart.game.id)
        if len(order) == len(games):
            raise KeyboardInterrupt
        return "J10"

    with pytest.raises(KeyboardInterrupt):
        Bot(connect(ada), aim).play_challenges()
    assert order == [games["quick"], games["normal"], games["relaxed"]]
    assert gateway.count("GET /api/v1/games/") == 0


def test_a_game_whose_shots_are_refused_holds_up_no_other_and_is_aimed_at_once(bots, connect, gateway):
    ada, bob = bots
    stuck, free = (firing(ada, bob, after_hit="fire_again") for _ in range(2))
    gateway.on(f"{stuck}/shots", refuse(503, "unavailable", Retry_After=1), lose_reply)
    aimed = []
    Bot(connect(ada), lambda chart: aimed.append(chart.game.id) or knowing(chart)).play_ranked(games=2)
    assert (aimed[:2], aimed.count(stuck), aimed.count(free)) == ([stuck, free], 17, 17)


def test_a_bot_of_one_ruleset_declines_the_others_and_plays_on(bots, connect, background):
    ada, bob = bots
    won, declined = firing(ada, bob, after_hit="fire_again"), bob.create(invite="ada", ruleset="ten_ship")
    running = background(
        Bot(connect(ada), knowing).run, ranked=True, challenges=True, games=2, ruleset="Classic"
    )
    queued(ada)
    leave_once_the_bot_is_ready(bob, placing(ada, bob))
    running.result(60)
    assert [ada.look(game)["result"]["reason"] for game in (won, declined)] == ["sunk", "declined"]
    assert bob.look(declined)["decline_reason"] == "This bot plays only classic."


@pytest.mark.parametrize("request_line", ["status=my_turn", "PUT /api/v1/queue"])
def test_a_request_that_the_server_does_not_know_stops_the_bot(
    bots: list[Player], connect: Any, gateway: Gateway, request_line: str
) -> None:
    gateway.on(request_line, refuse(422, "invalid"))
    with pytest.raises(errors.Invalid, match="Refused as invalid"):
        Bot(connect(bots[0]), knowing).play_ranked()


def test_a_log_that_has_been_replaced_is_caught_up_with(bots, connect, gateway, background):
    ada, bob = bots
    released = threading.Event()
    gateway.on("/me/events", lambda exchange: released.wait(30) and refuse(410, "cursor_expired")(exchange))
    game, ended = placing(ada, bob), []
    running = background(Bot(connect(ada), knowing, on_end=ended.append).play_ranked, games=1)
    leave_once_the_bot_is_ready(bob, game)
    released.set()
    running.result(60)
    assert [each.id for each in ended] == [game]


def test_run_survives_a_program_that_dies_and_stops_cleanly(web, bots, workbench, monkeypatch):
    ada, bob = bots
    program = workbench.program(f"""
        import json, sys
        for line in sys.stdin:
            asked = json.loads(line)
            marks = "".join(asked.get("waters", []))
            if asked["rules"]["name"] != "classic" and (asked["type"] == "place" or "x" in marks):
                sys.exit("\\x1b[2Jtoo many ships")
            print({json.dumps(OCCUPIED["classic"])}[100 - marks.count(".")] if marks else "RANDOM")
    """)
    bad, good = (firing(ada, bob, ruleset, after_hit="fire_again") for ruleset in ("ten_ship", "classic"))
    unplayable = bob.create(invite="ada", ruleset="ten_ship")
    monkeypatch.setenv("SEABATTLE_PASSWORD", PASSWORD)
    command = [COMMAND, "run", program, "--url", web.url, "--user", "Ada", "--ranked", "--challenges"]
    command += ["--bot-version", "1.1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as running:
        try:
            lines = [running.stdout.readline() for _ in range(5)]
            queued(ada)
        finally:
            running.send_signal(signal.SIGTERM)
        _, warnings = running.communicate(timeout=30)
    assert (running.returncode, ok(ada.get("/queue"))["status"]) == (0, "idle")
    for words in (f"Lost casual game {bad}", f"Won casual game {good}", f"Declined game {unplayable}"):
        assert words in "".join(lines)
    assert "version 1.1" in lines[0]
    assert ok(ada.get("/tokens"))["results"][0]["version"] == "1.1"
    assert (f"Game {bad} is resigned" in warnings, "\\x1b[2Jtoo many ships" in warnings) == (True, True)


def test_run_says_why_it_cannot_begin(web, workbench, monkeypatch):
    web.api.account("eve")
    words = ["--url", web.url, "--user", "eve", "--ranked"]
    monkeypatch.setenv("SEABATTLE_PASSWORD", "not the passphrase")
    assert "SyntaxError" in workbench.run("run", workbench.write("bot.py", "def aim(:"), *words, status=1)
    assert "password" in workbench.run("run", "hunt", *words, status=1)
    monkeypatch.setenv("SEABATTLE_PASSWORD", PASSWORD)
    assert "a person's account" in workbench.run("run", "hunt", *words, status=1)
