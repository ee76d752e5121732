"""A game that is really played, so that the examples made from it cannot go out of date."""

from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache
from random import Random
from typing import Any, NamedTuple

from core.api.examples import ANNE, GAME_ID, MARY, NOW, Someone
from core.shapes import Event
from games.engine import endings, firing, placing
from games.engine.fleets import random_fleet
from games.engine.rules import CLASSIC, FirstShot, TimerLengths
from games.engine.state import Setup, Side, State, Step
from games.play import log, presenters
from games.play.loading import LoadedGame, Person


class Sample(NamedTuple):
    """The one game at each of its stages."""

    waiting: Step
    joined: Step
    placed: Step
    ready: Step
    fired: Step
    left: Step


@cache
def sample() -> Sample:
    rng, rules = Random(1), CLASSIC.rules
    setup = Setup(rules, replace(CLASSIC.against_player, first_shot=FirstShot.HOST), TimerLengths(90, 30, 60))
    fleet = random_fleet(rules, rng)
    waiting = placing.sit(State(GAME_ID, setup), 0, Side(), NOW, rng)
    joined = waiting.then(placing.sit, 1, Side(), NOW, rng)
    placed = joined.then(placing.place, 0, fleet, NOW)
    ready = placed.then(placing.declare_ready, 1, NOW, rng).then(placing.declare_ready, 0, NOW, rng)
    fired = ready.then(firing.fire, 0, ready.state.side(1).fleet[0].start, NOW + timedelta(seconds=3))
    left = fired.then(endings.leave, 0, NOW + timedelta(seconds=9))
    return Sample(waiting, joined, placed, ready, fired, left)


def events_of(step: Step) -> list[Event]:
    game = loaded(step)
    events = [log.game_event(game, *numbered) for numbered in enumerate(step.events, 1)]
    return [*events[:-1], {**events[-1], "result": game.result}] if game.result else events


def shown(step: Step, viewer: Someone = ANNE, **changes: Any) -> dict[str, Any]:
    return {**presenters.game_detail(loaded(step), viewer.id), **changes}


def loaded(step: Step) -> LoadedGame:
    state, last = step.state, step.events[-1]
    now = datetime.fromisoformat(last["at"])
    unrated = {"rated": False, "unrated_because": "casual" if state.full else "aborted", "rating_changes": ()}
    return LoadedGame(
        state=state,
        result=last["result"] | unrated if state.over else None,
        people=(Person(*ANNE), Person(*MARY) if state.full else None),
        origin="table",
        ranked=False,
        visibility="public",
        last_event=len(step.events),
        created_at=NOW,
        ended_at=now if state.over else None,
        compensated_until=NOW,
        now=now,
    )
