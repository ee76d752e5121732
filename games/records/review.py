"""What each player's choices in an ended game were worth, what luck added, and which shots cost most."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from statistics import fmean
from typing import Annotated, NamedTuple, TypedDict

from ai.chart import Chart
from ai.players import chances, choose_square, judge_choices, quick_chances
from ai.skill.estimates import MODELS, Choice, Model, estimate, measure
from ai.symmetry import images
from games.engine.events import Shot
from games.engine.fleets import fleet_on
from games.engine.rules import Rules
from games.engine.state import Seat, Side, State
from games.play.charts import chart_of
from games.records.charted_shots import ChartedShot, shots_of

MOST_COSTLY = 3
# Less than this, in shots or in chance, is within the method's own error.
LEAST_COST = 0.03
SEARCHES_OF_A_FLEET = 4


class CostlyShot(TypedDict):
    number: int
    cost: Annotated[float | None, "In shots, beside firing at `best_square`. Null under casual rules."]
    chances: Annotated[list[list[float]], "Of a hit on each square at that moment: by row, then by column."]


class PlayerReview(TypedDict):
    played_like: Annotated[
        float | None,
        "The mean shots that choices like these need to sink a random fleet. Null under casual rules, and "
        "with fewer than 10 shots to judge.",
    ]
    luck_added: Annotated[
        float | None, "The shots that bad luck added to that, or if negative, that good luck saved."
    ]
    costliest: Annotated[list[CostlyShot], f"Up to {MOST_COSTLY}, the worst first."]
    fleet_shots: Annotated[
        float | None, "The mean shots that Expert needs to sink this player's fleet. Null under casual rules."
    ]


class Verdict(NamedTuple):
    """Of one shot, by the analysis."""

    shortfall: float
    best_square: str


class Review(NamedTuple):
    """`shots_left` is by a shot's number."""

    player: PlayerReview
    shots_left: dict[int, float]


def no_review() -> PlayerReview:
    return {"played_like": None, "luck_added": None, "costliest": [], "fleet_shots": None}


def review(seat: Seat, state: State, shots: list[Shot], verdicts: dict[int, Verdict]) -> Review:
    own, rules = shots_of(seat, state, shots), state.setup.rules
    model = MODELS.get(rules.name)
    if model is None or not own:
        worst = _worst([(verdicts[each.shot["number"]].shortfall, each) for each in own])
        costliest = [_costly(each, None, quick_chances(each.chart)[0]) for _, each in worst]
        return Review({**no_review(), "costliest": costliest}, {})

    # One more is judged, for the chart that the last shot left. Its square does not matter.
    last = chart_of(rules, state.side(1 - seat))
    onward = [(last, (last.board.everywhere & ~last.fired).bit_length() - 1)] if last.afloat else []
    judged = judge_choices([*((each.chart, each.square) for each in own), *onward], model)
    charts = [*(each.chart for each in own), last]
    left = [*map(_shots_left, charts, [*judged, None])]
    chosen = [(each, choice) for each, choice in zip(own, judged, strict=False) if choice]
    played_like, luck = _skill_and_luck(chosen, left[-1], last, model)
    player = PlayerReview(
        played_like=played_like,
        luck_added=luck,
        costliest=_costliest(chosen, verdicts, model),
        fleet_shots=_shots_to_find(rules, state.side(seat)),
    )
    after = zip(own, left[1:], strict=True)
    return Review(
        player, {each.shot["number"]: round(shots, 1) for each, shots in after if shots is not None}
    )


def _hits_left(chart: Chart) -> int:
    return sum(chart.afloat) - chart.hits.bit_count()


def _shots_left(chart: Chart, choice: Choice | None) -> float | None:
    """For someone who wastes none."""
    if not chart.afloat:
        return 0
    return choice and _hits_left(chart) + max(choice.misses_left, 0)


def _skill_and_luck(
    judged: Sequence[tuple[ChartedShot, Choice]], left: float | None, last: Chart, model: Model
) -> tuple[float | None, float | None]:
    """With the timer's waste, they add up to the shots that the player took, or was heading for."""
    game = measure(
        [choice for each, choice in judged if not each.shot["automatic"]], model, cut_short=bool(last.afloat)
    )
    if game is None or left is None:
        return None, None
    skill = estimate([game], model).shots
    misses_to_come = (left - _hits_left(last)) * (skill - model.hits) / model.misses
    timers_waste = sum(choice.waste for each, choice in judged if each.shot["automatic"])
    heading_for = last.fired.bit_count() + _hits_left(last) + misses_to_come - timers_waste
    return round(skill, 1), round(heading_for - round(skill, 1), 1)


def _costliest(
    judged: Sequence[tuple[ChartedShot, Choice]], verdicts: dict[int, Verdict], model: Model
) -> list[CostlyShot]:
    poor = [
        (each, choice, each.chart.board.square(verdict.best_square))
        for each, choice in judged
        if (verdict := verdicts[each.shot["number"]]).shortfall > 0 and not choice.excused
    ]
    better = judge_choices([(each.chart, best) for each, _, best in poor], model)
    costs = [
        (choice.waste - other.waste, each)
        for (each, choice, _), other in zip(poor, better, strict=True)
        if other
    ]
    return [_costly(each, round(cost, 2), chances(each.chart)) for cost, each in _worst(costs)]


def _worst(costs: Sequence[tuple[float, ChartedShot]]) -> list[tuple[float, ChartedShot]]:
    own = [(cost, each) for cost, each in costs if cost >= LEAST_COST and not each.shot["automatic"]]
    return sorted(own, key=lambda pair: -pair[0])[:MOST_COSTLY]


def _costly(each: ChartedShot, cost: float | None, odds: list[float]) -> CostlyShot:
    columns, rounded = each.chart.board.columns, [round(chance, 3) for chance in odds]
    rows = [rounded[first : first + columns] for first in range(0, len(odds), columns)]
    return {"number": each.shot["number"], "cost": cost, "chances": rows}


def _shots_to_find(rules: Rules, side: Side) -> float:
    """Expert meets the fleet turned in several ways, since it would search each in much the same order."""
    rng = Random(0)
    turned = list(zip(*(images(rules.board, ship.squares) for ship in side.fleet), strict=True))
    return fmean(
        _search(rules, Side(fleet=fleet_on(rules, layout)), rng) for layout in turned[:SEARCHES_OF_A_FLEET]
    )


def _search(rules: Rules, side: Side, rng: Random) -> int:
    while (chart := chart_of(rules, side)).afloat:
        side = replace(side, struck=side.struck | 1 << choose_square(chart, "expert", rng))
    return side.struck.bit_count()
