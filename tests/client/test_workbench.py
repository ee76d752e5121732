"""`seabattle-bot new`, `test` and `show`, on bots as people write them."""

import json
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from scipy import stats
from seabattle_client._workbench.scores import add_up

from tests.client.workbench import COMMAND, has_ended
from tests.support.fleets import FLEETS
from tests.support.service import eventually

IN_ORDER = "def aim(chart):\n    return chart.unfired[0]\n"
IN_ROWS = """
from seabattle_client import Placement
def place(rules):
    return (Placement(ship.name, f"A{row}") for row, ship in enumerate(rules.ships, 1))
"""


@pytest.mark.parametrize("games", [2, 5, 9, 40])
def test_the_interval_is_that_of_a_paired_t_test(games):
    first, second = ([(game * step) % 17 + 40 for game in range(games)] for step in (5, 7))
    _, score = add_up(["a", "b"], [first, second], placing=False)
    assert score.interval == pytest.approx(
        tuple(stats.ttest_rel(second, first).confidence_interval()), abs=0.002
    )
    assert score.stderr == pytest.approx(stats.sem(second))


def test_the_seed_decides_the_figures_whatever_the_bot_keeps_or_prints(workbench):
    workbench.write("my bots/order.py", "import random\nSALT = random.random()\n")
    code = """\ufeffimport os, random, order
left = list({f"{column}{row}" for column in "ABCDEFGHIJ" for row in range(1, 11)})
random.shuffle(left)
def aim(chart):
    print("thinking"); os.write(1, b"aloud")
    return left.pop().lower()
if __name__ == "__main__":
    raise SystemExit("not as a script")
"""
    Path("my bots/bot.py").write_bytes(code.replace("\n", "\r\n").encode())
    one, two, same = workbench.figures("my bots/bot.py", "density", "my bots/bot.py", jobs=1)
    assert [one, two] == workbench.figures("my bots/bot.py", "density", jobs=2)
    assert (same, one["difference"], one["interval"]) == (one, 0, [0, 0])
    assert two["difference"] == pytest.approx(two["mean"] - one["mean"])
    assert two["interval"][0] < two["difference"] < two["interval"][1] < 0
    assert workbench.figures("density", "--seed", 2)[0]["mean"] != two["mean"]


def test_the_report_gives_verdicts_and_a_command_that_repeats_the_worst_game(workbench):
    workbench.run("new")
    assert "already there" in workbench.run("new", status=1)
    words = "test bot.py --games 12 --jobs 1 --seed -3 --ruleset Ten-Ship density bot.py --plot plot.svg"
    report = workbench.run(*words.split())
    assert "density is better than bot.py (1): " in report
    assert "bot.py (3) is no different from bot.py (1)" in report
    assert "Fleets sunk within" in Path("plot.svg").read_text()
    shots = int(re.search(r"bot.py \(1\) .*? \d+ \((\d+) shots", report)[1])
    shown = workbench.run(*shlex.split(re.search(r"seabattle-bot (show bot.py .*)", report)[1]))
    assert (shown.count("A  B  C"), shown.splitlines()[-1]) == (
        shots,
        f"bot.py sank the fleet in {shots} shots.",
    )


def test_show_puts_what_the_bot_printed_by_its_shot_as_text(workbench):
    workbench.write(
        "bot.py", "def aim(chart):\n print('[red]\\x1b[2J', len(chart.unfired))\n return chart.unfired[0]"
    )
    workbench.write("fleets.json", json.dumps(FLEETS["classic"]))
    shown = workbench.run("show", "bot.py", "--fleets", "fleets.json")
    assert "  > [red]\\x1b[2J 99\n    Shot 2 at B1: hit\n" in shown
    assert " 1  x  x  S  S  S  .  " in shown


def test_a_program_is_understood_whatever_its_line_ends_case_and_spaces(workbench):
    program = workbench.program(
        f"""
        import json, sys
        for line in sys.stdin:
            asked = json.loads(line)
            if asked["type"] == "aim":
                row, column = divmod("".join(asked["waters"]).index("."), 10)
                end = ("\\r\\n", "\\r", "\\n", "\\r\\r\\n")[column % 4]
                print(f"  {{'abcdefghij'[column]}} {{row + 1}} ", end=end)
            else:
                print({json.dumps(FLEETS["classic"]).upper()!r})
        """,
        "it's mine/a program.py",
    )
    file = workbench.write("bot.py", IN_ORDER + IN_ROWS)
    assert workbench.figures(file, program)[1]["interval"] == [0, 0]
    uniform, *in_rows = workbench.figures("random", file, program, "--placing", "--against", file)
    assert ([bot["mean"] for bot in in_rows], uniform["mean"] > 60) == ([42, 42], True)


