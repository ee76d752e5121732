"""Offline games and the built-in bots, held to the service's own rules and the arena's."""

import json
import random
import re
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import pytest
from seabattle_client import BUILT_IN, Bot, OfflineGame, Placement, make_chart
from seabattle_client._offline import fleets
from seabattle_client._offline.house_rules import rules_of
from seabattle_client._rulesets import CLASSIC
from seabattle_client._workbench.fleet_file import read_fleet_file

from core.board import NotASquare
from games.engine.fleets import random_fleet
from games.engine.rules import RANKED, RULESETS
from games.trials.fleet_file import BadFleets, read_fleets
from games.trials.shooters import density_targets
from games.trials.solitaire import chart_of
from tests.support.board import parse_square
from tests.support.fleets import FLEETS
from tests.support.players import ok, placing, unfired

bits = CLASSIC.board.bits


def known(chart):
    enemy = chart.game.opponent
    marks = (chart.waters, chart.unfired, chart.misses, chart.hits, chart.sunk, chart.afloat, chart.rules)
    return (*marks, enemy.waters, enemy.sunk, enemy.afloat, enemy.fleet, chart.game.my_turn)


@pytest.mark.parametrize("ruleset", RANKED)
def test_offline_play_and_the_service_give_the_same_charts(web, connect, ruleset):
    ada, bob = web.api.account("ada"), web.api.account("bob")
    offline = OfflineGame(ruleset, seed=5)
    game = placing(ada, bob, ruleset, after_hit="fire_again")
    ok(bob.place(game, [asdict(ship) for ship in offline.fleet], ready=True))
    ok(ada.place(game, FLEETS[ruleset], ready=True))
    client, online = connect(ada), []
    bots_own = {square for ship in client.game(game).me.fleet for square in ship.squares}
    misses = (square for square in unfired(bob.look(game)) if square not in bots_own)

    def aim(chart):
        random.seed(len(chart.unfired))
        return BUILT_IN["density"](chart)

    def fire_and_be_missed(seen, square, fire=client.fire):
        shot, after = fire(seen, square)
        if shot.result == "miss":
            ok(bob.fire(game, next(misses)))
        return shot, after

    client.fire = fire_and_be_missed
    assert Bot(client, lambda chart: online.append(known(chart)) or aim(chart)).play(game).won
    charts = []
    assert offline.play(lambda chart: charts.append(known(chart)) or aim(chart)) == len(online)
    assert charts == online
    theirs = [(shot.square, shot.result, shot.ship) for shot in client.shots(game) if shot.seat == 0]
    assert [(shot.square, shot.result, shot.ship) for shot in offline.shots] == theirs


@pytest.mark.parametrize("ruleset", RANKED)
def test_density_chooses_among_the_same_squares_as_the_arenas(ruleset, monkeypatch):
    offered = []
    monkeypatch.setattr(random, "choice", lambda squares: offered.append(squares) or squares[-1])
    for seed in range(5):
        game = OfflineGame(ruleset, seed=seed)
        layout = tuple(bits(ship.squares) for ship in game.fleet)
        while not game.over:
            theirs = chart_of(layout, bits(shot.square for shot in game.shots), RULESETS[ruleset].rules)
            game.fire(BUILT_IN["density"](game.chart))
            assert bits(offered[-1]) == density_targets(theirs)


@pytest.mark.parametrize(("ruleset", "draws"), [("classic", 4000), ("ten_ship", 300)])
def test_fleets_are_legal_and_lie_where_the_services_do(ruleset, draws):
    rng, rules = random.Random(1), rules_of(ruleset)
    ours = [fleets.random_fleet(rules, rng) for _ in range(draws)]
    theirs = [random_fleet(RULESETS[ruleset].rules, rng) for _ in range(draws)]
    assert all(fleets.read_fleet(fleet, rules) == fleet for fleet in ours[:50])

    def depths(squares):
        return Counter(min(*divmod(square, 10), *divmod(99 - square, 10)) for square in squares)

    mine = depths(CLASSIC.board.squares[ship.start] for fleet in ours for ship in fleet)
    services = depths(ship.start for fleet in theirs for ship in fleet)
    assert all(
        abs(mine[ring] - services[ring]) < 3 * (mine[ring] + services[ring]) ** 0.5 for ring in range(5)
    )


@pytest.mark.parametrize(
    "typed", ["b7", " B 7 ", "B-07", "7b", "\uff22\uff17", "J10", "K1", "A0", "A11", "A1B", "", "A 1 0"]
)
def test_a_square_is_read_as_the_service_reads_it(typed):
    try:
        expected = list(CLASSIC.board.squares)[parse_square(typed)]
    except NotASquare:
        with pytest.raises(ValueError, match="not a square"):
            CLASSIC.board.read_square(typed)
    else:
        assert CLASSIC.board.read_square(typed) == expected


