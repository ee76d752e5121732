"""Statistics, and what a stranger can learn from them."""

from importlib import import_module

from django.apps import apps
from django.db import connection

from accounts.online import note_seen
from core.compression import decompress_text
from games.engine.storage import DICTIONARY
from games.models import Game, Seat
from tests.games.staff.staff import Staff
from tests.support.fleets import FLEETS, OCCUPIED
from tests.support.players import errors, firing, ok, placing, problem, sink_all
from tests.support.ranked import rated_win
from tests.support.tournaments import Cup


def stats(viewer, name="ada", **query):
    return ok(viewer.get(f"/players/{name}/stats", **query))


def a_history(ada, bob, eve):
    """Ada wins, wins, loses three times, and wins. Two more games have no result."""
    sink_all(firing(ada, bob), ada, bob)
    sink_all(firing(ada, eve, "ten_ship"), ada, eve)
    sink_all(firing(bob, ada), bob, ada)
    ok(ada.act(ada.create(), "leave"))
    ok(ada.act(placing(ada, eve), "leave"))
    ok(bob.act(placing(ada, bob), "leave"))
    ok(ada.act(ada.create(opponent="player"), "leave"))
    firing(ada, bob)


def test_the_figures_of_a_known_history(api, ada, bob, eve):
    assert (stats(api)["games"], stats(api)["hit_rate"], stats(api)["streaks"]["current"]) == (0, None, 0)
    a_history(ada, bob, eve)
    ten_ship = {"games": 1, "wins": 1, "losses": 0, "mean_shots": 20, "hit_rate": 1}
    unplayed = {"games": 0, "wins": 0, "losses": 0, "mean_shots": None, "hit_rate": None}
    assert stats(api) == {
        "games": 6,
        "wins": 3,
        "losses": 3,
        "mean_shots": 18.5,
        "hit_rate": 37 / 53,
        "streaks": {"current": 1, "longest_win": 2, "longest_loss": 3},
        "recent": [True, True, False, False, False, True],
        "by_ruleset": {
            "classic": {"games": 5, "wins": 2, "losses": 3, "mean_shots": 17, "hit_rate": 17 / 33},
            "ten_ship": ten_ship,
            **dict.fromkeys(["salvo", "small", "custom"], unplayed),
        },
    }
    assert stats(api, ruleset="ten_ship").items() >= ten_ship.items()
    assert stats(api, against="BOB")["recent"] == [True, False, True]
    assert stats(api, "eve", against="ada", ruleset="classic")["recent"] == [True]
    assert errors(api.get("/players/ada/stats", against="nobody")) == [("against", "unknown_player")]


def test_an_annulled_game_leaves_them(api, ada, bob):
    Staff(api.account(), "Moderator").did("annul", rated_win(ada, bob))
    assert stats(api)["games"] == 0


def test_the_migration_gives_old_seats_the_figures_that_new_ones_get(ada, bob, eve):
    a_history(ada, bob, eve)
    ok(ada.act(placing(ada, bob, visibility="private"), "leave"))
    damaged = placing(ada, bob)
    ok(ada.act(damaged, "leave"))
    for row in Game.objects.filter(state__has_key="compressed"):  # None was, when the migration was released.
        Game.objects.filter(id=row.id).update(state=decompress_text(row.state["compressed"], DICTIONARY))
    Game.objects.filter(id=damaged).update(state={"sides": 7})
    seats = Seat.objects.order_by("game_id", "account_id")
    written = list(seats.values())
    seats.update(**dict.fromkeys(["ended_at", "public", "ruleset", "opponent", "shots", "hits", "sank_all"]))
    with connection.schema_editor() as editor:
        import_module("games.migrations.0011_seat_results").fill_seats(apps, editor)
    assert list(seats.values()) == written


def test_nothing_that_a_stranger_reads_changes_with_private_games_or_hidden_ships(api, ada, bob, eve):
    rated_win(ada, bob)
    public = placing(ada, bob)
    ok(eve.put("/me/follows/ada"))
    note_seen([ada.account["id"]])
    paths = [
        "/players?q=a",
        "/players/ada/stats?against=bob",
        "/leaderboard?around=ada",
        "/games",
        "/tournaments",
    ]
    paths += [f"/players/ada{route}" for route in ("", "/stats", "/games", "/ratings")]

    def everything():
        replies = [ok(viewer.get(path)) for viewer in (api, eve) for path in paths] + [
            ok(eve.get("/me/follows"))
        ]
        for row in [row for reply in replies for row in reply.get("results", ())]:
            row.pop("server_time", None)
        return replies

    before = everything()
    ok(ada.place(public, FLEETS["classic"]))
    sink_all(firing(ada, bob, visibility="private"), ada, bob)
    firing(ada, bob, visibility="private")
    Cup(ada, [ada, bob], visibility="private").start().play_out()
    assert everything() == before
    assert (stats(ada)["games"], ok(ada.get("/players/ada"))["record"]["wins"]) == (3, 3)
    assert stats(ada.with_token(scopes=["account"]))["games"] == stats(bob, against="bob")["games"] == 1


def test_the_heat_map_counts_ones_own_ships_in_ended_games(ada, bob, eve):
    a_history(ada, bob, eve)
    heatmap = ok(ada.get("/me/heatmap", ruleset="classic"))
    counts = {
        f"{'ABCDEFGHIJ'[x]}{y + 1}": n
        for y, row in enumerate(heatmap["squares"])
        for x, n in enumerate(row)
        if n
    }
    assert (heatmap["games"], counts) == (2, dict.fromkeys(OCCUPIED["classic"], 2))
    assert ok(ada.get("/me/heatmap"))["games"] == 3


def test_the_leaderboard_opens_at_the_page_that_holds_a_player(api, ada):
    bots = [api.account(kind="bot") for _ in range(8)]
    for winner, loser in zip(bots[::2], bots[1::2], strict=True):
        rated_win(winner, loser)
    board = ok(api.get("/leaderboard", kind="bot", provisional=True))["results"]
    for row in board:
        page, first = ok(api.get("/leaderboard", around=row["username"], limit=3)), (row["rank"] - 1) // 3 * 3
        assert page["results"] == board[first : first + 3]
        assert (ok(api.get(page["next"]))["results"] if page["next"] else []) == board[first + 3 : first + 6]
    for query in (
        {"around": "ada"},
        {"around": bots[0].username, "provisional": False},
    ):
        assert problem(api.get("/leaderboard", **query)) == (404, "not_found")
