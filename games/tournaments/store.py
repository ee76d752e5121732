"""Locking a tournament, and passing between its rows and the rules' values."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import fields
from typing import NamedTuple, TypeVar

from django.db import OperationalError, transaction
from django.db.models import QuerySet

from core import sql
from core.problems import Problem
from games.engine.rules import RULESETS, Options, Rules
from games.engine.storage import load_rules
from games.models import Entrant, Match, MatchGame, Tournament
from games.models.tournaments import SittingOut
from games.tournaments.rules.matches import Format, MatchState, Seed

Row = TypeVar("Row", Entrant, Match, MatchGame)
_STATE = [field.name for field in fields(MatchState)]

# In a match of several games, someone who has played gets one more after the first that they miss.
MISSES_TO_LOSE_A_MATCH = 2


class Busy(Exception):
    """Someone else has the tournament's lock, or one that its visit needs."""


def no_such_tournament() -> Problem:
    return Problem("not_found", "There is no tournament with that id.")


@contextmanager
def locked(tournament_id: str, *, wait: bool = True) -> Iterator[Tournament]:
    """Whatever the block changes in the tournament is saved.

    Without `wait` it hardly waits for an entrant's account either, since the pass shares the timers' worker.
    """
    with _busy_if_locked(wait), transaction.atomic():
        if not wait:
            sql.run("SET LOCAL lock_timeout = '50ms'")
        rows = Tournament.objects.select_for_update(no_key=True, skip_locked=not wait)
        tournament = rows.filter(id=tournament_id).first()
        if tournament is None:
            raise no_such_tournament() if wait else Busy()
        columns = [field.attname for field in Tournament._meta.concrete_fields]
        before = {column: getattr(tournament, column) for column in columns}
        yield tournament
        tournament.save(update_fields=[name for name in columns if getattr(tournament, name) != before[name]])


@contextmanager
def _busy_if_locked(wait: bool) -> Iterator[None]:
    try:
        yield
    except OperationalError as error:
        if wait or not sql.is_lock_timeout(error):
            raise
        raise Busy from None


def rules_of(tournament: Tournament) -> Rules:
    return load_rules(tournament.rules) if tournament.rules else RULESETS[tournament.ruleset].rules


def is_arena(tournament: Tournament) -> bool:
    return tournament.format == Format.ARENA


def options_of(tournament: Tournament) -> Options:
    return Options.of(tournament.options)


def states_of(matches: QuerySet[Match]) -> list[MatchState]:
    """Without making a model of each, since a tournament may have thousands."""
    return [
        MatchState(**{**row, "players": tuple(row["players"]), "wins": tuple(row["wins"])})
        for row in matches.order_by("round", "position").values(*_STATE)
    ]


def state_of(match: Match) -> MatchState:
    stored = {name: getattr(match, name) for name in _STATE}
    return MatchState(**{**stored, "players": tuple(match.players), "wins": tuple(match.wins)})


class Absent(NamedTuple):
    """By seed. The `excused` sit out, but can still go on with a match that has begun."""

    withdrawn: set[Seed]
    sitting_out: set[Seed]
    excused: set[Seed]

    def from_match(self, match: Match) -> set[Seed]:
        out = (self.withdrawn & {*match.players}) | (self.sitting_out & {*match.players})
        return out - self.excused if match.started else out


def absent_from(tournament: Tournament) -> Absent:
    absent = Absent(set(), set(), set())
    for entrant in tournament.entrants.exclude(withdrawal=None, sitting_out=None):
        if entrant.seed:
            (absent.withdrawn if entrant.withdrawal else absent.sitting_out).add(entrant.seed)
            slipped = entrant.has_played and entrant.missed_in_a_row < MISSES_TO_LOSE_A_MATCH
            if slipped and entrant.sitting_out == SittingOut.MISSED and not entrant.withdrawal:
                absent.excused.add(entrant.seed)
    return absent


def save_all(rows: Collection[Row], *columns: str) -> None:
    """As `bulk_update` does, but without its CASE for each row and column, which is slow for a round."""
    if rows:
        type(next(iter(rows))).objects.bulk_create(
            rows, update_conflicts=True, unique_fields=["id"], update_fields=columns
        )