LINE = json.dumps(FLEETS["classic"])


@pytest.mark.parametrize(
    "content",
    [
        f"\ufeff{LINE}\r\n\r\n# another\r\n{LINE}\r\n".encode(),
        json.dumps([FLEETS["classic"], {"ships": FLEETS["classic"], "ready": True}], indent=2).encode(
            "utf-16"
        ),
        LINE.replace("carrier", "Aircraft Carrier").replace("across", "H").replace("A1", "a-1").encode(),
    ],
)
def test_a_file_of_fleets_is_read_as_the_arena_reads_it(content, tmp_path):
    (tmp_path / "fleets").write_bytes(content)
    ours = read_fleet_file(str(tmp_path / "fleets"), CLASSIC)
    theirs = read_fleets(content, RULESETS["classic"].rules)
    assert [{bits(ship.squares) for ship in fleet} for fleet in ours] == [set(fleet) for fleet in theirs]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# none\n", "no fleet"),
        (f"{LINE}\n[{{", "line 2, column 3: not JSON"),
        (f"{LINE}\n{LINE.replace('A2', 'B1')}", "line 2: The battleship at B1 overlaps the carrier at A1"),
        (f"[{LINE}, {LINE.replace('A1', 'J1')}]", "fleet 2: The carrier at J1 runs off the board"),
        (json.dumps(FLEETS["classic"][1:]), "Missing: 1 carrier"),
        (json.dumps(FLEETS["classic"] * 2), "Extra: 1 carrier"),
        (LINE.replace("across", "sideways"), "needs a direction"),
        (LINE.replace('"start"', '"start": "J9", "start"'), "'start' is given twice"),
        (json.dumps(FLEETS["ten_ship"]), "use --ruleset ten_ship"),
        ("[" * 100_000, "line 1"),
    ],
    ids=lambda value: value[:30],
)
def test_a_file_that_the_arena_refuses_is_refused_by_its_line(text, message, tmp_path):
    (tmp_path / "fleets").write_text(text)
    with pytest.raises(BadFleets):
        read_fleets(text.encode(), RULESETS["classic"].rules)
    with pytest.raises(ValueError, match=message):
        read_fleet_file(str(tmp_path / "fleets"), CLASSIC)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"# Zo\xeb's\n{LINE}".encode("cp1252"), "this is not UTF-8 text. Save it as UTF-8."),
        (f"{LINE}\n\ufeff{LINE}".encode(), r"line 2, column 1: not JSON (Expecting value). Found '\ufeff'."),
        (f"{LINE}\n\x1a".encode(), r"line 2, column 1: not JSON (Expecting value). Found '\x1a'."),
        (LINE[:-1].encode(), "Found the end of the file."),
    ],
    ids=["cp1252", "joined", "Ctrl-Z", "cut short"],
)
def test_a_damaged_file_is_refused_with_the_cause(content: bytes, message: str, tmp_path: Path) -> None:
    (tmp_path / "fleets").write_bytes(content)
    with pytest.raises(ValueError, match=re.escape(message)):
        read_fleet_file(str(tmp_path / "fleets"), CLASSIC)


def test_a_chart_can_be_made_by_hand():
    chart = make_chart(misses="a1, B2", hits=["E5"], sunk=[Placement("destroyer", "J9", "down")])
    assert (chart.misses, chart.hits, chart.afloat, len(chart.unfired)) == (
        ["A1", "B2"],
        ["E5"],
        [5, 4, 3, 3],
        95,
    )
    assert str(chart).splitlines()[::10] == ["   A B C D E F G H I J", "10 . . . . . . . . . #"]
    assert (chart.game.turn.number, chart.game.me.afloat) == (6, 5)
    assert BUILT_IN["hunt"](chart) in chart.beside("E5")
    with pytest.raises(ValueError, match="A1 has already"):
        make_chart(misses=["A1"], hits=["A1"])


def test_a_refused_shot_changes_nothing_and_an_ended_game_takes_none():
    game = OfflineGame(fleet=[Placement(**ship) for ship in FLEETS["classic"]])
    assert game.fire("a1").result == "hit"
    for square in ("A1", "K1", None):
        with pytest.raises(ValueError, match=r"already|not a square"):
            game.fire(square)
    assert (game.play(lambda chart: chart.unfired[0]), game.chart.game.won) == (42, True)
    with pytest.raises(ValueError, match="over"):
        game.fire("J10")
