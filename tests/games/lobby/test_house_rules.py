"""Asking for rules, and who is offered them."""

import pytest

from tests.games.staff.staff import GAMES, Staff, text_of
from tests.support import tasks
from tests.support.house_rules import GERMAN, table
from tests.support.players import errors, ok, problem
from tests.support.tournaments import Cup

SALVO = {"shots": "afloat", "together": True}


def made(player, **asked):
    return ok(player.post("/games", asked), 201)


def ships_of(rules):
    return [tuple(kind.values()) for kind in rules["ships"]]


def test_only_two_rulesets_are_ranked(api, ada):
    rulesets = {each["name"]: each for each in ok(api.get("/rulesets"))["results"]}
    assert {name: each["ranked"] for name, each in rulesets.items()} == {
        "classic": True, "ten_ship": True, "salvo": False, "small": False,
    }  # fmt: skip
    assert (rulesets["small"]["board"], rulesets["salvo"]["options"]["after_hit"]) == (
        {"columns": 7, "rows": 7},
        ["alternate"],
    )
    assert list(ok(ada.get("/me"))["ratings"]) == ["classic", "ten_ship"]
    assert errors(ada.put("/queue", {"ruleset": "salvo"})) == [("ruleset", "invalid_choice")]
    assert errors(ada.get("/leaderboard", ruleset="small")) == [("ruleset", "invalid_choice")]


@pytest.mark.parametrize(
    ("asked", "name"),
    [
        ({"rules": {}}, "classic"),
        ({"rules": SALVO}, "salvo"),
        ({"rules": {"shots": " Afloat", "together": True}}, "salvo"),
        ({"ruleset": "salvo", "rules": {"shots": 1, "together": False}}, "classic"),
        ({"rules": table(7, 7, 2, 3, 4)}, "small"),
        ({"rules": table(10, 10, 2, 3, 3, 4, 5)}, "classic"),
        ({"rules": table(10, 10, 4, 3, 3, 2, 2, 2, 1, 1, 1, 1, touching=False)}, "ten_ship"),
        ({"rules": {"hits_name_ship": True}}, "custom"),
        ({"ruleset": "custom", "rules": GERMAN}, "custom"),
    ],
)
def test_a_game_has_a_rulesets_name_only_with_its_very_rules(ada, asked, name):
    game = made(ada, **asked)
    again = made(ada, ruleset=game["ruleset"], rules=game["rules"])
    assert (game["ruleset"], again["ruleset"], again["rules"]) == (name, name, game["rules"])
    assert game["id"] in [each["id"] for each in ok(ada.get("/me/games", ruleset=name))["results"]]


def test_ships_are_named_as_given_or_by_their_length(ada):
    ships = [
        {"name": "Queen Anne's Revenge", "length": 4},
        {"name": "Destroyer", "length": 3},
        {"length": 2},
        {"length": 2},
        {"name": "sub", "length": 1},
        {"name": "Крейсер", "length": 7},
    ]
    game = made(ada, rules={"ships": ships})
    assert ships_of(game["rules"]) == [
        ("queen_anne's_revenge", 4, 1), ("destroyer", 3, 1), ("ship_2", 2, 2), ("sub", 1, 1),
        ("крейсер", 7, 1),
    ]  # fmt: skip
    names = ["Queen Anne's Revenge", "DESTROYER", "ship 2", "ship2", "Sub", "Крейсер"]
    fleet = [{"name": name, "start": f"A{row}", "direction": "across"} for row, name in enumerate(names, 1)]
    assert ok(ada.place(game["id"], fleet, ready=True))["status"] == "firing"


