"""A failure or overrun of Hard costs one Normal shot and a logged error."""

import subprocess
import sys
from pathlib import Path
from random import Random
from threading import Event

import pytest

from ai import hard, players
from ai.players import choose_square
from tests.ai.charts import drawn

CHART = drawn("o... ..o.", (3, 2))
BY_NORMAL = choose_square(CHART, "normal", Random(1))


def hard_shot():
    return choose_square(CHART, "hard", Random(1))


def errors(caplog):
    return [record.exc_info[0] for record in caplog.records if record.levelname == "ERROR"]


def assert_hard_is_back(caplog):
    caplog.clear()
    square = hard_shot()
    assert square != BY_NORMAL
    assert hard.targets(CHART) >> square & 1
    assert errors(caplog) == []


def run_out_of_memory(chart):
    raise MemoryError


@pytest.mark.parametrize(
    ("broken", "error"),
    [(run_out_of_memory, MemoryError), (lambda chart: 0, RuntimeError), (lambda chart: 1, RuntimeError)],
    ids=["raises", "no square", "square already fired at"],
)
def test_a_failure(broken, error, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setattr(hard, "targets", broken)
        assert hard_shot() == BY_NORMAL
    assert errors(caplog) == [error]
    assert_hard_is_back(caplog)


def test_expert_falls_back_too(monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "ai.expert.aiming", None)
    assert choose_square(CHART, "expert", Random(1)) == BY_NORMAL
    assert errors(caplog) == [ModuleNotFoundError]


def test_counters_that_cannot_be_loaded(monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "ai.hard", None)
    assert hard_shot() == BY_NORMAL
    assert errors(caplog) == [ModuleNotFoundError]


def test_overruns_do_not_pile_up(monkeypatch, caplog):
    released, started = Event(), []

    def stuck(chart):
        started.append(chart)
        released.wait()
        return 0

    with monkeypatch.context() as patch:
        patch.setattr(hard, "targets", stuck)
        patch.setattr(players, "HARD_SECONDS", 0.05)
        try:
            assert [hard_shot(), hard_shot()] == [BY_NORMAL, BY_NORMAL]
        finally:
            released.set()
    assert errors(caplog) == [TimeoutError, TimeoutError]
    assert_hard_is_back(caplog)
    assert len(started) <= 1


def test_only_warming_up_loads_numpy_and_numba():
    script = """
import random, sys
from ai import placing, players
from ai.chart import Chart
from core.board import Board
charts = [Chart(0, 0, (), (4, 3, 2), may_touch, Board(7, 7)) for may_touch in (True, False)]
for chart in charts:
    placing.hide_fleet(chart, random.Random(1))
    for level in ("easy", "normal"):
        players.choose_square(chart, level, random.Random(1))
print(sorted({"numba", "numpy"} & set(sys.modules)))
players.warm_up(charts)
print(sorted({"numba", "numpy"} & set(sys.modules)))
"""
    root = Path(players.__file__).parents[1]
    done = subprocess.run([sys.executable, "-c", script], cwd=root, capture_output=True, text=True)
    assert done.stdout.splitlines() == ["[]", "['numba', 'numpy']"], done.stderr
