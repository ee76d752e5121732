"""The rules as data, for clients."""

from dataclasses import asdict
from typing import Any

from django.conf import settings

from games.engine.rules import AfterHit, FirstShot, Level, Rules, Ruleset, Timer, Timers
from games.engine.squares import SIZE


def normal_timers() -> Timers:
    return Timers(settings.PLACE_SECONDS, settings.SHOT_SECONDS, settings.AWAY_SECONDS)


def describe(ruleset: Ruleset) -> dict[str, Any]:
    lengths = {timer.value: normal_timers().at(timer) for timer in Timer}
    return {
        **fleet_rules(ruleset.rules),
        "options": {
            "after_hit": list(AfterHit),
            "timer": list(Timer),
            "first_shot": list(FirstShot),
            "computer": list(Level),
        },
        "defaults": {"player": asdict(ruleset.against_player), "computer": asdict(ruleset.against_computer)},
        "timers": {name: timers and asdict(timers) for name, timers in lengths.items()},
    }


def fleet_rules(rules: Rules) -> dict[str, Any]:
    return {
        "name": rules.name,
        "board": {"columns": SIZE, "rows": SIZE},
        "ships": [asdict(kind) for kind in rules.ships],
        "touching": rules.may_touch,
    }
