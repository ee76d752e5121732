from datetime import timedelta
from random import Random

import pytest
from django.utils import timezone
from seabattle_client import verify_record

from accounts.models import Account
from core.shapes import stamp
from core.sql import database_time
from games.engine import firing as rules
from games.models import Game, Heartbeat, Outage, Presence
from games.play import heartbeat, presence
from games.play.computer import take_shot
from games.play.loading import read
from tests.games.staff.staff import Staff
from tests.support import tasks
from tests.support.board import NAMES
from tests.support.clock import let_pass, sweep_after
from tests.support.fleets import FLEETS, OCCUPIED
from tests.support.players import errors, firing, ok, placing, problem, unfired
from tests.support.races import at_once
from tests.support.ranked import ranked

HOUR = 3600
DAY = 24 * HOUR
SHIPS = list(OCCUPIED["classic"])
WATER = [name for name in NAMES if name not in SHIPS]


def slow(host, guest, **options):
    return firing(host, guest, **{"timer": "daily", **options})


def plan(player, game, squares):
    return player.put(f"/games/{game}/plan", {"squares": squares})


def fired(player, game):
    return [(shot["seat"], shot["square"]) for shot in ok(player.get(f"/games/{game}/shots"))["results"]]


def told(player, kind):
    return [event for event in player.news() if event["type"] == kind]


def ids(player, path, **query):
    return [game["id"] for game in ok(player.get(path, **query))["results"]]


@pytest.mark.parametrize(("timer", "days"), [("daily", 1), ("Three days", 3)])
def test_placing_and_each_turn_take_days_and_the_table_waits_a_week(ada, bob, settings, timer, days):
    settings.DAY_SECONDS = 1000
    game = ada.create(opponent="player", options={"timer": timer})
    assert read(game).state.closes_at - read(game).created_at == timedelta(seconds=7000)
    for player, verb in ((bob, "join"), (ada, "ready"), (bob, "ready")):
        seen = ok(player.act(game, verb))
        assert (read(game).state.deadline - read(game).now).total_seconds() == pytest.approx(
            days * 1000, abs=99
        )
    assert (seen["pace"], seen["ranked"], seen["plan"]) == ("slow", False, [])


def test_slow_games_are_in_the_public_list_only_when_asked_for(api, ada):
    live, waiting = ada.create(opponent="player"), ada.create(opponent="player", options={"timer": "daily"})
    for query in ({}, {"status": "waiting"}, {"status": "live"}, {"opponent": "ada"}):
        assert ids(api, "/games", **query) == [live]
        assert ids(api, "/games", pace="slow", **query) == [waiting]
    assert ids(api, "/games", pace="any") == ids(ada, "/me/games") == [waiting, live]
    assert ids(ada, "/me/games", pace="live") == [live]


def test_a_bot_takes_slow_challenges_only_once_it_says_so_and_a_person_until_they_do(api, ada, bob):
    bot = api.account("a-bot", kind="bot")

    def challenge(name):
        return ada.post("/games", {"invite": name, "options": {"timer": "daily"}})

    assert [ok(each.get("/me/preferences"))["slow_games"] for each in (bob, bot)] == [True, False]
    assert problem(challenge("a-bot")) == (403, "challenge_refused")
    ok(challenge("bob"), 201)
    ok(bot.put("/me/preferences", {"slow_games": True}))
    ok(bob.put("/me/preferences", {"slow_games": False}))
    ok(challenge("a-bot"), 201)
    assert "only live games" in challenge("bob").json()["detail"]


def test_a_ranked_game_closes_live_offers_but_not_slow_ones(ada, bob):
    live, waiting = ada.create(opponent="player"), ada.create(opponent="player", options={"timer": "daily"})
    ranked(ada, bob)
    assert [ada.look(game)["status"] for game in (live, waiting)] == ["aborted", "waiting"]


def test_nobody_is_ever_away(ada, bob):
    game = slow(ada, bob)
    presence.take_lease("process")
    presence.open_stream("stream", game, ada.account["id"], "process")
    presence.close_stream("stream", game)
    sweep_after(HOUR)
    assert (bob.events(game)[-1]["type"], Presence.objects.count()) == ("firing_started", 0)


def test_a_plan_fires_at_each_turn_until_it_hits(ada, bob):
    game = slow(ada, bob)
    assert ok(plan(bob, game, [WATER[0].lower(), SHIPS[0], WATER[1]]))["plan"] == [
        WATER[0],
        SHIPS[0],
        WATER[1],
    ]
    assert fired(ada, game) == []
    answer = ok(ada.fire(game, WATER[5]), 201)
    assert (answer["shot"]["number"], answer["game"]["turn"]) == (1, {"seat": 0, "number": 3, "shots": 1})
    assert bob.look(game)["plan"] == [SHIPS[0], WATER[1]]
    ok(ada.fire(game, WATER[6]))
    ok(ada.fire(game, WATER[7]))
    assert fired(ada, game) == [(0, WATER[5]), (1, WATER[0]), (0, WATER[6]), (1, SHIPS[0]), (0, WATER[7])]
    assert (bob.look(game)["plan"], bob.look(game)["turn"]["seat"]) == ([], 1)


