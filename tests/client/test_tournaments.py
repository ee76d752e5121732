"""Tournaments through the client, with the test in the worker's place."""

import csv
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from seabattle_client import BUILT_IN, Bot, errors, verify_record

from tests.client.gateway import lose_reply
from tests.support.players import PASSWORD, ok
from tests.support.service import eventually
from tests.support.tournaments import Cup, run_the_pass


def test_an_organiser_goes_from_nothing_to_results(web, bots, connect, gateway):
    ada, bob, eve = map(connect, (*bots, web.api.account("eve")))
    gateway.on("POST /api/v1/tournaments", lose_reply)
    soon = datetime.now(UTC).replace(microsecond=0) + timedelta(days=1)
    cup = eve.create_tournament(
        "Caf\u00e9 cup", "round_robin", games_per_match=2, starts_at=soon, timer="quick"
    )
    assert (cup.starts_at, cup.options.timer, cup.organiser, cup.entered) == (soon, "quick", "eve", False)
    assert (list(eve.my_tournaments()), cup.you_may) == (
        [cup],
        ("start", "remove", "cancel", "rename", "edit", "appoint"),
    )
    assert list(ada.tournaments(status="open")) == [replace(cup, you_may=())]

    assert all(each.join_tournament(f"{web.url}/#/tournaments/{cup.id}").entered for each in (ada, bob, eve))
    assert not eve.withdraw(cup.id).entered
    with pytest.raises(errors.NotOrganiser):
        ada.start_tournament(cup.id)
    assert eve.start_tournament(cup.id).status == "running"
    for _ in range(2):
        run_the_pass()
        (game,) = bob.my_games(status="live")
        assert bob.leave(game.id).tournament == cup.id
    run_the_pass()

    assert eve.tournament(cup.id).winner == "ada"
    assert [(row.username, row.points, row.wins) for row in eve.standings(cup.id)] == [
        ("ada", 1, 2),
        ("bob", 0, 0),
    ]
    assert [row["username"] for row in csv.DictReader(eve.standings_csv(cup.id).splitlines())] == [
        "ada",
        "bob",
    ]
    (match,) = eve.matches(cup.id, round=1, player="bob")
    records = list(eve.tournament_records(cup.id))
    assert tuple(record["game"]["id"] for record in records) == match.games
    verify_record(records[0])


def test_an_organiser_makes_each_correction_and_takes_it_back(web, bots, connect):
    ada, bob, eve = map(connect, (*bots, web.api.account("eve")))
    soon = datetime.now(UTC) + timedelta(days=1)
    made = eve.create_tournament("Cpu", "swiss", starts_at=soon, repeat="weekly", time_zone="UTC")
    edited = eve.edit_tournament(cup := made.id, name="Cup", timer="quick", next_round="manual")
    assert (edited.name, edited.options.timer, edited.next_round) == ("Cup", "quick", "manual")
    assert eve.add_organiser(cup, "bob").co_organisers == ("bob",)
    assert eve.remove_organiser(cup, "bob").co_organisers == ()
    for each in (ada, bob):
        each.join_tournament(cup)
    eve.start_tournament(cup)
    run_the_pass()
    assert eve.join_tournament(cup).entered
    assert eve.edit_tournament(cup, rounds=2).rounds == 2

    assert eve.pause_tournament(cup, "Lunch").pause.note == "Lunch"
    assert [game.paused for game in ada.my_games(status="live")] == [True]
    assert not eve.resume_tournament(cup).paused
    bob.leave(next(bob.my_games(status="live")).id)
    run_the_pass()
    (match,) = eve.matches(cup, status="finished")
    assert eve.set_match_result(cup, match.id, "bob", "Agreed").winner == "bob"
    assert eve.undo_match_result(cup, match.id).winner == "ada"
    assert eve.replay_match(cup, match.id, "Again").void_games == match.games
    assert eve.undo_replay(cup, match.id).games == match.games

    assert ada.sit_out(cup).sitting_out
    eve.sit_entrant_out(cup, "bob")
    assert [row.sitting_out for row in eve.attendance(cup)] == ["asked", "organiser", None]
    eve.bring_entrant_back(cup, "bob")
    eve.remove_entrant(cup, "bob")
    assert bob.tournament(cup).removed
    eve.reinstate_entrant(cup, "bob")
    assert eve.start_next_round(cup, 2).round == 2
    assert eve.reopen_tournament(cup, 1).round == 1
    assert eve.finish_tournament(cup).winner == "ada"
    assert [entry.change for entry in eve.tournament_history(cup)][:3] == ["finished", "paused", "reopened"]

    assert [each.id for each in eve.series_tournaments(made.series)] == [eve.series(made.series).next, cup]
    assert eve.series_standings(made.series)[0].username == "ada"


def test_a_bot_enters_and_returns_when_it_is_removed_or_the_tournament_is_cancelled(
    bots, connect, background
):
    ada, bob = map(connect, bots)
    for end in (lambda cup: bob.remove_entrant(cup, "ada"), bob.cancel_tournament):
        cup = bob.create_tournament("The cup", "swiss").id
        running = background(Bot(ada, BUILT_IN["hunt"]).play_tournament, cup)
        eventually(lambda cup=cup: ada.tournament(cup).entered, "the bot to enter")
        assert not running.done()
        end(cup)
        running.result(60)
    with pytest.raises(ValueError, match="username"):
        bob.remove_entrant(cup, " ")


def test_run_plays_a_tournament_by_its_link_and_a_latecomer_is_told(
    web, bots, connect, background, workbench, monkeypatch
):
    ada, bob = bots
    cup = Cup(bob, [bob], format="knockout", games_per_match=3, games_at_once=2)
    monkeypatch.setenv("SEABATTLE_PASSWORD", PASSWORD)
    link = f"{web.url}/#/tournaments/{cup.id}"
    running = background(workbench.run, "run", "density", "--user", "new-bot", "--tournament", link)
    eventually(lambda: cup.look()["entrants"] == 2, "the bot to enter")
    games = cup.start().live()
    with pytest.raises(ValueError, match="had not entered"):
        Bot(connect(ada), BUILT_IN["hunt"]).play_tournament(cup.id)
    for game in games:
        eventually(
            lambda game=game: any(each["ready"] for each in bob.look(game)["players"]), "the bot's fleet"
        )
        ok(bob.act(game, "leave"))
    cup.advance()
    printed = running.result(60)
    assert (printed.count("Won tournament game"), "The cup is finished, and new-bot won." in printed) == (
        2,
        True,
    )