@pytest.mark.parametrize(
    ("rules", "field", "code"),
    [
        (table(4, 10, 2), "board.columns", "min_value"),
        (table(10, 21, 2), "board.rows", "max_value"),
        ({"board": {"columns": 7}}, "board.rows", "required"),
        (table(20, 20, 11), "ships[0].length", "max_value"),
        (table(10, 10), "ships", "empty"),
        (table(20, 20, *[1] * 21), "ships", "max_length"),
        ({"ships": [{"length": 1, "count": 20}, {"length": 2}]}, "ships", "too_many_ships"),
        ({"ships": [{"length": 1, "name": "a"}, {"length": 2, "name": "A"}]}, "ships[1].name", "conflict"),
        *(
            ({"ships": [{"length": 1, "name": name}]}, "ships[0].name", "invalid_name")
            for name in ["a/b", "a,b", "<b>", "_"]
        ),
        *(({"shots": shots}, "shots", "invalid") for shots in (0, 6, True, "3", 2.5, [1], "all")),
        ({"together": "yes"}, "together", "invalid"),
        ({"mines": 2}, "mines", "unknown_field"),
        (table(5, 5, 6), "ships", "ship_too_long"),
        ({"board": {"columns": 5, "rows": 5}, "touching": False}, "ships", "no_room"),
    ],
)
def test_rules_that_cannot_be_played_are_refused_everywhere(ada, rules, field, code):
    for path, more in (("/games", {}), ("/layouts", {}), ("/tournaments", {"name": "A", "format": "swiss"})):
        assert errors(ada.post(path, {"rules": rules, **more})) == [(f"rules.{field}", code)]
    assert ok(ada.get("/me/games"))["results"] == []


def test_fire_again_needs_one_shot_a_turn(ada):
    asked = {"ruleset": "ten_ship", "rules": {"shots": 3}}
    assert made(ada, **asked)["options"]["after_hit"] == "alternate"
    again = {**asked, "options": {"after_hit": "fire_again"}}
    assert errors(ada.post("/games", again)) == [("options.after_hit", "conflict")]
    assert errors(ada.post("/games", {"ruleset": "custom"})) == [("rules", "required")]


def test_an_idempotency_key_tells_one_house_rules_from_another(ada):
    def post(shots):
        return ada.post("/games", {"rules": {"shots": shots}}, headers={"Idempotency-Key": "once"})

    assert ok(post(2))["id"] == ok(post(2))["id"]
    assert problem(post(3))[1] == "idempotency_mismatch"


def test_anyone_can_try_rules_out(api):
    sample = ok(api.post("/layouts", {"rules": GERMAN}), 200)
    assert (sample["rules"]["name"], len(sample["fleet"])) == ("custom", 10)


def test_a_bot_is_challenged_only_in_rules_that_it_has_accepted(api, ada, bob):
    bot = api.account("robot", kind="bot")

    def takes(player):
        tables = [{"ruleset": "classic"}, {"ruleset": "salvo"}, {"rules": {"shots": 2}}]
        return [ada.post("/games", {"invite": player.username, **each}).status_code for each in tables]

    assert (takes(bob), takes(bot)) == ([201] * 3, [201, 403, 403])
    everything = ok(bob.get("/me/preferences"))["rulesets"]
    assert everything == ["classic", "ten_ship", "salvo", "small", "custom"]
    assert ok(bot.get("/me/preferences"))["rulesets"] == everything[:2]
    assert ok(bot.put("/me/preferences", {"rulesets": everything}))["rulesets"] == everything
    assert takes(bot) == [201] * 3


def test_a_house_bot_takes_any_rules_and_a_rematch_keeps_them(ada):
    tasks.sync_house_bots()
    game = made(ada, invite="house-hard", rules=GERMAN)
    ok(ada.act(game["id"], "leave"))
    assert ok(ada.act(game["id"], "rematch"))["rules"] == game["rules"]


def test_a_tournament_plays_its_own_rules_and_cannot_be_rated(api, ada, bob):
    cup = Cup(ada, [ada, bob], rules=GERMAN).start()
    shown = ok(ada.get(cup.path))
    [game] = ok(ada.get("/me/games"))["results"]
    assert (shown["ruleset"], game["ruleset"], game["rules"]) == ("custom", "custom", shown["rules"])
    assert len(ada.look(game["id"])["players"][game["you"]]["fleet"]) == 10

    boss = Staff(api.account("boss"), superuser=True)
    rated = {"name": "A", "format": "swiss", "ruleset": "salvo", "rated": True}
    assert errors(boss.player.post("/tournaments", rated)) == [("rated", "conflict")]
    page = text_of(boss.page(f"{GAMES}{game['id']}/"))
    assert "10 by 10, ships keep a gap" in page
