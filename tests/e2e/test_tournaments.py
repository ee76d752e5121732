"""Tournaments of bots on the real `serve`."""

import csv
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from threading import Event

import orjson
import pytest
from seabattle_client import verify_record

from tests.client.examples import ROOT, examples, shell
from tests.support.fault_run import Faults, retrying
from tests.support.fleets import FLEETS, OCCUPIED
from tests.support.players import Api, Player, ok, unfired
from tests.support.service import eventually
from tests.support.tools import program
from tests.support.tournaments import Cup, check_standings

pytestmark = pytest.mark.xdist_group("tournaments")


@pytest.fixture(scope="module")
def running(serve):
    return serve(PLACE_SECONDS=8, SHOT_SECONDS=8, durable=True)


def play(url, token, stop):
    """As a client of the first release would: by its live games. It knows the fleet, and so is quick."""
    with Api(url) as api:
        bot = Player(api.http, token)
        while not stop.wait(0.05):
            for listed in retrying(lambda: bot.get("/me/games", status="live"))["results"]:
                if not listed["players"][listed["you"]]["ready"] or listed["turn"]:
                    retrying(lambda game=listed["id"]: move(bot, game))


def move(bot, game):
    response = bot.get(f"/games/{game}")
    if response.is_success and (seen := response.json())["result"] is None:
        if not seen["players"][seen["you"]]["ready"]:
            response = bot.place(game, FLEETS["classic"], ready=True)
        elif seen["turn"] and seen["turn"]["seat"] == seen["you"]:
            square = max(unfired(seen), key=OCCUPIED["classic"].__contains__)
            response = bot.fire(game, square, seen["turn"]["number"])
    return bot.get("/me") if response.status_code == 409 else response  # A withdrawal ended the game.


def test_every_format_ends_through_a_no_show_a_withdrawal_and_a_crash(running):
    service, api = running
    organiser, stop = api.account(), Event()
    *players, absent = bots = [api.account(kind="bot") for _ in range(5)]
    cups = [
        Cup(organiser, bots, format=form, kind="bot", games_per_match=2, games_at_once=2)
        for form in ("round_robin", "swiss", "knockout")
    ]
    quitter = players[1]
    held = Cup(organiser, [api.account(kind="bot") for _ in "12"])
    ok(held.act(organiser, "start"))
    [game] = eventually(held.live, "its game")
    ok(held.act(organiser, "pause", reason="Fire drill"))
    before = organiser.look(game)
    with ThreadPoolExecutor(len(players)) as threads:
        playing = [threads.submit(play, service.url, player.token, stop) for player in players]
        try:
            for cup in cups:
                ok(cup.act(organiser, "start"))
            eventually(lambda: all(cup.live() for cup in cups), "the first games")
            with Faults(service).killed("web", "clock", "postgres"):
                pass
            for cup in cups:
                retrying(lambda cup=cup: cup.act(quitter, "withdraw"))
            for cup in cups:
                eventually(
                    lambda cup=cup: (
                        stop.wait(0.5) or retrying(lambda: api.get(cup.path))["status"] == "finished"
                    ),
                    "the end",
                    seconds=240,
                )
        finally:
            stop.set()
    for thread in playing:
        thread.result()

    # The others' timers have run out several times since. This one's stood still, through the crash.
    assert (held.look()["pause"]["note"], organiser.look(game)["last_event"]) == (
        "Fire drill",
        before["last_event"],
    )
    ok(held.act(organiser, "resume"))
    resumed = next(event for event in organiser.events(game) if event["type"] == "resumed")
    assert datetime.fromisoformat(resumed["deadline"]) - datetime.fromisoformat(resumed["at"]) >= timedelta(
        seconds=8
    )
    ok(held.act(organiser, "cancel"))

    for cup in cups:
        standings, records = cup.standings(), cup.records()
        check_standings(cup.look(), standings, cup.matches(), records)
        assert (cup.withdrawn(), cup.sitting_out()) == ({quitter.username}, {absent.username})
        assert cup.look()["winner"] == next(row["username"] for row in standings if not row["withdrawn"])
        assert [
            row["games"] - row["wins"] <= 2 for row in standings if row["username"] == absent.username
        ] == [True]
        assert "sunk" in {record["game"]["result"]["reason"] for record in records}
        for record in records:
            verify_record(record)
    listed = ok(api.get("/games", limit=200))["results"]
    assert sum(game["tournament"] in [cup.id for cup in cups] for game in listed) == sum(
        len(match["games"]) for cup in cups for match in cup.matches()
    )


def test_the_manual_leads_from_nothing_to_a_spreadsheet(running, tmp_path):
    program("curl")
    program("jq")
    script = "".join(block.at(running[0].url) for block in examples(ROOT / "docs/organising/README.md"))
    shell(f"export XDG_CONFIG_HOME=$PWD XDG_DATA_HOME=$PWD XDG_STATE_HOME=$PWD\n{script}wait", tmp_path)
    rows = list(csv.DictReader((tmp_path / "results.csv").read_text().splitlines()))
    assert {row["username"]: row["games"] for row in rows} == {
        f"class-{bot}": "4" for bot in ("random", "hunt", "density")
    }
    games = [orjson.loads(line)["game"] for line in (tmp_path / "games.ndjson").read_text().splitlines()]
    assert [game["result"]["reason"] for game in games] == ["sunk"] * 6
