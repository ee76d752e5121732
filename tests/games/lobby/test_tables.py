from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from accounts.models import Account
from games.models import Game, IdempotencyKey
from tests.support.players import errors, firing, ok, placing, problem


def ids(response):
    return [game["id"] for game in ok(response)["results"]]


@pytest.mark.parametrize(
    ("table", "options"),
    [
        ({}, ("alternate", "normal", "random", "normal")),
        ({"opponent": "player"}, ("alternate", "normal", "random", None)),
        ({"ruleset": "ten_ship"}, ("fire_again", "off", "host", "normal")),
        ({"ruleset": "ten_ship", "invite": "bob"}, ("fire_again", "normal", "random", None)),
        ({"options": {"timer": "off", "computer": "easy"}}, ("alternate", "off", "random", "easy")),
    ],
)
def test_defaults_depend_on_the_ruleset_and_the_opponent(api, ada, bob, table, options):
    game = ok(ada.post("/games", table), 201)
    assert game["options"] == dict(
        zip(("after_hit", "timer", "first_shot", "computer"), options, strict=True)
    )
    assert (game["you"], game["ranked"], game["visibility"]) == (0, False, "public")


def test_the_rulesets_are_published_as_data(api):
    classic, ten_ship, *_ = ok(api.get("/rulesets"))["results"]
    assert [sum(s["length"] * s["count"] for s in each["ships"]) for each in (classic, ten_ship)] == [17, 20]
    assert (classic["touching"], ten_ship["touching"]) == (True, False)
    assert classic["timers"]["quick"] == {"place": 45, "shot": 15, "away": 60}
    assert ten_ship["defaults"]["computer"]["timer"] == "off"


@pytest.mark.parametrize(
    ("table", "field"),
    [
        ({"opponent": "player", "options": {"timer": "off"}}, "options.timer"),
        ({"opponent": "player", "options": {"computer": "easy"}}, "options.computer"),
        ({"opponent": "computer", "invite": "bob"}, "invite"),
        ({"invite": "nobody"}, "invite"),
        ({"invite": "ADA"}, "invite"),
        ({"ranked": True}, "ranked"),
    ],
)
def test_a_table_that_makes_no_sense_is_refused(ada, bob, table, field):
    assert [name for name, _ in errors(ada.post("/games", table))] == [field]
    assert not Game.objects.exists()


def test_a_games_options_can_be_sent_back_as_they_came(ada):
    options = ok(ada.post("/games", {"opponent": "player"}))["options"]
    assert (
        ok(ada.post("/games", {"opponent": "player", "options": options, "invite": None}))["options"]
        == options
    )


def test_a_waiting_table_has_one_player_and_no_fleet(ada):
    game = ada.look(ada.create(opponent="player"))
    [host] = game["players"]
    assert (game["status"], game["deadline"], host["fleet"], host["waters"]) == (
        "waiting",
        None,
        None,
        ["." * 10] * 10,
    )


def test_joining(api, ada, bob, eve):
    game = ada.create(opponent="player")
    assert ok(ada.act(game, "join"))["status"] == "waiting"
    assert problem(api.act(game, "join")) == (401, "not_authenticated")
    joined = ok(bob.act(game, "join"))
    assert (joined["status"], joined["you"], len(joined["players"][1]["fleet"])) == ("placing", 1, 5)
    assert problem(eve.act(game, "join")) == (409, "table_full")
    assert problem(eve.act(ada.create(), "join")) == (409, "table_full")
    ok(ada.act(game, "leave"))
    assert ok(bob.act(game, "join"))["last_event"] == joined["last_event"] + 1
    assert problem(eve.act(game, "join")) == (409, "game_over")


def test_the_lobby_has_open_public_tables_only(api, ada, bob):
    classic, ten_ship = (ada.create(opponent="player", ruleset=name) for name in ("classic", "ten_ship"))
    challenge, playing = ada.create(invite="bob"), placing(ada, bob)
    ada.create(opponent="player", visibility="private")
    assert ids(api.get("/games", status="waiting")) == [ten_ship, classic]
    assert ids(api.get("/games", status="Waiting", ruleset="Ten Ship")) == [ten_ship]
    assert ids(api.get("/games", status="", ruleset="")) == [playing, challenge, ten_ship, classic]
    assert not {"waters", "fleet", "sunk"} & set(ok(ada.get("/games"))["results"][0]["players"][0])


def test_a_challenge_is_for_the_invited_alone(ada, bob, eve):
    game = ada.create(invite="BOB")
    assert (eve.look(game)["invite"], ids(bob.get("/me/games", status="invited"))) == ("bob", [game])
    assert problem(eve.act(game, "join")) == problem(ada.act(game, "decline")) == (403, "not_invited")
    ok(bob.act(game, "join"))
    assert problem(bob.act(game, "decline")) == (409, "wrong_phase")
    assert ids(bob.get("/me/games", status="invited")) == []
    assert [(event["type"], event.get("by")) for event in bob.news()] == [
        ("challenged", "ada"),
        ("game_started", None),
    ]


def test_declining_is_safe_to_repeat_and_both_sides_hear(ada, bob):
    game = ada.create(invite="bob")
    first, second = (ok(bob.act(game, "decline")) for _ in range(2))
    assert (first["status"], first["result"]["reason"]) == ("aborted", "declined")
    assert second["last_event"] == first["last_event"]
    assert problem(bob.act(game, "join")) == (409, "game_over")
    assert ada.news()[-1]["result"] == bob.news()[-1]["result"] == first["result"]