def test_two_plans_play_each_other_out_and_only_a_real_wait_is_told(ada, bob):
    game = slow(ada, bob)
    before = [len(told(player, "your_turn")) for player in (ada, bob)]
    ok(plan(bob, game, WATER[:20]))
    seen = ok(plan(ada, game, WATER[:20]))
    assert seen["turn"] == {"seat": 0, "number": 41, "shots": 1}
    assert [len(told(player, "your_turn")) for player in (ada, bob)] == [before[0] + 1, before[1]]
    assert told(ada, "your_turn")[-1]["deadline"] == seen["deadline"]
    assert problem(plan(ada, game, WATER[:20])) == (409, "already_fired")


def test_the_log_tells_of_placing_and_of_turns_in_slow_games_alone(ada, bob):
    firing(ada, bob)
    assert told(ada, "your_turn") == []
    game = placing(ada, bob, timer="daily")
    assert [event["type"] for event in bob.news()[-2:]] == ["game_started", "your_turn"]
    for player in (ada, bob):
        ok(player.act(game, "ready"))
    assert [[event["status"] for event in told(each, "your_turn")] for each in (ada, bob)] == [
        ["placing", "firing"],
        ["placing"],
    ]


def test_nothing_that_others_can_read_changes_with_a_plan(api, ada, bob, eve):
    game = slow(ada, bob)

    def everything():
        paths = [f"/games/{game}{part}" for part in ("", "/events", "/shots")] + ["/games?pace=slow"]
        replies = [each.get(path) for each in (api, ada, eve) for path in paths] + [ada.get("/me/events")]
        return [timeless(ok(reply)) for reply in replies]

    def timeless(value):
        if isinstance(value, dict):
            return {key: timeless(inner) for key, inner in value.items() if key != "server_time"}
        return [timeless(inner) for inner in value] if isinstance(value, list) else value

    before = everything()
    ok(plan(bob, game, WATER[:3]))
    assert everything() == before
    assert eve.look(game)["plan"] is None


def test_a_bad_plan_is_refused_and_the_last_one_stays(ada, bob, eve):
    game = slow(ada, bob)
    ok(plan(bob, game, WATER[:2]))
    assert errors(plan(bob, game, WATER[:21])) == [("squares", "max_length")]
    assert errors(plan(bob, game, ["A1", "a 1"])) == [("squares", "repeated")]
    assert errors(plan(bob, game, ["A1", "K1"])) == [("squares[1]", "invalid_square")]
    assert problem(plan(eve, game, ["A1"])) == (403, "not_a_player")
    assert problem(plan(bob, firing(ada, bob), ["A1"])) == (409, "not_slow")
    assert problem(plan(bob, placing(ada, bob, timer="daily"), ["A1"])) == (409, "wrong_phase")
    assert bob.look(game)["plan"] == WATER[:2]
    assert ok(plan(bob, game, []))["plan"] == []
    ok(plan(bob, game, ["A1"]))
    ok(ada.act(game, "leave"))
    assert (bob.look(game)["plan"], problem(plan(bob, game, ["A1"]))) == ([], (409, "game_over"))


def test_a_plan_that_races_the_opponents_shot_fires_once(ada, bob):
    for _ in range(5):
        game = slow(ada, bob)
        at_once(lambda g=game: ok(plan(bob, g, WATER[:2])), lambda g=game: ok(ada.fire(g, WATER[0])))
        assert (fired(ada, game), bob.look(game)["plan"]) == ([(0, WATER[0]), (1, WATER[0])], WATER[1:2])


def test_a_plan_answers_the_computer_and_a_shot_taken_for_a_late_player(ada, bob):
    solo = ada.create(options={"timer": "daily", "first_shot": "host"})
    ok(ada.place(solo, FLEETS["classic"], ready=True))
    occupied = read(solo).state.side(1).occupied
    ok(plan(ada, solo, [name for square, name in enumerate(NAMES) if not occupied >> square & 1][:2]))
    take_shot(solo, 2)
    assert [seat for seat, _ in fired(ada, solo)] == [0, 1, 0]

    game = slow(ada, bob)
    ok(plan(bob, game, WATER[:1]))
    let_pass(read(game).state.deadline)
    tasks.sweep()
    assert [shot["automatic"] for shot in ok(ada.get(f"/games/{game}/shots"))["results"]] == [True, False]


@pytest.mark.parametrize("ruleset", FLEETS)
def test_a_game_of_plans_has_a_record_that_verifies(ada, bob, ruleset):
    game, rng = slow(ada, bob, ruleset=ruleset), Random(1)
    while not ada.look(game)["result"]:
        player = rng.choice([ada, bob])
        squares = unfired(player.look(game))
        ok(plan(player, game, rng.sample(squares, min(rules.MAX_PLAN, len(squares)))))
    verify_record(ok(ada.get(f"/games/{game}/record")))


