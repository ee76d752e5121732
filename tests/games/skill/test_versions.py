"""The versions of a bot."""

import pytest

from ai.skill.estimates import Measure, Stretch
from games.models import Seat
from tests.games.api.test_costs import round_trips
from tests.games.skill.test_skill import SEARCH, measured, played
from tests.support.clock import sweep_after
from tests.support.players import errors, firing, ok, placing

# The corners and their neighbours, where few ships can lie.
POOR_SEARCH = ["J10", "I10", "J9", "J8", "H10", "A10", "B10", "A9", "A8", "C10"]


def label(player, version):
    return ok(player.put("/tokens/current/version", {"version": version}))["version"]


def games_of(player, version):
    return [game["id"] for game in ok(player.get("/me/games", version=version))["results"]]


def test_a_label_is_one_short_line_that_a_token_is_made_with_or_given(ada):
    other = ada.with_token(version=" 1.0 ")
    assert [each["version"] for each in ok(ada.get("/tokens"))["results"]] == ["1.0", None]
    assert [label(other, each) for each in ("née\n2+β", "", "x", None)] == ["née 2+β", None, "x", None]
    for bad in ("x" * 65, 1.1, "a\x1b[2J"):
        assert [field for field, _ in errors(ada.put("/tokens/current/version", {"version": bad}))] == [
            "version"
        ]


def test_a_game_keeps_the_version_of_its_first_move_unless_that_changes_meanwhile(ada, bob):
    label(ada, "1")
    ended, mixed, unbegun = played(ada, bob, ["A1"]), firing(ada, bob), placing(ada, bob)
    label(ada, "1")
    assert games_of(ada, "1") == [mixed, ended]
    ok(ada.fire(mixed, "A1"))
    ok(bob.fire(mixed, "J10"))
    assert round_trips(lambda: ok(ada.fire(mixed, "J10"))) == 1
    label(ada, "2")
    ok(ada.act(mixed, "leave"))
    ok(ada.act(unbegun, "ready"))
    ok(ada.with_token(version="3").act(unbegun, "leave"))
    assert [games_of(ada, each) for each in "123"] == [[ended], [unbegun], []]
    assert games_of(bob, "1") == []
    assert [each["version"] for each in ok(ada.get("/players/ada/versions"))["results"]] == ["2", "1"]


def test_a_bot_that_the_timer_made_ready_is_labelled_by_its_first_shot(ada):
    label(ada, "1")
    game = ada.create(options={"first_shot": "host"})
    sweep_after(100)
    assert (ada.look(game)["status"], games_of(ada, "1")) == ("firing", [])
    ok(ada.fire(game, "A1"))
    assert games_of(ada, "1") == [game]


def test_lists_exports_statistics_and_skill_filter_by_it(api, ada, bob):
    played(ada, bob)
    label(ada, "1 + a")
    game, wanted = played(ada, bob), {"version": "1 + a"}
    for path, more in [("/players/ada/games", {}), ("/games", {"opponent": "ada"})]:
        assert [each["id"] for each in ok(api.get(path, **wanted, **more))["results"]] == [game]
    assert errors(api.get("/games", **wanted)) == [("version", "conflict")]
    assert ok(ada.get("/me/games", status="invited", **wanted))["results"] == []
    for path in ("/players/ada/stats", "/me/heatmap"):
        assert (ok(ada.get(path))["games"], ok(ada.get(path, **wanted))["games"]) == (2, 1)
    assert (measured(ada)["games"], measured(ada, **wanted)["games"]) == (2, 1)


@pytest.mark.parametrize(("gap", "verdict"), [(-9, "better"), (9, "worse"), (-1, "unclear")])
def test_a_verdict_needs_a_gap_beyond_its_interval(api, ada, bob, gap, verdict):
    for version, waste in [("old", 10), ("new", 10 + gap)]:
        label(ada, version)
        games = [played(ada, bob, ["A1"]) for _ in "123"]
        Seat.objects.filter(game__in=games).update(measure=Measure(10, False, [Stretch(1, waste, 0)]).flat())
    first = ok(api.get("/players/ada/versions", limit=1))
    [new], [old] = first["results"], ok(api.get(first["next"]))["results"]
    assert (new["version"], new["wins"], new["skill"]["games"], old["change"]) == ("new", 3, 3, None)
    assert new["change"] | {"interval": 0} == {
        "previous": "old",
        "verdict": verdict,
        "shots": gap,
        "interval": 0,
    }


def test_a_version_has_its_own_skill_and_private_games_are_their_owners(api, ada, bob):
    label(ada, "poor")
    played(ada, bob, POOR_SEARCH)
    label(ada, "secret")
    played(ada, bob, SEARCH, visibility="private")
    assert ok(ada.get("/players/ada/versions"))["results"][0]["skill"]["pending"] == 1
    skill = measured(ada, version="secret")
    secret, poor = ok(ada.get("/players/ada/versions"))["results"]
    assert secret["skill"]["shots"] == skill["shots"] < poor["skill"]["shots"]
    assert ok(api.get("/players/ada/versions"))["results"] == [poor]
    assert ok(api.get("/players/ada/versions", ruleset="salvo"))["results"] == []
