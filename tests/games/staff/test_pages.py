from datetime import UTC, datetime, timedelta

from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import Account
from core.shapes import stamp
from games.engine import absence, timers
from games.models import Analysis, Event, Game, Heartbeat
from games.staff.admin.game_page import timeline
from games.staff.admin.games import GameAdmin
from tests.bench.population import populate, token_of, username
from tests.games.staff.staff import ACCOUNTS, AUDIT, GAMES, page_of, squares, text_of
from tests.support import engine
from tests.support.clock import sweep_after
from tests.support.fleets import OCCUPIED
from tests.support.players import Player, firing, ok, placing
from tests.support.ranked import rated_win, rating

LONG_AGO = datetime(2020, 2, 29, 23, 59, 59, 999000, UTC)


def test_games_are_found_by_id_player_and_filter(api, mod, ada, bob, eve):
    guest = api.guest()
    rated, private = rated_win(ada, bob), firing(eve, ada, "ten_ship", visibility="private")
    solo = guest.create()
    Game.objects.filter(id=rated).update(created_at=LONG_AGO)
    for asked, expected in [
        ({}, [solo, private, rated]),
        ({"q": f" {private} "}, [private]),
        ({"q": "ADA"}, [private, rated]),
        ({"q": "bob ada"}, [rated]),
        ({"q": guest.account["id"]}, [solo]),
        ({"q": "nobody"}, []),
        ({"status": "live"}, [solo, private]),
        ({"status": "finished"}, [rated]),
        ({"ruleset": "ten_ship"}, [private]),
        ({"ranked": "yes"}, [rated]),
        ({"q": "ada", "ranked": "no"}, [private]),
        ({"from": "2020-02-29", "to": "2020-02-29"}, [rated]),
        ({"from": "2020-03-01", "to": ""}, [solo, private]),
    ]:
        assert mod.found(GAMES, **asked) == expected, asked


def test_the_pages_of_a_list_hold_each_game_once_in_order(mod, ada, monkeypatch):
    monkeypatch.setattr(GameAdmin, "list_per_page", 2)
    newest = [ada.create() for _ in range(5)][::-1]
    assert [mod.found(GAMES, p=page) for page in (1, 2, 3)] == [newest[:2], newest[2:4], newest[4:]]


def test_a_bad_filter_is_explained(mod):
    for asked, advice in [
        ({"status": "sunk"}, "Choose a status from: live, waiting"),
        ({"from": "2026-02-30"}, "Give a date like"),
        ({"q": "a\0b"}, "Null characters"),
    ]:
        assert advice in mod.client.get(GAMES, asked, follow=True).text


def test_accounts_and_entries_are_found(api, mod, ada, bob):
    bot, game = api.account("madam", kind="bot"), firing(ada, bob)
    mod.did("abort", game, reason="A stuck table")
    mod.did("suspend", bob, reason="Rude")
    for asked, expected in [
        ({"q": "ADA"}, [bot, ada]),
        ({"kind": "bot"}, [bot]),
        ({"standing": "suspended"}, [bob]),
    ]:
        assert mod.found(ACCOUNTS, **asked) == [player.account["id"] for player in expected]
    for asked, expected in [
        ({"q": "mod"}, (True, True)),
        ({"q": game}, (True, False)),
        ({"q": "STUCK"}, (True, False)),
        ({"q": "ada"}, (True, False)),
        ({"q": "bob"}, (True, True)),
        ({"action": "suspend"}, (False, True)),
        ({"to": "2020-01-01"}, (False, False)),
    ]:
        page = mod.page(AUDIT, **asked)
        assert ("A stuck table" in page, "Rude" in page) == expected, asked


def test_a_games_page_numbers_the_shots_and_tells_the_story(mod, ada, bob):
    game = firing(ada, bob)
    for player, square in [(ada, "A5"), (bob, "J10"), (ada, "B5"), (bob, "A1")]:
        ok(player.fire(game, square))
    sweep_after(31)
    page = mod.page(page_of(game))
    automatic = ok(ada.get(f"/games/{game}/shots"))["results"][4]["square"]
    assert squares(page, 1, "sunk") == {"A5": "1", "B5": "3"}
    assert squares(page, 1, "automatic") == {automatic: "5"}
    assert (squares(page, 0, "miss"), squares(page, 0, "hit")) == ({"J10": "2"}, {"A1": "4"})
    for told in ("3 ada fired at B5: sank the destroyer", "ada ran out of time", "5 The timer fired for ada"):
        assert told in text_of(page, "timeline")
    assert f"The shot is due {ada.look(game)['deadline'][:19].replace('T', ' ')}" in text_of(page, "game")


def test_the_timeline_tells_of_absence_and_outages():
    step = (
        absence.go_away(engine.firing(), 1, engine.at(0))
        .then(timers.restart_timers, engine.at(10))
        .then(absence.come_back, 1, engine.at(20))
    )
    assert [line.text for line in timeline(step.events, ["ada", "bob"], None)] == [
        "bob lost the connection, with until 12:01:00 to come back",
        "Timers extended after an outage, to 12:00:40",
        "bob came back",
    ]


