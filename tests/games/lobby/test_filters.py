"""Every list of games, and the export, is narrowed by the same filters."""

import json
from datetime import datetime

import pytest

from games.models import Game, Seat
from games.records import queries as records
from tests.support.players import errors, firing, ok, placing
from tests.support.ranked import rated_win

LISTS = ["/games", "/me/games", "/players/ada/games", "/players/ada/records"]


def made_at(game, moment):
    Game.objects.filter(id=game).update(created_at=datetime.fromisoformat(moment))
    Seat.objects.filter(game=game).update(created_at=datetime.fromisoformat(moment))
    return game


def found(player, path):
    """Through every page, one game at a time."""
    if "/records" in path:
        response = player.get(path)
        assert response.status_code == 200, response.text
        return [json.loads(line)["game"]["id"] for line in response.text.splitlines()]
    games, following = [], f"{path}&limit=1"
    while following:
        page = ok(player.get(following))
        games, following = [*games, *(game["id"] for game in page["results"])], page["next"]
    return games


def ended(player, game):
    return ok(player.act(game, "leave"))["id"]


# Games a to d were made at the last moment of 1 March, at both ends of the 2nd, and as the 3rd began.
MATCHES = {
    "since=2026-03-02": "dcb",
    "until=2026-03-02": "cba",
    "since=2026/3/2&until=2026.03.02": "cb",
    "since=2026-03-02T00:00:00Z&until=2026-03-02T00:00:00.000z": "b",
    "since=2026-03-02T00:00:00.001": "dc",
    "until=%202026-03-02%2000:00%20UTC": "ba",
    "until=2026-03-02T02:00:00%2B02:00": "ba",
    "until=2026-03-02T01:59:59.999+02:00": "a",
    "until=2026-03-02%2005:30%20+0530": "ba",
    "since=2026-03-02T19:00-05:00": "d",
    "since=0001-01-01&until=9999-12-31": "dcba",
    "ranked=true": "ca",
    "ranked=False": "db",
    "ranked=&since=&opponent=": "dcba",
    "opponent=%20BOB%20": "ba",
    "opponent=eve&ranked=true&since=2026-03-02": "c",
    "opponent=eve&ranked=false": "",
    "opponent=bob&until=2026-03-01": "a",
    "ruleset=ten_ship": "d",
}


def test_each_filter_narrows_each_list_on_every_page(web, monkeypatch):
    monkeypatch.setattr(records, "BATCH", 1)
    ada, bob, eve = (web.api.account(name) for name in ("ada", "bob", "eve"))
    games = {
        made_at(rated_win(ada, bob), "2026-03-01T23:59:59.999Z"): "a",
        made_at(ended(bob, placing(bob, ada)), "2026-03-02T00:00:00Z"): "b",
        made_at(rated_win(eve, ada), "2026-03-02T23:59:59.999Z"): "c",
        made_at(ended(ada, ada.create(ruleset="ten_ship")), "2026-03-03T00:00:00Z"): "d",
    }
    for path in LISTS:
        seen = {query: "".join(games[game] for game in found(ada, f"{path}?{query}")) for query in MATCHES}
        assert seen == MATCHES, path


def test_challenges_are_filtered_by_their_challenger_and_their_time(ada, bob, eve):
    old, new = made_at(bob.create(invite="ada"), "2026-03-01T12:00Z"), eve.create(invite="ada")
    expected = {
        "opponent=Bob": [old],
        "until=2026-03-01": [old],
        "since=2026-03-02": [new],
        "ranked=true": [],
    }
    assert {query: found(ada, f"/me/games?status=invited&{query}") for query in expected} == expected
    assert found(bob, "/me/games?opponent=ada") == [old]
    assert found(bob, "/me/games?opponent=bob") == []
    table = bob.create(opponent="player")
    assert found(eve, "/games?status=waiting&opponent=bob") == [table]


def test_a_private_game_is_found_only_in_its_players_own_list(web):
    ada, bob, eve = (web.api.account(name) for name in ("ada", "bob", "eve"))
    game = ended(ada, placing(ada, bob, visibility="private"))
    for viewer in (ada, eve):
        for path in LISTS:
            mine = (viewer, path) == (ada, "/me/games")
            assert found(viewer, f"{path}?opponent=bob") == ([game] if mine else [])


@pytest.mark.parametrize("path", LISTS)
def test_a_filter_that_cannot_be_read_is_refused_by_name(ada, path):
    refusals = {
        "since=01/02/2026": ("since", "ambiguous_date"),
        "until=1.2.26%2010:00": ("until", "ambiguous_date"),
        "since=2026-02-30": ("since", "invalid"),
        "since=2026-02-03T25:00": ("since", "invalid"),
        "since=2026-02-03%2B02:00": ("since", "invalid"),
        "since=1767012200000": ("since", "invalid"),
        "since=0001-01-01T00:00%2B01:00": ("since", "invalid"),
        "until=yesterday": ("until", "invalid"),
        "since=2026-03-02&until=2026-03-01": ("until", "conflict"),
        "ranked=maybe": ("ranked", "invalid"),
        "opponent=nobody": ("opponent", "unknown_player"),
    }
    assert {query: errors(ada.get(f"{path}?{query}"))[0] for query in refusals} == refusals
    assert "01/02/2026 is ambiguous" in ada.get(path, since="01/02/2026").json()["detail"]


def test_an_export_goes_on_past_a_batch_with_nothing_readable(web, monkeypatch):
    monkeypatch.setattr(records, "BATCH", 1)
    ada = web.api.account("ada")
    older, broken = (ended(ada, ada.create()) for _ in range(2))
    Game.objects.filter(id=broken).update(state={"version": 99})
    assert found(ada, "/players/ada/records") == [older]


def test_lists_keep_the_games_that_their_player_won_or_lost(web):
    ada, bob = web.api.account("ada"), web.api.account("bob")
    won, lost = ended(bob, placing(ada, bob)), ended(ada, placing(ada, bob))
    ended(ada, ada.create(opponent="player"))
    placing(ada, bob)
    bob.create(invite="ada")
    for path in ("/games?opponent=ada&", *(f"{path}?" for path in LISTS[1:])):
        assert (found(ada, f"{path}result=won"), found(ada, f"{path}result=Lost")) == ([won], [lost]), path
    assert found(ada, "/me/games?result=won&status=invited") == []
    assert errors(ada.get("/games", result="won")) == [("result", "conflict")]


def test_statistics_take_the_span_and_ranked(ada, bob):
    made_at(rated_win(ada, bob), "2026-03-01T12:00:00Z")
    game = firing(ada, bob)
    ok(ada.fire(game, "A1"))
    made_at(ended(ada, game), "2026-03-03T12:00:00Z")
    for query, wins, losses in (
        ("since=2030-01-01", 0, 0),
        ("since=2026-03-02", 0, 1),
        ("until=2026-03-01", 1, 0),
        ("ranked=true", 1, 0),
        ("ranked=false&against=bob&ruleset=classic", 0, 1),
    ):
        stats = ok(bob.get(f"/players/ada/stats?{query}"))
        assert (stats["wins"], stats["losses"], len(stats["recent"])) == (wins, losses, wins + losses), query
    assert [ok(ada.get("/me/heatmap", ranked=ranked))["games"] for ranked in (True, False)] == [0, 1]
