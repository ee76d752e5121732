"""What any release stored opens whole in this one."""

import gzip
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psycopg
import pytest

from tests.support.players import PASSWORD, Api, Player, ok, timeless
from tests.support.service import Service, eventually

DUMPS = Path(__file__).with_name("dumps")

# These move with the clock, or with the fresh timers that a restored game gets.
PASSING = {"server_time", "deviation", "provisional", "online"}
PASSING_WHILE_LIVE = {"deadline", "last_event"}

NO_PACKING = "ALTER TABLE games_packedlog ADD CONSTRAINT not_yet CHECK (false) NOT VALID"
UNPACKED = "SELECT count(*) FROM games_event WHERE data ->> 'type' = 'game_ended'"


class Restored(Service):
    def __init__(self, dump):
        # The timers that it was made with.
        super().__init__({"SEABATTLE_PLACE_SECONDS": "600", "SEABATTLE_SHOT_SECONDS": "600"})
        self.dump = dump

    def start(self):
        self.manage("restore", str(self.dump))
        self.manage(
            "shell", "-c", f"from django.db import connection as c; c.cursor().execute({NO_PACKING!r})"
        )
        super().start()


def assert_holds(then, now, where):
    """A reply may have gained fields since, and a log `deadline_extended`."""
    if isinstance(then, dict):
        live = then.get("result", "") is None or "events" in then
        for key in then.keys() - PASSING - (PASSING_WHILE_LIVE if live else set()):
            assert_holds(then[key], now[key], f"{where}.{key}")
    elif isinstance(then, list):
        now = [
            item for item in now if not (isinstance(item, dict) and item.get("type") == "deadline_extended")
        ]
        for number, items in enumerate(zip(then, now, strict=True)):
            assert_holds(*items, f"{where}[{number}]")
    else:
        assert then == now, where


def packed_by_the_worker(service, players):
    """How many logs were waiting for that. Each ended game must read the same before and after."""

    def replies():
        return [
            timeless(player.get(f"/games/{game['id']}/{part}"))
            for player in players
            for game in ok(player.get("/me/games"))["results"]
            for part in ("record", "events", "shots")
            if game["result"]
        ]

    with psycopg.connect(service.database_url, autocommit=True) as database:
        before, [waiting] = replies(), database.execute(UNPACKED).fetchone()
        database.execute("ALTER TABLE games_packedlog DROP CONSTRAINT not_yet")
        eventually(lambda: database.execute(UNPACKED).fetchone() == (0,), "packing")
    assert replies() == before
    return waiting


@pytest.mark.timeout(600)
@pytest.mark.parametrize(("name", "unpacked"), [("0.1.0", 3), ("0.2.0", 0)])
def test_a_dump_migrates_reads_as_it_did_and_plays_on(name, unpacked):
    answers = json.loads(gzip.decompress((DUMPS / f"{name}.json.gz").read_bytes()))
    with Restored(DUMPS / f"{name}.dump") as service, Api(service.url) as api:
        players = {token: Player(api.http, token) for token in answers}
        for token, replies in answers.items():
            chosen = replies.get("/me/preferences", {}).get("rulesets")
            if chosen == ["classic", "ten_ship"] and replies["/me"]["kind"] != "bot":
                chosen += ["salvo", "small", "custom"]  # A person who accepted every ruleset still does.
            for path, then in replies.items():
                assert_holds(then, ok(players[token].get(path)), path)
        assert packed_by_the_worker(service, players.values()) == unpacked
        ok(api.post("/tokens", {"username": "ada", "password": PASSWORD}), 201)
        assert api.post("/accounts", {"username": "Gone", "password": PASSWORD}).status_code == 409

        ada, bob, guest, bot, *_ = players.values()
        ok(api.get("/leaderboard", season="current"))
        assert '"type":"season_result"' in ada.get("/me/export").text, "her old rated game is in its quarter"
        [challenge] = ok(bob.get("/me/games", status="invited"))["results"]
        ok(bob.act(challenge["id"], "join"))
        [table] = ok(api.get("/games", status="waiting"))["results"]
        ok(guest.act(table["id"], "join"))
        seats = [
            (each, game["id"])
            for each in (ada, bob, guest, bot)
            for game in ok(each.get("/me/games", status="live"))["results"]
        ]
        assert len({game for _, game in seats}) == 6
        with ThreadPoolExecutor(len(seats)) as threads:
            assert {
                end["result"]["reason"] for end in threads.map(lambda seat: seat[0].play_out(seat[1]), seats)
            } == {"sunk"}
        later, earlier = ok(ada.get("/players/ada/ratings"))["results"]
        assert later["before"] == earlier["after"]
