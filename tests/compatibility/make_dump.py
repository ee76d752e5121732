"""Stores a sample of everything, as this version writes it: `python -m tests.compatibility.make_dump NAME`.

Run it when the stored form changes, and keep the earlier dumps. Beside each goes what the API then answered.
"""

import gzip
import json
import sys
from pathlib import Path

from tests.bench.rig import service
from tests.support.fleets import FLEETS
from tests.support.players import PASSWORD, firing, ok, placing, sink_all
from tests.support.service import eventually
from tests.support.tournaments import Cup

# isort: split
from games.models import Event

DUMPS = Path(__file__).with_name("dumps")


def ranked(*players):
    for player in players:
        ok(player.put("/queue"))
    game = eventually(lambda: max(ok(player.get("/queue"))["game"] or "" for player in players), "a pairing")
    for player in players:
        ok(player.place(game, FLEETS["classic"], ready=True))
    return game


def fill(api):
    ada, bob, guest, gone = api.account("ada"), api.account("bob"), api.guest(), api.account("gone")
    ok(ada.post("/apps", {"name": "Periscope", "redirect_uris": ["http://127.0.0.1/callback"]}))
    bot = api.account("bot", kind="bot").with_token(
        name="ladder", scopes=["play"], expires_at="2999-01-01T00:00:00Z"
    )

    rated = ranked(ada, bob)
    sink_all(rated, ada, bob)
    eventually(lambda: api.get(f"/games/{rated}/analysis").status_code == 200, "the analysis")
    ok(bob.act(ada.create(invite="bob"), "decline"))
    firing(gone, bot, "ten_ship")
    ok(gone.delete("/me", {"password": PASSWORD}))

    sink_all(ranked(ada, bob), bob, ada, spare=10)
    sink_all(firing(bot, guest, "ten_ship", visibility="private"), bot, guest, spare=7)
    ok(guest.place(placing(guest, bob, timer="relaxed"), FLEETS["classic"]))
    ok(ada.act(rated, "rematch"))
    ok(bot.post("/games", {"opponent": "player"}, headers={"Idempotency-Key": "kept"}))
    solo = guest.create(ruleset="ten_ship", options={"computer": "hard"})
    ok(guest.act(solo, "ready"))
    ok(guest.fire(solo, "A1"))
    guest.look(solo, wait=30)
    return [ada, bob, guest, bot], rated


def fill_the_public_place(api, running):
    """Other accounts than those of `fill`, so that the tests of every dump can play the same games on."""
    cat, dan = api.account("cat"), api.account("dan")
    ok(cat.put("/me/preferences", {"challenges": "accounts", "rulesets": ["classic"]}))
    ok(cat.put("/me/follows/dan"))
    ok(cat.put("/me/blocks/bot"))
    ok(cat.post("/reports", {"username": "bot", "reason": "name", "text": "Too plain."}))

    cup = Cup(cat, [cat, dan], format="knockout")
    ok(cup.act(cat, "start"))
    [final] = eventually(cup.live, "the final")
    for player in (cat, dan):
        ok(player.place(final, FLEETS["classic"], ready=True))
    sink_all(final, cat, dan)
    eventually(lambda: cup.look()["winner"], "a winner")

    remembered = dan.create(options={"computer": "expert"})
    for verb in ("ready", "leave"):
        ok(dan.act(remembered, verb))
    slow = firing(cat, dan, timer="three_days")
    ok(dan.put(f"/games/{slow}/plan", {"squares": ["J10", "I9"]}))
    ok(dan.post("/webhooks", {"url": "http://127.0.0.1:9/", "events": ["challenged"]}))
    running.manage("site", "--announcement", "Fair winds")
    eventually(lambda: not Event.objects.filter(data__type="game_ended").exists(), "packing")
    paths = ["/me/preferences", "/me/blocks", "/me/reports", "/webhooks", "/players/cat/stats"]
    return [cat, dan], paths + [cup.path + part for part in ("", "/standings", "/matches")]


def main():
    dump = DUMPS / f"{sys.argv[1]}.dump"
    DUMPS.mkdir(exist_ok=True)
    with service(PLACE_SECONDS=600, SHOT_SECONDS=600, WEBHOOK_NETWORKS="127.0.0.0/8") as (running, api):
        players, analysed = fill(api)
        others, more_paths = fill_the_public_place(api, running)
        answers = {}
        for player in players + others:
            paths = ["/me", "/me/games", "/me/events", "/tokens", "/apps", "/leaderboard?provisional=true"]
            paths += ["/players/ada", "/players/ada/ratings", f"/games/{analysed}/analysis", *more_paths]
            for game in ok(player.get("/me/games"))["results"]:
                paths += [f"/games/{game['id']}{part}" for part in ("", "/events", "/shots", "/record")]
            replies = {path: player.get(path) for path in paths}
            answers[player.token] = {
                path: reply.json() for path, reply in replies.items() if reply.is_success
            }
        running.manage("backup", str(dump))
    dump.chmod(0o644)
    dump.with_suffix(".json.gz").write_bytes(gzip.compress(json.dumps(answers).encode(), mtime=0))


if __name__ == "__main__":
    main()