def test_a_private_table_is_open_to_its_id_until_it_fills(api, ada, bob, eve):
    game = ada.create(opponent="player", visibility="private")
    api.look(game)
    ok(bob.act(game, "join"))
    for path in ("", "/events", "/shots"):
        assert (
            problem(eve.get(f"/games/{game}{path}"))
            == problem(api.get(f"/games/{game}{path}"))
            == (404, "not_found")
        )
    for verb in ("join", "decline", "ready", "shuffle", "leave", "rematch", "shots"):
        assert problem(eve.act(game, verb)) == (404, "not_found")
    assert ids(ada.get("/games")) == ids(ada.get("/players/ada/games")) == []
    assert ids(bob.get("/me/games")) == [game]


def test_a_private_challenge_is_hidden_from_all_but_its_two(ada, bob, eve):
    game = ada.create(invite="bob", visibility="private")
    bob.look(game)
    assert problem(eve.get(f"/games/{game}")) == (404, "not_found")


def test_my_games_by_status(ada, bob):
    table, playing, ended = ada.create(opponent="player"), firing(bob, ada), ada.create()
    ok(ada.act(ended, "leave"))
    assert ids(ada.get("/me/games")) == [ended, playing, table]
    assert ids(ada.get("/me/games", status="live")) == [playing, table]
    assert ids(ada.get("/me/games", status="firing")) == [playing]
    assert ids(bob.get("/players/ada/games", status="finished")) == [ended]


@pytest.mark.parametrize("path", ["/games", "/me/games"])
def test_paging_misses_and_repeats_nothing_as_games_arrive(ada, path):
    games = {ada.create(opponent="player") for _ in range(7)}
    moment = Game.objects.earliest("created_at").created_at
    for game in Game.objects.all()[:4]:
        Game.objects.filter(id=game.id).update(created_at=moment)
        game.seats.update(created_at=moment)
    seen, page = [], ok(ada.get(path, limit=2))
    while True:
        seen += [game["id"] for game in page["results"]]
        ada.create(opponent="player")
        if not page["next"]:
            break
        page = ok(ada.get(page["next"]))
    assert sorted(seen) == sorted(games)


def test_a_limit_over_200_means_200(ada, settings):
    settings.RATE_LIMITS = False
    model = Game.objects.get(id=ada.create())
    for number in range(201):
        model.id = f"copy{number}"
        model.save(force_insert=True)
    assert [len(ids(ada.get("/games", **asked))) for asked in ({}, {"limit": 10**30})] == [50, 200]


def test_an_idempotency_key_gives_the_same_game_for_a_day(ada, bob):
    def create(player, **table):
        return player.post("/games", table, headers={"Idempotency-Key": "k1"})

    game = ok(create(ada, ruleset="ten_ship"))["id"]
    assert ok(create(ada, ruleset="Ten Ship"))["id"] == game
    assert problem(create(ada)) == (422, "idempotency_mismatch")
    assert ok(create(bob, ruleset="ten_ship"))["id"] != game
    IdempotencyKey.objects.update(created_at=F("created_at") - timedelta(hours=24))
    assert ok(create(ada))["id"] != game


def test_a_rematch_swaps_seats_and_is_made_once(ada, bob, eve):
    game = firing(ada, bob, "ten_ship", timer="quick")
    assert problem(ada.act(game, "rematch")) == (409, "wrong_phase")
    before = ok(ada.act(game, "leave"))
    assert problem(eve.act(game, "rematch")) == (403, "not_a_player")

    offer = ok(ada.act(game, "rematch"), 200)
    assert (offer["status"], offer["you"], offer["invite"], offer["rematch_of"]) == (
        "waiting",
        1,
        "bob",
        game,
    )
    assert ok(ada.act(game, "rematch"))["id"] == bob.look(game)["rematch"] == offer["id"]
    accepted = ok(bob.act(game, "rematch"))
    assert (accepted["id"], accepted["status"], accepted["you"]) == (offer["id"], "placing", 0)
    assert (accepted["ruleset"], accepted["options"]) == ("ten_ship", before["options"])
    ok(bob.act(offer["id"], "leave"))
    assert ok(ada.act(game, "rematch"))["id"] == offer["id"]


def test_a_rematch_that_was_declined_can_be_offered_again(api, ada):
    guest = api.guest()
    game = firing(ada, guest)
    ok(ada.act(game, "leave"))
    declined = ok(guest.act(ok(ada.act(game, "rematch"))["id"], "decline"))["id"]
    assert problem(ada.act(declined, "rematch")) == (409, "wrong_phase")
    offer = ok(guest.act(game, "rematch"))
    assert (offer["id"] != declined, offer["you"]) == (True, 0)
    assert ok(ada.act(offer["id"], "join"))["you"] == 1


def test_the_computer_accepts_a_rematch_at_once(ada):
    game = ada.create(visibility="private")
    ok(ada.act(game, "leave"))
    again = ok(ada.act(game, "rematch"))
    assert (again["status"], again["you"], again["visibility"]) == ("placing", 0, "private")
    assert (again["players"][1]["kind"], again["players"][1]["ready"]) == ("computer", True)


def test_nobody_is_seated_opposite_a_host_who_has_just_been_suspended(ada, bob):
    game = ada.create(opponent="player")
    Account.objects.filter(id=ada.account["id"]).update(suspended_at=timezone.now())
    assert problem(bob.act(game, "join")) == (409, "game_over")
    assert ok(bob.get("/me/games"))["results"] == []
