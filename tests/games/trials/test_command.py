"""No test here is given a database, so any query would fail it."""

import json
import shlex
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from tests.support.fleets import FLEETS


def arena(arguments):
    out = StringIO()
    call_command("arena", *shlex.split(arguments), stdout=out)
    return out.getvalue()


def report(arguments):
    return json.loads(arena(f"--json --jobs 1 {arguments}"))


@pytest.fixture
def fleets(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "fleets.jsonl"
    path.write_text(f"{json.dumps(FLEETS['classic'])}\n" * 3)
    return path


def test_the_table_has_a_row_for_each_level_and_progress_goes_to_stderr(capsys):
    title, _, *rows = arena("--games 2 --jobs 1 --habit ring").splitlines()
    assert title == "classic, ring fleets, 2 games, seed 1"
    assert [row.split()[0] for row in rows] == ["easy", "normal", "density", "hard"]
    assert all("±" in row and row.endswith(" ms") for row in rows)
    assert "2/2" in capsys.readouterr().err


@pytest.mark.parametrize("encoding", [None, "utf-8-sig", "utf-16"])
def test_house_rules_come_as_json_or_in_a_file_and_turns_are_counted(encoding, tmp_path):
    rules = json.dumps({"board": {"columns": 6, "rows": 8}, "shots": 3, "together": True})
    if encoding:
        (tmp_path / "rules.json").write_text(rules, encoding)
    given = shlex.quote(str(tmp_path / "rules.json") if encoding else rules)
    result = report(f"--ruleset small --rules {given} --games 3 --level normal density exact hard expert")
    assert result["ruleset"] == "custom"
    assert all(level["mean"] == pytest.approx(3 * level["turns"]) for level in result["levels"].values())


def test_json_leads_with_the_strongest_level():
    result = report("--ruleset Ten-Ship --level NORMAL --level easy --games 5")
    assert (result["ruleset"], result["level"], result["games"]) == ("ten_ship", "normal", 5)
    assert list(result["levels"]) == ["easy", "normal"]
    assert result["levels"]["normal"].items() <= result.items()
    assert 20 <= result["mean"] <= 100
    assert result["stderr"] > 0


def test_the_seed_alone_decides_the_result():
    def outcome(arguments):
        figures = report(f"--level easy --games 30 {arguments}")["levels"]["easy"]
        return figures["mean"], figures["stderr"]

    assert outcome("--seed 3") == outcome("--seed 3 --jobs 2") == outcome("--seed 3 --level normal")
    assert outcome("--seed 3") != outcome("--seed 4")


def test_one_game_has_no_standard_error():
    assert report("--level easy --games 1")["stderr"] is None
    assert "±" not in arena("--level easy --games 1")


def test_each_fleet_of_a_file_is_played_once_unless_games_says_otherwise(fleets):
    assert report("--level easy --fleets fleets.jsonl")["games"] == 3
    assert report("--level easy --fleets fleets.jsonl --games 7")["games"] == 7


def test_expert_alone_remembers_and_only_if_asked(fleets):
    def means(arguments):
        levels = report(f"--level normal expert --fleets fleets.jsonl {arguments}")["levels"]
        return levels["normal"]["mean"], levels["expert"]["mean"]

    forgetting, remembering = means("--games 6"), means("--games 6 --remember")
    assert remembering == means("--games 6 --remember --jobs 2")
    assert remembering[0] == forgetting[0]
    assert remembering[1] < 25 < forgetting[1]
    # The first game has nothing before it, and above all not its own fleet.
    assert means("--games 1 --remember") == means("--games 1")


def test_expert_is_told_whether_it_plays_a_person():
    def mean(arguments):
        return report(f"--level expert --habit people --games 5 {arguments}")["mean"]

    assert mean("") == mean("--opponent bot") != mean("--opponent human")


def test_a_bad_fleet_is_named_by_file_and_line(fleets):
    fleets.write_text(fleets.read_text() + "[]")
    with pytest.raises(CommandError, match=r"fleets\.jsonl: line 4: "):
        arena("--fleets fleets.jsonl")


def test_the_plot_is_written(tmp_path):
    report(f"--level easy normal --games 5 --plot '{tmp_path}/won.png'")
    assert (tmp_path / "won.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("--games 0", "1 or more"),
        ("--games many", "1 or more"),
        ("--jobs -1", "1 or more"),
        ("--level brutal", "invalid choice"),
        ("--opponent guest", "invalid choice"),
        ("--habit diagonal", "invalid choice"),
        ("--ruleset mines", "invalid choice"),
        ("--rules '{shots: 3}'", "--rules is not JSON"),
        ("--rules missing.json", "neither a JSON object nor a file"),
        ("""--rules '{"shots": 9}'""", "rules.shots: Give a number"),
        ("""--rules '{"ships": [{"length": 9}]}' --habit bunched""", "Cannot draw bunched fleets"),
        ("--habit ring --fleets fleets.jsonl", "not allowed with"),
        ("--fleets missing.jsonl", "Cannot read missing.jsonl"),
        ("--fleets .", "Cannot read"),
        ("--plot won.docx", "must end in"),
        ("--plot missing/won.png", "no folder"),
    ],
)
def test_bad_options_are_explained(arguments, complaint, fleets):
    with pytest.raises(CommandError, match=complaint):
        arena(arguments)
