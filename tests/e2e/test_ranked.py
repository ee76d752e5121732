"""The queue with real workers."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from random import Random
from threading import Event

import pytest

from tests.support.fleets import FLEETS, OCCUPIED, OPEN_WATER
from tests.support.players import ok
from tests.support.ranked import rating

pytestmark = pytest.mark.xdist_group("ranked")


@pytest.fixture(scope="module")
def api(serve):
    return serve(RATE_LIMITS="off")[1]


def play(player, game, misses):
    """Everyone here hides the same fleet, so a player's strength is how many shots they waste first."""
    ruleset = player.look(game)["ruleset"]
    player.place(game, FLEETS[ruleset], ready=True)
    for square in [*OPEN_WATER[:misses], *OCCUPIED[ruleset]]:
        while (
            not (seen := player.look(game, wait=30))["result"]
            and (seen["turn"] or {}).get("seat") != seen["you"]
        ):
            pass
        if seen["result"]:
            return
        player.fire(game, square)


def test_forty_accounts_that_queue_cancel_and_play_at_once(api):
    players = [api.account() for _ in range(40)]

    def busy(seed):
        rng, player, heard_of = Random(seed), players[seed], []
        for _ in range(6):
            asked = {"ruleset": rng.choice([*FLEETS])}
            ticket = ok(player.put("/queue", asked, params={"wait": rng.choice([0, 0.3, 0.6, 5])}))
            if ticket["status"] == "waiting":
                ticket = ok(player.delete("/queue"))
            # An opponent may have left already, and then the game is only the ticket's last.
            if (game := ticket["last_game"]) and game not in heard_of:
                heard_of.append(game)
                if rng.random() < 0.3:
                    play(player, game, misses=0)
                ok(player.act(game, "leave"))
        return player, heard_of

    with ThreadPoolExecutor(40) as threads:
        outcomes = list(threads.map(busy, range(40)))

    seats = Counter(game for _, heard_of in outcomes for game in heard_of)
    assert len(seats) >= 20
    assert set(seats.values()) == {2}
    for player, heard_of in outcomes:
        games = ok(player.get("/me/games"))["results"][::-1]
        assert [game["id"] for game in games] == heard_of
        assert [event["game"] for event in player.news() if event["type"] == "game_started"] == heard_of
        assert all(earlier["ended_at"] <= later["created_at"] for earlier, later in pairwise(games))
        assert all(len({seat["username"] for seat in game["players"]}) == 2 for game in games)
        for ruleset in FLEETS:
            changes = ok(api.get(f"/players/{player.username}/ratings", ruleset=ruleset))["results"][::-1]
            rated = [game for game in games if game["ruleset"] == ruleset and game["result"]["rated"]]
            assert [change["game"] for change in changes] == [game["id"] for game in rated]
            values = [1500, *(change["after"] for change in changes)]
            assert [change["before"] for change in changes] == values[:-1]
            assert rating(player, ruleset)["rating"] == values[-1]


def test_bots_of_three_strengths_end_up_on_the_leaderboard_in_that_order(api):
    wasted = {"middling": 3, "weak": 6, "strong": 0}
    met, enough = set(), Event()

    def climb(name):
        bot = api.account(name, kind="bot")
        while True:
            ticket = ok(bot.delete("/queue") if enough.is_set() else bot.put("/queue", params={"wait": 1}))
            if game := ticket["game"]:
                play(bot, game, wasted[name])
                met.add(frozenset(player["username"] for player in bot.look(game, wait=30)["players"]))
                if len(met) == 3:
                    enough.set()
            elif ticket["status"] == "idle":
                return

    with ThreadPoolExecutor(3) as threads:
        list(threads.map(climb, wasted))
    rows = ok(api.get("/leaderboard", kind="bot", provisional="true"))["results"]
    assert [row["username"] for row in rows if not row["house"]] == ["strong", "middling", "weak"]
