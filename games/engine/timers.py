"""Starting and extending a game's timers."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from core.shapes import stamp
from games.engine.events import DeadlineExtended
from games.engine.rules import DAYS
from games.engine.state import SEATS, Refused, Seat, State, Status, Step, require_live

TABLE_STAYS_OPEN = timedelta(minutes=30)
UNTIMED_GAME_STAYS_OPEN = timedelta(days=7)
SLOW_TABLE_STAYS_OPEN_DAYS = 7
# The share of a slow game's turn that is left when its player is warned: 4 hours of a day.
WARNING = 1 / 6


def after(now: datetime, seconds: float) -> datetime:
    """Whole milliseconds, so that a deadline is exactly what the log says."""
    return now + timedelta(milliseconds=round(seconds * 1000))


def start_timer(state: State, now: datetime) -> State:
    """Give whatever the game now waits for its full time. The computer is never timed."""
    timers = state.setup.timers
    if state.status is Status.WAITING:
        slow_close = _days_after(state, now, SLOW_TABLE_STAYS_OPEN_DAYS) if state.slow else None
        return replace(state, closes_at=slow_close or now + TABLE_STAYS_OPEN)
    if timers is None:
        return keep_open(state, now)
    seconds = timers.place if state.status is Status.PLACING else timers.shot
    return replace(state, deadline=None if state.computer_to_fire else after(now, seconds), closes_at=None)


def _days_after(state: State, moment: datetime, days: float) -> datetime:
    """For a slow game, whose own timers say how long a day is."""
    assert state.setup.timers is not None
    return after(moment, days * state.setup.timers.shot / DAYS[state.setup.options.timer])


def warning_time(state: State) -> datetime | None:
    """When to tell whoever a slow game waits for that its deadline is near."""
    if not (state.slow and state.deadline):
        return None
    return _days_after(state, state.deadline, -WARNING * DAYS[state.setup.options.timer])


def keep_open(state: State, now: datetime) -> State:
    """Any move puts off the end of a game with the timer off."""
    return state if state.setup.timers else replace(state, closes_at=now + UNTIMED_GAME_STAYS_OPEN)


def next_expiry(state: State) -> datetime | None:
    moments = [state.deadline, state.closes_at, *(side.away_until for side in state.sides if side)]
    return min(filter(None, moments), default=None)


def restart_timers(state: State, now: datetime) -> Step:
    """Start the running timers afresh. None is shortened, since staff may have extended it."""
    timers = state.setup.timers
    if state.closes_at:
        # Nobody loses by this, so it is only kept from happening before the players can be back.
        return Step(replace(state, closes_at=max(state.closes_at, now + TABLE_STAYS_OPEN)))
    if timers is None or not timer_running(state):
        return Step(state)
    fresh = start_timer(state, now).deadline
    if state.deadline and fresh:
        state = replace(state, deadline=max(state.deadline, fresh))
    for seat in SEATS:
        if until := state.side(seat).away_until:
            state = state.changing(seat, away_until=max(until, after(now, timers.away)))
    return _extended(state, "outage", now)


def compensate_slow_game(state: State, outages: Sequence[tuple[datetime, datetime]], now: datetime) -> Step:
    """Give a slow game back what these outages, each a start and an end, took of its turn or its wait.

    At least an hour is left after the last of them. Fresh timers would add days at every restart.
    """
    end, fresh = state.closes_at or state.deadline, start_timer(state, now)
    if end is None or (fresh_end := fresh.closes_at or fresh.deadline) is None:
        return Step(state)
    began, later = end - (fresh_end - now), end
    for since, until in outages:
        lost = max(until - max(since, began), timedelta())
        later = max(after(later, lost.total_seconds()), _days_after(state, until, 1 / 24))
    if later == end:
        return Step(state)
    if state.closes_at:
        return Step(replace(state, closes_at=later))
    return _extended(replace(state, deadline=later), "outage", now)


def give_back(state: State, seat: Seat, seconds: float, now: datetime) -> Step:
    """Add time that a player lost to the timers that run against them, up to their full lengths."""
    timers = state.setup.timers
    if state.over or timers is None:
        return Step(state)
    side, longer = state.side(seat), state
    if state.awaits(seat) and state.deadline and (fresh := start_timer(state, now).deadline):
        longer = replace(longer, deadline=max(state.deadline, min(after(state.deadline, seconds), fresh)))
    if until := side.away_until:
        longer = longer.changing(
            seat, away_until=max(until, min(after(until, seconds), after(now, timers.away)))
        )
    return Step(state) if longer == state else _extended(longer, "outage", now)


def extend(state: State, seconds: float, now: datetime) -> Step:
    """Staff add time to every running timer."""
    require_live(state)
    if not timer_running(state):
        raise Refused("wrong_phase", "No timer is running in this game.")
    if state.deadline:
        state = replace(state, deadline=after(max(state.deadline, now), seconds))
    for seat in SEATS:
        if until := state.side(seat).away_until:
            state = state.changing(seat, away_until=after(max(until, now), seconds))
    return _extended(state, "staff", now)


def timer_running(state: State) -> bool:
    return bool(state.deadline) or any(side.away_until for side in state.sides if side)


def _extended(state: State, reason: str, now: datetime) -> Step:
    away_until = [stamp(state.side(seat).away_until) for seat in SEATS]
    told = DeadlineExtended(
        type="deadline_extended",
        at=stamp(now),
        deadline=stamp(state.deadline),
        away_until=away_until,
        reason=reason,
    )
    return Step(state, (told,))