def test_a_deadline_is_warned_of_once_and_then_passes_with_nobody_watching(ada, bob):
    game = slow(ada, bob)
    sweep_after(19 * HOUR)
    assert told(ada, "deadline_near") == []
    ok(plan(bob, game, []))
    for _ in range(2):
        sweep_after(21 * HOUR)
    [warning] = told(ada, "deadline_near")
    assert (warning["game"], warning["deadline"]) == (game, ada.look(game)["deadline"])
    assert told(bob, "deadline_near") == []
    for _ in range(3):
        sweep_after(2 * DAY)
    assert ada.look(game)["result"]["reason"] == "timeout"


def test_the_opponents_plan_does_not_lose_a_warning_that_is_due(ada, bob, monkeypatch):
    monkeypatch.setattr("games.engine.timers.WARNING", 1 - 1e-7)
    game = slow(ada, bob)
    while read(game).due_at > timezone.now():
        pass
    ok(plan(bob, game, WATER[:1]))
    sweep_after(0)
    assert len(told(ada, "deadline_near")) == 1


def test_an_outage_leaves_an_hour_to_a_slow_game_that_needs_it_and_visits_no_other(ada, bob):
    near, far = slow(ada, bob), slow(ada, bob, timer="three_days")
    untouched, back_at = Game.objects.values().get(id=far), timezone.now() + timedelta(hours=30)
    back_at = back_at.replace(microsecond=0)
    let_pass(back_at)
    Heartbeat.objects.update(outage_at=back_at)
    tasks.sweep()
    assert read(near).state.deadline == back_at + timedelta(hours=1)
    assert ada.events(near)[-1]["type"] == "deadline_extended"
    assert Game.objects.values().get(id=far) == untouched


def test_a_tournament_can_be_slow_but_then_not_rated(ada, bob):
    asked = {"name": "By post", "format": "knockout", "options": {"timer": "three_days"}}
    cup, table = ok(ada.post("/tournaments", asked), 201)["id"], ada.create(opponent="player")
    for player, verb in ((ada, "join"), (bob, "join"), (ada, "start")):
        ok(player.post(f"/tournaments/{cup}/{verb}"))
    tasks.advance_tournaments()
    [game] = ok(bob.get("/me/games", status="my_turn", pace="slow"))["results"]
    assert (game["tournament"], game["ranked"], ada.look(table)["status"]) == (cup, False, "waiting")
    Account.objects.update(is_staff=True, is_superuser=True)
    assert errors(ada.post("/tournaments", {**asked, "rated": True})) == [("rated", "conflict")]


def outage(game, began, ended):
    """An outage that has just ended, between these hours of the game's turn. Gives the hours left."""
    now = database_time()
    start = now - timedelta(hours=ended)
    row = Game.objects.get(id=game)
    row.state["deadline"] = stamp(start + timedelta(days=1))
    row.compensated_until, row.due_at = start, start + timedelta(hours=20)
    row.save()
    let_pass(start + timedelta(hours=began))
    heartbeat.beat()
    tasks.sweep()
    return (read(game).state.deadline - now) / timedelta(hours=1)


def warnings(player):
    return [event["deadline"] for event in player.news() if event["type"] == "deadline_near"]


@pytest.mark.parametrize(("began", "ended", "left"), [(-5, 30, 24), (1, 30, 23), (10, 21, 14)])
def test_an_outage_gives_back_what_it_took_of_a_turn_and_the_warning_still_comes(
    ada, bob, began, ended, left
):
    game = slow(ada, bob)
    assert outage(game, began, ended) == pytest.approx(left, abs=0.01)
    assert warnings(ada) == []
    sweep_after((left - 3.9) * HOUR)
    assert warnings(ada) == [ada.look(game)["deadline"]]


@pytest.mark.parametrize(("began", "left"), [(22, 2), (23.9, 1)])
def test_a_player_with_little_time_left_after_an_outage_is_warned_at_once(ada, bob, began, left):
    game = slow(ada, bob)
    assert outage(game, began, 40) == pytest.approx(left, abs=0.01)
    tasks.sweep()
    assert (warnings(ada), warnings(bob)) == ([ada.look(game)["deadline"]], [])


def test_every_outage_of_a_turn_is_given_back_and_none_from_before_it(ada, bob):
    game, now = slow(ada, bob), database_time()
    for began, ended in ((-30, -25), (-18, -15)):
        Outage.objects.create(began_at=now + timedelta(hours=began), ended_at=now + timedelta(hours=ended))
    assert outage(game, 19, 21) == pytest.approx(3 + 2 + 3, abs=0.01)


def test_time_that_staff_add_is_on_top_of_what_an_outage_took(api, ada, bob):
    game, now = slow(ada, bob), database_time()
    deadline = now + timedelta(hours=5)
    Game.objects.update(
        state={**Game.objects.get().state, "deadline": stamp(deadline)},
        compensated_until=now - timedelta(days=1),
    )
    Outage.objects.create(began_at=now - timedelta(hours=18), ended_at=now)
    let_pass(now)
    Heartbeat.objects.update(outage_at=now)
    Staff(api.account(), superuser=True).did("extend", game, seconds=3 * HOUR)
    assert read(game).state.deadline == deadline + timedelta(hours=18 + 3)
