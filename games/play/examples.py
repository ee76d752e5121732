"""An example of each operation, for the schema."""

from dataclasses import replace

from core.api.examples import NOW, Example, page
from games.engine import firing
from games.engine.rules import CLASSIC, SALVO, Timer, TimerLengths
from games.engine.state import Setup, Step
from games.play.sample_game import events_of, sample, shown


def examples() -> dict[str, Example]:
    _, joined, placed, ready, fired, left = sample()
    options = replace(ready.state.setup.options, timer=Timer.DAILY)
    slow = Setup(CLASSIC.rules, options, TimerLengths(90, 30, 60).at(Timer.DAILY))
    planned = Step(replace(ready.state, setup=slow), ready.events).then(firing.plan, 0, [0, 11, 22], NOW)
    shot, events = fired.events[-1]["shot"], events_of(fired)
    salvo_game = replace(ready.state, setup=replace(ready.state.setup, rules=SALVO.rules), shots_left=5)
    salvo = Step(salvo_game).then(firing.fire_salvo, 0, [0, 22, 44, 66, 88], NOW)
    salvo_shots = [event["shot"] for event in salvo.events]
    fleet = placed.state.side(0).fleet
    ships = [{part: ship.plain[part] for part in ("name", "start", "direction")} for ship in fleet]
    return {
        "get_game": Example(reply=shown(fired)),
        "place_fleet": Example({"ships": ships}, shown(placed)),
        "shuffle_fleet": Example(reply=shown(joined)),
        "declare_ready": Example(reply=shown(ready)),
        "fire": Example({"square": shot["square"], "number": 1}, {"shot": shot, "game": shown(fired)}),
        "fire_salvo": Example(
            {"squares": [each["square"] for each in salvo_shots], "number": 1},
            {"shots": salvo_shots, "game": shown(Step(salvo.state, ready.events + salvo.events))},
        ),
        "set_plan": Example({"squares": ["A1", "B2", "C3"]}, shown(planned)),
        "list_shots": Example(reply=page(shot)),
        "leave_game": Example(reply=shown(left)),
        "get_game_events": Example(reply={"events": events, "last_event": len(events)}),
    }
