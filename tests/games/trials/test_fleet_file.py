import json

import pytest

from games.engine.rules import CLASSIC, TEN_SHIP
from games.engine.ships import Direction, ship_at
from games.trials.fleet_file import BadFleets, read_fleets
from tests.ai.charts import named, squares
from tests.support.board import BOARD
from tests.support.fleets import FLEETS, OCCUPIED

SHIPS = FLEETS["classic"]
LINE = json.dumps(SHIPS)
LAYOUT = tuple(map(squares, ["A1 B1 C1 D1 E1", "A2 B2 C2 D2", "A3 B3 C3", "A4 B4 C4", "A5 B5"]))


def with_last(**changes):
    return json.dumps([*SHIPS[:-1], {**SHIPS[-1], **changes}])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_files_as_editors_save_them(encoding, line_end):
    text = line_end.join(["# Zoë's fleets", LINE, "", "  ", "// again", f"\t{LINE} "])
    assert read_fleets(text.encode(encoding), CLASSIC.rules) == [LAYOUT, LAYOUT]


@pytest.mark.parametrize(
    "line",
    [
        with_last(name=" Destroyer", start="5a", direction="HORIZONTAL"),
        with_last(**ship_at(BOARD, "destroyer", 2, 40, Direction.ACROSS).plain),
        json.dumps(SHIPS[::-1]),
        json.dumps({"ships": SHIPS, "ready": True}),
    ],
)
def test_fleets_as_the_api_takes_and_gives_them(line):
    assert read_fleets(f"{LINE}\n{line}\n".encode(), CLASSIC.rules) == [LAYOUT, LAYOUT]


@pytest.mark.parametrize("indent", [None, 2, "\t"])
@pytest.mark.parametrize("fleet", [SHIPS, {"ships": SHIPS}], ids=["list", "body"])
def test_fleets_on_any_number_of_lines_or_in_one_list(fleet, indent):
    one, both = json.dumps(fleet, indent=indent), json.dumps([fleet, fleet], indent=indent)
    assert read_fleets(one.encode(), CLASSIC.rules) == [LAYOUT]
    for text in (one + one, f"{one}\n# and\n{one}\n", both):
        assert read_fleets(text.encode(), CLASSIC.rules) == [LAYOUT, LAYOUT]


def test_a_file_in_an_old_windows_encoding_is_refused_with_the_cause():
    with pytest.raises(BadFleets, match="not UTF-8 text"):
        read_fleets(f"# Zoë's fleets\n{LINE}".encode("cp1252"), CLASSIC.rules)


def test_a_bad_fleet_in_a_list_is_named_by_its_place():
    with pytest.raises(BadFleets, match=r"^line 1, fleet 2: .*Missing: 1 destroyer"):
        read_fleets(json.dumps([SHIPS, SHIPS[:4]], indent=2).encode(), CLASSIC.rules)


def test_a_one_square_ship_needs_no_direction():
    ships = [*FLEETS["ten_ship"][:-1], {"name": "Patrol Boat", "start": "J5"}]
    (layout,) = read_fleets(json.dumps(ships).encode(), TEN_SHIP.rules)
    assert named(sum(layout)).split() == OCCUPIED["ten_ship"]


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        (LINE[:-1], "not JSON"),
        ("\0", "not JSON"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        pytest.param("9" * 5000, "number too long", id="long number"),
        ("7", "a list of ships"),
        (json.dumps(SHIPS[0]), "a list of ships"),
        ('["carrier"]', r"ships\[0\]: Send a JSON object"),
        ('[{"name": "carrier", "name": "cruiser"}]', "'name' is given twice"),
        ("[]", "Missing: 1 carrier"),
        (json.dumps(FLEETS["ten_ship"]), "use --ruleset ten_ship"),
        (with_last(start="K1"), r"ships\[4\].start: .*square"),
        (with_last(name="canoe"), "Extra: 1 canoe"),
        (with_last(name="\x1b[2J"), r"Extra: 1 \\x1b\[2j"),
        (with_last(start=5), r"ships\[4\].start: Send the square as a string"),
        (with_last(name=None), r"ships\[4\].name: .*null"),
        (with_last(direction="up"), r"ships\[4\].direction: Choose one of: across, down"),
        (with_last(direction=None), r"ships\[4\].direction: A ship longer than one square needs"),
        (with_last(dir="down"), r"ships\[4\].dir: There is no such field"),
        (with_last(start="J5"), "runs off the board"),
        (with_last(start="A4"), "overlaps the submarine"),
    ],
)
def test_a_bad_fleet_is_named_by_its_line(line, complaint):
    with pytest.raises(BadFleets, match=rf"^line 3: .*{complaint}"):
        read_fleets(f"{LINE}\r\n\r\n{line}\r\n{LINE}".encode(), CLASSIC.rules)


@pytest.mark.parametrize("content", [b"", b"\n# nothing yet\n"])
def test_a_file_without_fleets_is_refused(content):
    with pytest.raises(BadFleets, match="no fleet"):
        read_fleets(content, CLASSIC.rules)