def test_an_ended_games_page_shows_the_fleets_and_asks_for_the_analysis(mod, ada, bob):
    game = firing(ada, bob)
    ok(ada.fire(game, "A1"))
    ok(bob.act(game, "leave"))
    page = mod.page(page_of(game))
    assert set(squares(page, 0, "ship")) == set(OCCUPIED["classic"])
    assert "being worked out" in page

    shots = [{"number": 1, "chance": 0.08, "best_chance": 0.21, "best_square": "E5", "estimated": False}]
    players = [{"seat": 0, "accuracy": 0.38, "luck": 0.92}, {"seat": 1, "accuracy": None, "luck": 0.0}]
    document = {"shots": shots, "players": players, "random_fleet_shots": None}
    assert Analysis.objects.filter(game=game).update(document=document)
    shown = text_of(mod.page(page_of(game)))
    assert "ada fired at A1: hit 8% 21% at E5" in shown
    assert "Accuracy 38%, luck 0.9 hits" in shown


def test_tables_with_an_empty_seat_have_pages(mod, ada, bob):
    game = placing(ada, bob)
    ok(bob.act(game, "leave"))
    rematch = ok(ada.act(game, "rematch"))["id"]
    assert "nobody yet v ada" in mod.page(page_of(rematch))
    assert "No winner (staff)" in mod.did("abort", rematch)
    assert "ada v computer (hard)" in mod.page(page_of(ada.create(options={"computer": "hard"})))


def test_an_accounts_page_shows_ratings_games_tokens_and_opponents(mod, ada, bob, eve):
    games = [rated_win(ada, bob), rated_win(ada, bob), rated_win(bob, ada), rated_win(eve, ada)]
    ada.with_token(name="Laptop", scopes=["read"])
    page = mod.page(page_of(ada))
    assert f"classic {rating(ada)['rating']} ± {rating(ada)['deviation']}" in text_of(page, "ratings")
    assert text_of(page, "opponents").endswith("bob 3 2 1 eve 1 0 1")
    assert all(game in text_of(page, "games") for game in games)
    assert "Laptop read" in text_of(page, "tokens")


def test_the_front_page_shows_live_games_queues_and_the_sweep(mod, ada, bob):
    game = firing(ada, bob)
    ada.create(opponent="player")
    ok(bob.put("/queue", {"ruleset": "ten_ship"}))
    page = mod.page("/admin/")
    assert text_of(page, "live") == "Live games Waiting 1 Placing 0 Firing 1 Slow, of these 0"
    assert "Ranked ten_ship, human 1 waiting" in text_of(page, "queues")
    assert game in text_of(page, "newest")
    assert "The sweep is not running" in page

    sweep_after(0)
    Heartbeat.objects.update(lateness=0.25, swept_at=timezone.now() + timedelta(minutes=1))
    page = mod.page("/admin/")
    assert "Lateness then 250 ms" in text_of(page, "sweep")
    assert "The sweep is not running" not in page


def test_a_game_is_overdue_even_while_the_sweep_keeps_putting_it_off(mod, ada, bob):
    unswept, failing, on_time = (firing(ada, bob) for _ in range(3))
    unanswered = ada.create(options={"timer": "off", "first_shot": "host"})
    ok(ada.act(unanswered, "ready"))
    ok(ada.fire(unanswered, "A1"))
    Game.objects.update(due_at=F("due_at") + timedelta(minutes=5))
    assert "Nothing is overdue" in mod.page("/admin/")

    Game.objects.filter(id=unswept).update(due_at=LONG_AGO)
    state = Game.objects.get(id=failing).state
    Game.objects.filter(id=failing).update(state={**state, "deadline": stamp(LONG_AGO)})
    for game in (unanswered, on_time):
        last = Event.objects.filter(game=game).latest("number")
        Event.objects.filter(game=game, number=last.number).update(data={**last.data, "at": stamp(LONG_AGO)})
    assert mod.found(GAMES, status="overdue") == [unanswered, failing, unswept]
    assert text_of(mod.page("/admin/"), "overdue").endswith("3 in all")


def test_pages_make_the_same_number_of_queries_however_much_they_show(api, mod, ada, bob):
    def counts(player, game):
        paths = [
            "/admin/",
            GAMES,
            f"{GAMES}?q={player.username}",
            ACCOUNTS,
            AUDIT,
            page_of(player),
            page_of(game),
        ]
        found, analysis = [], {"shots": [], "players": [], "random_fleet_shots": None}
        Analysis.objects.create(game_id=game, asked_at=LONG_AGO, document=analysis)
        for path in paths:
            with CaptureQueriesContext(connection) as queries:
                assert mod.client.get(path).status_code == 200
            found.append(len(queries))
        return found

    short = firing(ada, bob)
    ok(ada.fire(short, "A1"))
    mod.do("abort", short)
    firing(bob, ada)
    few = counts(ada, short)

    populate(300)
    busiest = Player(
        api.http, token_of(0), {"id": Account.objects.named(username(0)).id, "username": username(0)}
    )
    assert rating(busiest)["games"] > 0
    long = Game.objects.filter(ranked=True, seats__account=busiest.account["id"]).latest("last_event").id
    mod.did("annul_all", busiest)
    assert counts(busiest, long) == few == [23, 7, 8, 7, 7, 31, 12]
