"""What a reply gives can be sent as it came."""

import pytest

from tests.support.players import errors, ok

HOUSE_RULES = {"board": {"columns": 7, "rows": 6}, "ships": [{"length": 3}, {"length": 1, "count": 2}]}


@pytest.mark.parametrize(
    "table",
    [{"ruleset": "ten_ship"}, {"ruleset": "salvo", "invite": "bob"}, {"rules": HOUSE_RULES}],
    ids=["computer", "challenge", "house rules"],
)
def test_a_games_settings_make_the_same_game(ada, bob, table):
    settings = ("ruleset", "rules", "options", "visibility", "invite")
    first = ada.look(ada.create(**table))
    second = ada.look(ada.create(**{name: first[name] for name in settings}))
    assert [second[name] for name in settings] == [first[name] for name in settings]


def test_a_whole_ruleset_serves_as_rules(api):
    for ruleset in ok(api.get("/rulesets"))["results"]:
        assert ok(api.post("/layouts", {"rules": ruleset}))["rules"] == ruleset


def test_a_sample_layouts_rules_and_fleet_are_played(ada):
    sample = ok(ada.post("/layouts", {"rules": HOUSE_RULES}))
    game = ada.create(rules=sample["rules"], options=sample["rules"]["defaults"]["computer"])
    assert ok(ada.place(game, sample["fleet"]))["players"][0]["fleet"] == sample["fleet"]


def test_a_rulesets_other_fields_are_refused_without_its_rules(ada):
    refused = ada.post("/games", {"rules": {"name": "salvo", "options": {"timer": "off"}, "shots": 2}})
    assert errors(refused) == [("rules.name", "unknown_field"), ("rules.options", "unknown_field")]
    assert ok(ada.get("/me/games"))["results"] == []


def test_preferences_are_unchanged_by_it(ada):
    preferences = ok(ada.put("/me/preferences", {"timers": ["quick"]}))
    assert ok(ada.put("/me/preferences", preferences)) == preferences
