"""Short ways to a game state, for tests of the rules."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from random import Random

from games.engine.fleets import Placement, build_fleet
from games.engine.placing import place_and_declare, sit
from games.engine.rules import CLASSIC, RANKED, RULESETS, FirstShot, TimerLengths
from games.engine.ships import Direction
from games.engine.state import Setup, Side, State
from tests.support.fleets import FLEETS

NOON = datetime(2026, 1, 1, 12, tzinfo=UTC)


def at(seconds):
    return NOON + timedelta(seconds=seconds)


def placements(ships):
    return [Placement(s["name"], s["start"], Direction(s["direction"])) for s in ships]


def setup_of(ruleset=CLASSIC, **options):
    chosen = replace(ruleset.against_player, **{"first_shot": FirstShot.HOST, **options})
    return Setup(ruleset.rules, chosen, TimerLengths(90, 30, 60).at(chosen.timer))


def waiting(ruleset=CLASSIC, **options):
    return sit(State("game", setup_of(ruleset, **options)), 0, Side(), NOON, Random(0)).state


def placing(ruleset=CLASSIC, **options):
    opponent = Side(computer="computer" in options)
    return sit(waiting(ruleset, **options), 1, opponent, NOON, Random(0)).state


def firing(ruleset=CLASSIC, **options):
    """Both seats have the fleet from `FLEETS`, and seat 0 is to fire."""
    state = placing(ruleset, **options)
    fleet = build_fleet(ruleset.rules, placements(FLEETS[ruleset.rules.name]))
    for seat in (0, 1):
        state = place_and_declare(state, seat, fleet, NOON, Random(seat)).state
    return state


def types(step):
    return [event["type"] for event in step.events]


RANKED_RULESETS = {name: RULESETS[name] for name in RANKED}
