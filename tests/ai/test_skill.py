"""Skill from choices. tests/bench/skill.py measures how true it is; these keep it so."""

from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest

from ai.players import judge_choices
from ai.skill.estimates import MODELS, Measure, Stretch, estimate, measure, nearest_level
from ai.skill.outlook import outcomes
from games.engine.rules import CLASSIC, RANKED, RULESETS
from games.play.charts import empty_chart
from games.trials.placers import by_habit
from tests.bench.skill_styles import FITTED, HELD_OUT, game

MODEL, EMPTY = MODELS["classic"], empty_chart(CLASSIC.rules)
square = CLASSIC.rules.board.square


def skill(games, most=100, part="all", model=MODEL):
    """With each game cut short after that many shots."""
    measures = [
        measure([*filter(None, judge_choices(shots[:most], model))], model, cut_short=len(shots) > most)
        for shots in games
    ]
    return estimate([*filter(None, measures)], model, part)


def test_a_shot_where_no_ship_fits_wastes_one_and_the_best_wastes_none():
    cornered = replace(EMPTY, misses=1 << square("B1") | 1 << square("A2"))
    hopeless, corner, middle = judge_choices(
        [(cornered, square("A1")), (EMPTY, square("A1")), (EMPTY, square("E5"))], MODEL
    )
    assert hopeless.waste == pytest.approx(1)
    assert abs(middle.waste) < 0.1 < corner.waste - middle.waste


@pytest.mark.parametrize("ruleset", RANKED)
def test_each_shot_has_its_real_outcome_among_those_foreseen(ruleset):
    shots = game(RULESETS[ruleset].rules, FITTED["easy"], 1)
    for (chart, fired), (after, _) in pairwise(shots):
        foreseen = outcomes(chart, fired)
        assert sum(chance for chance, _ in foreseen) == pytest.approx(1, abs=0.02)
        assert (after.misses, after.hits, {*after.sunk}) in [
            (c.misses, c.hits, {*c.sunk}) for _, c in foreseen
        ]


@pytest.mark.parametrize(("level", "truth"), [("density", 44.73), ("normal", 50.13), ("easy", 57.21)])
def test_five_games_that_are_cut_short_find_what_ten_thousand_whole_ones_counted(level, truth):
    found = skill([game(CLASSIC.rules, FITTED[level], f"test {number}") for number in range(5)], most=48)
    assert abs(found.shots - truth) <= found.reach < 5
    assert nearest_level(found.shots, MODEL) in {"density": ("hard", "expert")}.get(level, [level])


def test_a_poor_search_and_a_poor_finish_are_told_apart():
    def levels(style):
        games = [game(CLASSIC.rules, HELD_OUT[style], number) for number in range(4)]
        return [
            nearest_level(skill(games, part=part).shots, MODEL, part) for part in ("searching", "finishing")
        ]

    searcher, finisher = levels("poor searcher"), levels("poor finisher")
    assert (searcher[0], finisher[1]) == ("easy", "easy")
    assert "easy" not in (searcher[1], finisher[0])


def test_hard_is_not_blamed_for_turning_to_a_habit(monkeypatch):
    ring = by_habit(CLASSIC.rules, "ring")
    shots = game(CLASSIC.rules, HELD_OUT["hard"], 1, lambda _, rng: ring(0, rng))
    allowed = sum(each.waste for each in judge_choices(shots, MODEL))
    monkeypatch.setattr("ai.skill.choices.HABIT_SUSPECTED", 2)
    assert allowed < 1 < sum(each.waste for each in judge_choices(shots, MODEL))


def test_any_way_of_firing_gets_a_figure_that_a_game_could_have():
    def at_random(chart, rng):
        return chart.board.everywhere & ~chart.fired

    found = skill([game(CLASSIC.rules, at_random, number) for number in range(3)])
    assert abs(found.shots - 17 * 101 / 18) <= found.reach
    assert estimate([Measure(10, True, [Stretch(share=0, searching=10, finishing=0)])], MODEL).shots == 100


def test_games_given_up_early_never_add_up_to_a_sure_figure():
    rng = Random(1)
    opening = [Measure(10, True, [Stretch(0.25, rng.gauss(0, 0.1), 0)]) for _ in range(500)]
    whole = [Measure(40, False, each.stretches * 4) for each in opening]
    assert estimate(opening, MODEL).reach > 2 > 0.5 > estimate(whole, MODEL).reach


def test_the_games_that_went_the_distance_speak_for_those_that_did_not():
    sharp, careless = Stretch(0.25, 0, 0), Stretch(0.25, 8, 0)
    won, lost = Measure(40, False, [sharp] * 3 + [careless]), Measure(30, True, [sharp] * 3)
    assert estimate([won, lost, lost], MODEL).shots == pytest.approx(MODEL.par["all"] + 8)
    assert Measure.from_flat(won.flat()) == won