def test_salvos_are_measured_in_turns_and_the_command_to_show_one_keeps_the_rules(workbench):
    Path("my rules.json").write_text(
        '{"ruleset": "Small", "rules": {"shots": 3, "together": true}}', "utf-16"
    )
    report = workbench.run("test", "density", "--rules", "my rules.json", "--games", 3, "--jobs", 1)
    assert "A turn is 3 shots, all called before any is answered.\nTurns to sink a fleet" in report
    turns = int(re.search(r"\((\d+) turns", report)[1])
    shown = workbench.run(*shlex.split(re.search(r"seabattle-bot (show .*)", report)[1]))
    assert shown.count("A  B  C  D  E  F  G\n") == turns
    assert shown.splitlines()[-1] == f"density sank the fleet in {turns} turns, with {3 * turns} shots."


def test_a_program_is_asked_for_a_salvo_until_it_has_named_enough_squares(workbench):
    program = workbench.program("""
        import json, sys
        for line in sys.stdin:
            open("asked.json", "a").write(line)
            asked = json.loads(line)
            marks = enumerate("".join(asked["waters"]))
            free = [f"{'abcde'[at % 5]} {at // 5 + 1}" for at, mark in marks if mark == "."]
            print(", ".join(free[: min(2, asked["to_call"])]), flush=True)
    """)
    rules = {
        "board": {"columns": 5, "rows": 6},
        "ships": [{"name": "sloop", "length": 4, "count": 1}],
        "touching": True,
        "shots": 3,
        "together": True,
        "hits_name_ship": True,
    }
    fleets = workbench.write("fleets.json", '[{"name": "Sloop", "start": "B1", "direction": "across"}]')
    result = json.loads(
        workbench.run("test", program, "--rules", json.dumps(rules), "--fleets", fleets, "--json")
    )
    assert (result["unit"], result["rules"], result["bots"][0]["mean"]) == ("turns", rules, 2)
    asked = [json.loads(line) for line in Path("asked.json").read_text().splitlines()]
    assert [(each["waters"][0], each["called"], each["to_call"]) for each in asked] == [
        (".....", [], 3), ("??...", ["A1", "B1"], 1), ("oxx..", [], 3), ("oxx??", ["D1", "E1"], 1),
    ]  # fmt: skip
    assert (asked[2]["hit_names"], asked[2]["rules"]) == (
        {"B1": "sloop", "C1": "sloop"},
        {"name": "custom", **rules},
    )


@pytest.mark.parametrize(
    ("third_shot", "told"),
    [
        ("1 / 0", ["raised ZeroDivisionError", 'bot.py", line 5, in aim']),
        ("time.sleep(60)", ["gave no answer in 0.5 s", 'bot.py", line 5, in aim']),
        ("os._exit(3)", ["exited with status 3"]),
        ("'A1'", ["A1 has already been fired at"]),
        ("(1, 2)", ["(1, 2) is not a square"]),
        ("['C1', 'D1']", ["2 squares, and only 1 can be called"]),
    ],
)
def test_a_fault_is_told_with_the_game_the_board_and_the_bots_output(workbench, third_shot, told):
    code = f"""import os, time
def aim(chart):
    if len(chart.unfired) == 98:
        print("my last words")
        return {third_shot}
    return chart.unfired[0]
"""
    timeout = 0.5 if "sleep" in third_shot else 10
    message = workbench.run(
        "test", workbench.write("bot.py", code), "--jobs=1", "--timeout", timeout, status=1
    )
    for words in [*told, "Game 1, shot 3: bot.py", "my last words", "show bot.py --game 1"]:
        assert words in message
    assert re.search(r" 1 [ox#] [ox#] \. \.", message)


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("import sys; sys.exit('no licence')", "exited with status 1.*no licence"),
        ("print('thinking'); input(); input()", "'thinking' is not a square.*standard output"),
        ("while True: input(); print('A1')", "shot 2: .*already been fired at"),
    ],
)
def test_a_programs_fault_is_told_too(workbench, code, told):
    assert re.search(told, workbench.run("test", workbench.program(code), "--jobs=1", status=1), re.DOTALL)


