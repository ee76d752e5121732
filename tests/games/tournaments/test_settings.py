"""Changing a tournament's settings, and who its organisers are."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.games.staff.staff import audit
from tests.support.players import PASSWORD, errors, ok, problem
from tests.support.tournaments import Cup

SMALL = {"board": {"columns": 8, "rows": 8}}


def tomorrow():
    return (timezone.now() + timedelta(days=1)).replace(microsecond=0).isoformat()


@pytest.mark.parametrize(
    "changes",
    [
        {"name": "Another", "description": "One line\n\nand another"},
        {"format": "arena", "minutes": 45},
        {"format": "round_robin", "games_per_match": 1000},
        {"ruleset": "ten_ship", "options": {"timer": "quick"}},
        {"rules": SMALL, "kind": "human", "visibility": "private"},
        {"starts_at": None, "rounds": None, "next_round": "manual", "max_players": 5},
        {"repeat": "weekly", "time_zone": "Europe/Oslo"},
    ],
)
def test_before_the_start_any_setting_changes_and_the_history_can_undo_it(ada, bob, changes):
    settings = {"rounds": 4, "games_per_match": 3, "starts_at": tomorrow()}
    cup = Cup(ada, [bob], **settings)
    before = cup.look()
    for _ in range(2):
        edited = ok(cup.edit(**changes))
    if "format" in changes:
        settings |= {"rounds": None, "games_per_match": 1}
    fresh = Cup(ada, [bob], **settings | changes).look()
    different = dict.fromkeys(["id", "created_at", "series"])
    assert edited | different == fresh | different

    [entry] = cup.history()
    assert (entry["change"], entry["by"]) == ("edited", "ada")
    assert [(event["type"], event["change"]) for event in bob.news()] == [("tournament_changed", "edited")]
    assert ok(cup.edit(**entry["before"])) | {"series": None} == before


def test_part_of_the_house_rules_can_change_and_the_rest_stays(ada):
    cup = Cup(ada, rules=SMALL)
    rules = ok(cup.edit(rules={"shots": 2}))["rules"]
    assert (rules["board"], rules["shots"]) == (SMALL["board"], 2)
    assert ok(cup.edit(ruleset="custom", name="Same rules"))["rules"] == rules


def test_settings_that_would_shut_out_an_entrant_are_refused(ada, bob, eve):
    cup = Cup(ada, [ada, bob, eve])
    before = cup.look()
    assert errors(cup.edit(name="New", max_players=2)) == [("max_players", "conflict")]
    assert errors(cup.edit(kind="bot")) == [("kind", "conflict")]
    assert errors(cup.edit(starts_at="2020-01-01T00:00:00Z")) == [("starts_at", "in_the_past")]
    assert problem(cup.edit(rated=True)) == (403, "staff_only")
    assert problem(bob.patch(cup.path, {"name": "Mine"})) == (403, "not_organiser")
    assert (cup.look(), cup.history()) == (before, [])


def test_after_the_start_a_new_timer_and_length_are_for_the_rounds_to_come(ada, bots):
    cup = Cup(ada, bots(4), rounds=2, games_per_match=2).start()
    assert errors(cup.edit(format="knockout")) == [("format", "fixed")]
    assert errors(cup.edit(options={"after_hit": "fire_again"})) == [("options", "fixed")]
    assert errors(cup.edit(options={"timer": "daily"})) == [("options.timer", "conflict")]
    assert errors(cup.edit(rounds=4)) == [("rounds", "conflict")]
    seen = ok(cup.edit(rounds=3, options={"timer": "relaxed"}, format="swiss", name="Longer"))
    assert (seen["rounds"], seen["options"]["timer"]) == (3, "relaxed")
    timers = []
    while cup.look()["status"] == "running":
        timers.append(ada.look(cup.live()[0])["options"]["timer"])
        cup.play_round()
    assert timers == ["normal"] * 2 + ["relaxed"] * 4
    assert problem(cup.edit(rounds=2)) == (409, "wrong_phase")
    assert ok(cup.edit(name="Spelt right"))["name"] == "Spelt right"


def test_a_rated_tournament_leaves_all_but_its_words_to_staff(ada, bob, eve, mod):
    cup = Cup(ada, [bob, eve], starts_at=tomorrow())
    ok(mod.player.post(f"/tournaments/{(own := Cup(mod.player)).id}/join"))
    assert ok(own.edit(rated=True))["rated"]
    assert [entry[:2] for entry in audit()] == [("mod", "make_rated")]

    mod.client.post(f"/admin/games/tournament/{cup.id}/make_rated/", {"reason": "The club's"})
    for changes in ({"starts_at": None}, {"rated": False}, {"options": {"timer": "quick"}}):
        assert problem(cup.edit(**changes)) == (403, "staff_only")
    ok(cup.edit(name="New", description="Welcome"))
    [match] = cup.reach_its_time().matches()
    for refused in (
        cup.correct(match, "replay"),
        cup.correct(match, "result", winner="bob"),
        cup.act(ada, "sit-out", username="bob"),
        cup.act(ada, "reinstate", username="bob"),
        cup.act(ada, "finish"),
        cup.act(ada, "reopen"),
        cup.act(ada, "next-round"),
    ):
        assert problem(refused) == (403, "staff_only")
    # Nor does sitting out call off a rated game.
    ok(cup.act(bob, "sit-out"))
    assert cup.advance().live() == match["games"]


def test_a_co_organiser_can_do_all_but_choose_more(api, ada, bob, eve):
    cup = Cup(ada, [bob, eve])
    for _ in range(2):
        assert ok(ada.put(f"{cup.path}/organisers/BOB"))["co_organisers"] == ["bob"]
    assert problem(bob.put(f"{cup.path}/organisers/eve")) == (403, "not_organiser")
    assert problem(bob.delete(f"{cup.path}/organisers/ada")) == (403, "not_organiser")
    assert ok(cup.act(bob, "start"))["you_may"] == [
        "remove",
        "cancel",
        "rename",
        "edit",
        "pause",
        "correct",
        "finish",
    ]
    ok(cup.act(bob, "pause"))
    assert ok(bob.delete(f"{cup.path}/organisers/bob"))["you_may"] == []
    assert problem(cup.act(bob, "resume")) == (403, "not_organiser")
    assert [(each["change"], each["by"]) for each in cup.history()] == [
        ("organiser_added", "ada"),
        ("paused", "bob"),
        ("organiser_removed", "bob"),
    ]

    ok(eve.put("/me/blocks/ada"))
    assert problem(ada.put(f"{cup.path}/organisers/eve")) == (403, "entry_refused")
    helper = api.account("helper")
    ok(ada.put(f"{cup.path}/organisers/helper"))
    assert [each["id"] for each in ok(helper.get("/me/tournaments"))["results"]] == [cup.id]
    ok(cup.act(helper, "pause", reason="My own words"))
    ok(helper.delete("/me", {"password": PASSWORD}))
    assert (cup.look()["co_organisers"], cup.history()[-1]["by"], cup.history()[-1]["reason"]) == (
        [],
        None,
        "",
    )
