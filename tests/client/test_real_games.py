"""`seabattle-bot` with versions, and with games that were played on a service."""

import json
from pathlib import Path

from tests.support.fleets import FLEETS, OCCUPIED
from tests.support.players import firing, ok, placing

# It sinks `FLEETS["classic"]` without a miss, and any other fleet slowly.
KNOWS_THE_FLEET = f"""
    def aim(chart):
        known = {list(OCCUPIED["classic"])}
        return next((square for square in known if square in chart.unfired), chart.unfired[0])
"""


def lost(loser, winner):
    """The winner has the known fleet, and the loser a random one."""
    game = placing(loser, winner, first_shot="host")
    ok(loser.act(game, "ready"))
    ok(winner.place(game, FLEETS["classic"], ready=True))
    ok(loser.fire(game, "A1"))
    ok(loser.act(game, "leave"))
    return game


def test_records_give_the_opponents_fleets_and_show_a_game_as_it_was_played(web, connect, workbench):
    ada, bob, cyd = map(web.api.account, ["ada", "bob", "cyd"])
    game, _ = lost(ada, bob), lost(ada, cyd)
    ok(ada.act(other := firing(ada, bob, "ten_ship"), "leave"))
    ok(ada.act(ada.create(opponent="player"), "leave"))
    client, bot = connect(), workbench.write("bot.py", KNOWS_THE_FLEET)
    records = list(client.player_records("ada"))
    Path("all.ndjson").write_text("\n".join(map(json.dumps, records)))
    Path("one.json").write_text(json.dumps(client.record(game)), "utf-16")
    link = f"{client.url}/#/games/{game}"

    def figures(*words):
        found = json.loads(workbench.run("test", bot, "--json", "--jobs", 1, "--fleets", *words))
        return found["ruleset"], found["games"], found["bots"][0]["mean"] == 17

    assert figures("all.ndjson") == ("classic", 2, True)
    assert figures("one.json") == figures(game, "--url", client.url) == ("classic", 1, True)
    assert figures("all.ndjson", "--user", "BOB", "--ruleset", "classic") == ("classic", 1, False)
    assert figures(other, "--url", client.url)[:2] == ("ten_ship", 1)
    assert "other rules (classic)" in workbench.run(
        "test", bot, "--fleets", link, "--ruleset", "small", status=1
    )

    shown = workbench.run("show", link)
    assert shown == workbench.run("show", "one.json") == workbench.run("show", game, "--url", client.url)
    assert all(each in shown for each in ("bob won", "ada. Shot 1 at A1: hit", "bob fired no shot"))
    assert "bob fired" not in workbench.run("show", link, "--user", "ada")
    assert "zed did not play" in workbench.run("show", link, "--user", "zed", status=1)
    assert "in 17 shots" in workbench.run("show", bot, "--fleets", link)
    Path("cut.json").write_text(json.dumps({"game": {"id": game}, "events": []}))
    assert "not a whole record" in workbench.run("show", "cut.json", status=1)
    assert [each["game"]["id"] for each in client.player_records("ada", version="1")] == []


def test_the_client_labels_its_token_and_reads_versions_and_seasons(web, connect):
    ada, bob = web.api.account("ada"), web.api.account("bob")
    client = connect(ada)
    assert client.set_version("1.0").version == "1.0"
    game = lost(ada, bob)
    [version], [season] = client.versions("ada"), client.seasons()
    assert (version.version, version.losses, version.skill.shots, version.change) == ("1.0", 1, None, None)
    assert [each["game"]["id"] for each in client.player_records("ada", version="1.0")] == [game]
    assert {"game": game, "version": "1.0"} in [line["data"] for line in client.export()]
    assert (season.status, list(client.leaderboard(season=season.id))) == ("running", [])