@pytest.mark.parametrize(
    ("words", "status", "told"),
    [
        ("test nothing.py", 1, "There is no file nothing.py"),
        ("test exec:node bot.js", 1, '"exec:node bot.js"'),
        ("test exec:./nothing", 1, "could not be started"),
        ('test "exec:node \'bot.js"', 1, "no closing quotation"),
        ("test empty.py --jobs 1", 1, "has no function aim"),
        (
            "test rows.py --placing --ruleset ten_ship --jobs 1",
            1,
            "Game 1, placing: rows.py placed an illegal",
        ),
        ("test random --plot plot.txt", 1, ".png"),
        ("test random --plot plot.png", 1, "pip install matplotlib"),
        ("test random --games 0", 2, "1 or more"),
        ("show random --ruleset pirates", 2, "classic, ten_ship, salvo, small"),
        ("test random --rules nothing.json", 2, "neither a JSON object nor a file"),
        ("test random --rules {shots:3}", 2, "If your shell drops quotes"),
        ("test random --rules empty.py", 2, "Found the end at line 1"),
        ("test random --rules [3]", 2, "takes a JSON object"),
        ("""test random --rules '{"shots": 2, "shots": 3}'""", 2, "given twice"),
        ("""test random --rules '{"ruleset": "small"}' --ruleset salvo""", 2, "Give only one"),
        (
            """test random --rules '{"ships": [{"length": 9}]}' --ruleset small""",
            2,
            "too long for a board of 7",
        ),
    ],
)
def test_a_slip_is_named(workbench, monkeypatch, words, status, told):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    for name, code in {"bot.js": "", "empty.py": "", "rows.py": IN_ORDER + IN_ROWS}.items():
        workbench.write(name, code)
    assert told in workbench.run(*shlex.split(words), status=status)


SCRIPT = b"while read line; do echo A1; done\n"
COMPILED = Path(shutil.which("true")).read_bytes()


@pytest.mark.parametrize(
    ("bot", "content", "mode", "told"),
    [
        ("exec:mybot", b"#!/bin/sh\n" + SCRIPT, 0o755, "write exec:./mybot"),
        ("exec:./mybot", b"#!/bin/sh\r\n" + SCRIPT, 0o755, "Windows line ends"),
        ("exec:./mybot", b"#!/usr/bin/env sh\r\n" + SCRIPT, 0o755, "Windows line ends"),
        ("exec:./mybot", b"#!/bin/sh\n" + SCRIPT, 0o644, "chmod +x ./mybot"),
        ("exec:./mybot", b"#!/no/such/shell\n" + SCRIPT, 0o755, "asks for /no/such/shell"),
        ("exec:./mybot", b"\xef\xbb\xbf#!/bin/sh\n" + SCRIPT, 0o755, "byte order mark"),
        ("exec:./mybot", SCRIPT, 0o755, "has no #! line"),
        ("exec:./mybot", b"MZ\0\0", 0o755, "built for another kind of system"),
        ("./mybot", COMPILED, 0o755, "not a Python file. To run it as a program, write exec:./mybot"),
        (
            "mybot",
            b"#!/bin/sh\n" + SCRIPT,
            0o755,
            "not a Python file. To run it as a program, write exec:./mybot",
        ),
        ("mybot", IN_ORDER.encode("utf-16"), 0o644, "Save it as UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_run_as_it_was_named_is_explained(workbench, bot, content, mode, told):
    Path("mybot").write_bytes(content)
    Path("mybot").chmod(mode)
    assert told in workbench.run("test", bot, "--jobs", 1, status=1).splitlines()[-1]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_being_stopped_leaves_no_process_behind(workbench, ending):
    stubborn = """
        import os, signal, subprocess, time
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        subprocess.Popen(["sleep", "60"])
        open(f"{os.getpid()}.started", "w")
        time.sleep(60)
    """
    command = [COMMAND, "test", workbench.program(stubborn), "--jobs", "2"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as running:
        eventually(lambda: len(list(Path().glob("*.started"))) == 2, "both jobs to start")
        started = psutil.Process(running.pid).children(recursive=True)
        running.send_signal(ending)
        assert b"Traceback" not in running.communicate(timeout=20)[1]
    assert (running.returncode, len(started)) == (128 + ending, 4)
    eventually(lambda: all(has_ended(each.pid) for each in started), "its processes to end", seconds=10)
