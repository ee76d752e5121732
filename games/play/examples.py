"""An example of each operation, for the schema."""

from dataclasses import replace

from core.api.examples import NOW, Example, page
from games.engine import firing
from games.engine.rules import CLASSIC, Timer, TimerLengths
from games.engine.state import Setup, Step
from games.play.sample_game import events_of, sample, shown


def examples() -> dict[str, Example]:
    _, joined, placed, ready, fired, left = sample()
    options = replace(ready.state.setup.options, timer=Timer.DAILY)
    slow = Setup(CLASSIC.rules, options, TimerLengths(90, 30, 60).at(Timer.DAILY))
    planned = Step(replace(ready.state, setup=slow), ready.events).then(firing.plan, 0, [0, 11, 22], NOW)
    shot, events = fired.events[-1]["shot"], events_of(fired)
    fleet = placed.state.side(0).fleet
    ships = [{part: ship.plain[part] for part in ("name", "start", "direction")} for ship in fleet]
    return {
        "get_game": Example(reply=shown(fired)),
        "place_fleet": Example({"ships": ships}, shown(placed)),
        "shuffle_fleet": Example(reply=shown(joined)),
        "declare_ready": Example(reply=shown(ready)),
        "fire": Example({"square": shot["square"], "number": 1}, {"shot": shot, "game": shown(fired)}),
        "set_plan": Example({"squares": ["A1", "B2", "C3"]}, shown(planned)),
        "list_shots": Example(reply=page(shot)),
        "leave_game": Example(reply=shown(left)),
        "get_game_events": Example(reply={"events": events, "last_event": len(events)}),
    }
