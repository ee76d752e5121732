"""From an empty table to the first shot: sitting down, laying out fleets, declaring ready."""

from dataclasses import replace
from datetime import datetime
from random import Random

from core.shapes import stamp
from games.engine.absence import go_away
from games.engine.events import FiringStarted, PlacingStarted, PlayerReady, SeatTaken, Turn
from games.engine.firing import start_turn
from games.engine.fleets import Fleet, commitment, random_fleet
from games.engine.rules import FirstShot
from games.engine.state import SEATS, Refused, Seat, Side, State, Status, Step, require_live, require_playable
from games.engine.timers import keep_open, start_timer

SALT_BITS = 128


def require_free(state: State, seat: Seat) -> None:
    require_live(state)
    if state.sides[seat]:
        raise Refused("table_full", "Both seats at this table are taken. Join another, or open your own.")


def sit(state: State, seat: Seat, side: Side, now: datetime, rng: Random) -> Step:
    """Take a seat. Placing starts when both are filled."""
    require_free(state, seat)
    state = state.seating(seat, side)
    joined = (SeatTaken(type="player_joined", at=stamp(now), player={"seat": seat, "rating": side.rating}),)
    if not state.full:
        return Step(start_timer(state, now), joined)
    return Step(state, joined).then(_start_placing, now, rng)


def _start_placing(state: State, now: datetime, rng: Random) -> Step:
    for seat in SEATS:
        state = state.changing(seat, fleet=random_fleet(state.setup.rules, rng))
    state = start_timer(replace(state, status=Status.PLACING), now)
    started = PlacingStarted(type="placing_started", at=stamp(now), deadline=stamp(state.deadline))
    step = Step(state, (started,))
    for seat in SEATS:
        if state.side(seat).away_since:
            step = step.then(go_away, seat, now)
    return step


def place(state: State, seat: Seat, fleet: Fleet, now: datetime) -> Step:
    """Replace the layout. Nobody is told, so there is no event."""
    _require_placing(state, seat)
    return Step(keep_open(state.changing(seat, fleet=fleet), now))


def shuffle(state: State, seat: Seat, now: datetime, rng: Random) -> Step:
    _require_placing(state, seat)
    return place(state, seat, random_fleet(state.setup.rules, rng), now)


def place_and_declare(state: State, seat: Seat, fleet: Fleet, now: datetime, rng: Random) -> Step:
    side = state.side(seat)
    if side.ready and set(side.fleet) == set(fleet):
        return Step(state)
    return place(state, seat, fleet, now).then(declare_ready, seat, now, rng)


def declare_ready(state: State, seat: Seat, now: datetime, rng: Random, *, automatic: bool = False) -> Step:
    """Commit to the fleet. From a seat that is ready it changes nothing, in any phase."""
    if state.side(seat).ready:
        return Step(state)
    _require_placing(state, seat)
    salt = f"{rng.getrandbits(SALT_BITS):032x}"
    state = keep_open(state.changing(seat, salt=salt), now)
    sealed = commitment(state.game_id, seat, salt, state.side(seat).fleet)
    told = PlayerReady(
        type="player_ready", at=stamp(now), seat=seat, automatic=automatic, fleet_commitment=sealed
    )
    step = Step(state, (told,))
    return step.then(_start_firing, now, rng) if state.side(1 - seat).ready else step


def _start_firing(state: State, now: datetime, rng: Random) -> Step:
    first = 0 if state.setup.options.first_shot is FirstShot.HOST else rng.choice(SEATS)
    state = start_turn(replace(state, status=Status.FIRING), first, now)
    turn = Turn(seat=first, number=state.next_shot, shots=state.shots_left)
    started = FiringStarted(type="firing_started", at=stamp(now), turn=turn, deadline=stamp(state.deadline))
    return Step(state, (started,))


def _require_placing(state: State, seat: Seat) -> None:
    require_playable(state)
    if state.side(seat).ready:
        raise Refused("already_ready", "You have declared ready, so your fleet can no longer change.")
    if state.status is not Status.PLACING:
        raise Refused("wrong_phase", "Placing starts when both seats are filled. Wait for an opponent.")
