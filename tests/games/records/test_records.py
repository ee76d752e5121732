import json
from pathlib import Path

import pytest

from core import redis_client
from games.models import Game
from games.records import analysis
from games.records import queries as records
from tests.support import tasks
from tests.support.clock import sweep_after
from tests.support.contract import check_shape, operations, path_of
from tests.support.players import PASSWORD, firing, ok, placing, problem, sink_all

# Of the 30,093,975,536 layouts of a classic fleet, how many have a ship on the square.
ON_A1, ON_E5, LAYOUTS = 2_407_483_864, 6_428_054_040, 30_093_975_536


def analysed(player, game):
    pending = player.get(f"/games/{game}/analysis")
    assert (pending.status_code, pending.headers["Retry-After"]) == (202, "1")
    while pending.status_code == 202:
        tasks.analyse(game)
        pending = player.get(f"/games/{game}/analysis")
    return ok(pending, 200)


def test_a_record_holds_the_game_its_own_rules_and_its_log(api, ada, bob, settings):
    game = firing(ada, bob)
    sink_all(game, ada, bob)
    rules = ok(api.get("/rulesets"))["results"][0]
    record = ok(api.get(f"/games/{game}/record"))
    assert (record["format"], record["rules"], record["events"]) == (1, rules, api.events(game))
    assert {**record["game"], "server_time": None} == {**api.look(game), "server_time": None}
    settings.SHOT_SECONDS = 5
    assert ok(api.get(f"/games/{game}/record"))["rules"]["timers"]["normal"]["shot"] == 30


def test_an_export_has_every_ended_public_game_once(web, monkeypatch):
    monkeypatch.setattr(records, "BATCH", 2)
    ada, bob = web.api.account("ada"), web.api.account("bob")
    assert web.api.get("/players/ada/records").content == b""
    games = [firing(ada, bob), *(ada.create() for _ in range(4))]
    for game in [*games, ada.create(visibility="private")]:
        ok(ada.act(game, "leave"))
    ada.create()
    ok(bob.delete("/me", {"password": PASSWORD}))

    response = ada.get("/players/ADA/records")
    assert response.headers["Content-Type"] == "application/x-ndjson"
    exported = [json.loads(line) for line in response.text.splitlines()]
    assert [record["game"]["id"] for record in exported] == games[::-1]
    for record in exported:
        check_shape(record, "Record")
        assert record["events"] == ada.events(record["game"]["id"])
    assert '"bob"' not in response.text


def test_no_route_gives_analysis_or_a_record_of_a_live_game(api, ada, bob):
    game = firing(ada, bob)
    ok(ada.fire(game, "A1"))
    for viewer in (api, ada, bob):
        for path in ("analysis", "record"):
            assert problem(viewer.get(f"/games/{game}/{path}")) == (409, "wrong_phase")
        for method, template in operations():
            if method == "GET":
                text = viewer.get(path_of(template, game_id=game, username="ada")).text
                assert not any(word in text for word in ("chance", "best_square", '"salts"'))
    assert not redis_client.client().exists("analysis")


def test_analysis_gives_exact_chances_from_what_the_shooter_knew(ada, bob):
    game = firing(ada, bob)
    ok(ada.fire(game, "A1"))
    ok(bob.fire(game, "E5"))
    ok(ada.fire(game, "B1"))
    sweep_after(31)
    ok(ada.act(game, "leave"))

    document = analysed(ada, game)
    corner, middle, beside, automatic = document["shots"]
    assert (corner["chance"], corner["best_chance"]) == pytest.approx((ON_A1 / LAYOUTS, ON_E5 / LAYOUTS))
    assert corner["best_square"] in ("E5", "F5", "E6", "F6")
    assert (middle["chance"], middle["best_square"]) == (middle["best_chance"], "E5")
    assert beside["chance"] == pytest.approx(beside["best_chance"])
    assert beside["chance"] > 0.5
    assert automatic["number"] == 4
    assert [{name: each[name] for name in ("seat", "accuracy", "luck")} for each in document["players"]] == [
        pytest.approx(
            {"seat": 0, "accuracy": (ON_A1 / ON_E5 + 1) / 2, "luck": 2 - corner["chance"] - beside["chance"]}
        ),
        pytest.approx({"seat": 1, "accuracy": 1, "luck": -middle["chance"]}),
    ]


def test_a_whole_ten_ship_game_and_one_with_no_shot_can_be_analysed(ada, bob):
    game = firing(ada, bob, "ten_ship")
    sink_all(game, ada, bob)
    assert all(0 < shot["chance"] <= shot["best_chance"] <= 1 for shot in analysed(bob, game)["shots"])
    table = ada.create(opponent="player")
    ok(ada.act(table, "leave"))
    empty = analysed(ada, table)
    unreviewed = {"played_like": None, "luck_added": None, "costliest": [], "fleet_shots": None}
    assert (empty["shots"], empty["players"]) == (
        [],
        [{"seat": 0, "accuracy": None, "luck": 0, **unreviewed}],
    )


def test_analysis_is_asked_of_its_own_worker_once_and_then_kept(ada, monkeypatch):
    game = ada.create()
    ok(ada.act(game, "leave"))
    for _ in range(3):
        ok(ada.get(f"/games/{game}/analysis"), 202)
    assert redis_client.client().llen("analysis") == 1
    monkeypatch.setattr(analysis, "ASK_AGAIN_AFTER", -analysis.ASK_AGAIN_AFTER)
    analysed(ada, game)
    assert (redis_client.client().llen("analysis"), redis_client.client().llen("computer")) == (2, 0)
    monkeypatch.delattr(analysis, "_judge")
    tasks.analyse(game)
    ok(ada.get(f"/games/{game}/analysis"), 200)


def test_a_record_lists_the_choices_of_its_own_day(ada, bob):
    game = placing(ada, bob)
    ok(ada.act(game, "leave"))
    assert "expert" in ok(ada.get(f"/games/{game}/record"))["rules"]["options"]["computer"]
    first_forms = json.loads((Path(__file__).parents[2] / "compatibility/states/1.json").read_text())
    Game.objects.update(setup=first_forms["finished"]["setup"])
    rules = ok(ada.get(f"/games/{game}/record"))["rules"]
    assert rules["options"]["computer"] == ["easy", "normal", "hard"]
    assert rules["options"]["timer"] == list(rules["timers"]) == ["normal", "relaxed", "quick", "off"]
