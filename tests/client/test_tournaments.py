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
    assert (list(eve.my_tournaments()), cup.you_may) == ([cup], ("start", "remove", "cancel"))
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
    cup = Cup(bob, [bob], format="round_robin", games_per_match=2, games_at_once=2)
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
