"""How a player has done, from the figures that each ended game leaves on its seats."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import groupby
from typing import Annotated, Any, TypedDict

from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Count, Q, QuerySet, Sum

from accounts.models import Account
from core.board import each
from games.engine.rules import CUSTOM, DEFAULT_RULESET, RULESET_NAMES, RULESETS, RulesetName
from games.lobby.queries import EVERY_GAME, GameFilter
from games.models import Seat
from games.play.loading import LoadedGame, read_many

RECENT = 30
FLEETS_MAPPED = 100
# Over a group of seats, for `totals`.
SUMS = {
    "games": Count("won"),
    "wins": Count("won", filter=Q(won=True)),
    "all_shots": Sum("shots", default=0),
    "all_hits": Sum("hits", default=0),
    "sinkings": Count("won", filter=Q(sank_all=True)),
    "sinking_shots": Sum("shots", filter=Q(sank_all=True), default=0),
}


class Totals(TypedDict):
    games: Annotated[int, "Those that ended with a winner, and were not annulled."]
    wins: int
    losses: int
    mean_shots: Annotated[float | None, "In the games won by sinking the whole fleet. Null with none."]
    hit_rate: Annotated[float | None, "From 0 to 1. Null with no shots."]


class Streaks(TypedDict):
    current: Annotated[int, "Wins in a row up to now, or if negative, losses."]
    longest_win: int
    longest_loss: int


class Stats(Totals):
    streaks: Streaks
    recent: Annotated[list[bool], f"Whether each of the last {RECENT} was won, oldest first."]
    by_ruleset: dict[str, Totals]


class Heatmap(TypedDict):
    ruleset: Annotated[RulesetName | None, "Null for every ruleset that has the usual board."]
    games: Annotated[int, f"Your latest on this board in which you fired, up to {FLEETS_MAPPED}."]
    squares: Annotated[list[list[int]], "By row, then by column: in how many you had a ship there."]


def seen_as(account: Account, viewer_id: str | None) -> str | None:
    """A managed member has no public games. Their club, which alone sees them, is shown their own view."""
    return account.id if account.managed_by_id else viewer_id


def results_of(account_id: str, viewer_id: str | None, wanted: GameFilter = EVERY_GAME) -> QuerySet[Seat]:
    """Only the player's own view has their private games."""
    seats = Seat.objects.filter(account=account_id, won__isnull=False)
    # An ended game's seat has its ruleset, which spares a join.
    seats = seats.filter(**replace(wanted, ruleset=None).lookups("game__"))
    own = {"ruleset": wanted.ruleset, "opponent": wanted.opponent_id, "won": wanted.won}
    seats = seats.filter(**{column: value for column, value in own.items() if value is not None})
    return seats if viewer_id == account_id else seats.filter(public=True)


def stats(seats: QuerySet[Seat]) -> Stats:
    sums = seats.values("ruleset").annotate(**SUMS)
    by_ruleset = {row["ruleset"]: row for row in sums}
    results = seats.aggregate(won=ArrayAgg("won", order_by="ended_at"))["won"] or []
    return {
        **totals(list(by_ruleset.values())),
        "streaks": _streaks(results),
        "recent": results[-RECENT:],
        "by_ruleset": {
            name: totals([by_ruleset[name]] if name in by_ruleset else []) for name in RULESET_NAMES
        },
    }


def totals(rows: Sequence[Any]) -> Totals:
    def total(name: str) -> int:
        return sum(row[name] for row in rows)

    return {
        "games": total("games"),
        "wins": total("wins"),
        "losses": total("games") - total("wins"),
        "mean_shots": total("sinking_shots") / total("sinkings") if total("sinkings") else None,
        "hit_rate": total("all_hits") / total("all_shots") if total("all_shots") else None,
    }


def _streaks(results: Sequence[bool]) -> Streaks:
    runs = [0, *(len(list(run)) * (1 if won else -1) for won, run in groupby(results))]
    return {"current": runs[-1], "longest_win": max(runs), "longest_loss": -min(runs)}


def heatmap(account_id: str, wanted: GameFilter) -> Heatmap:
    """Only fleets on one board can be added up: the ruleset's, or for house rules that of the latest game."""
    seats = results_of(account_id, account_id, wanted).filter(shots__gt=0).order_by("-ended_at")
    board = RULESETS.get(wanted.ruleset or "", RULESETS[DEFAULT_RULESET]).rules.board
    if wanted.ruleset == CUSTOM:
        board = next((game.state.board for game in _games(seats[:1])), board)
        seats = seats.filter(game__setup__rules__board=asdict(board))
    else:
        seats = seats.filter(ruleset__in=[name for name in RULESETS if RULESETS[name].rules.board == board])
    games = _games(seats[:FLEETS_MAPPED])
    ships = Counter(
        board.row_and_column(square)
        for game in games
        for square in each(game.state.side(game.require_seat(account_id)).occupied)
    )
    squares = [[ships[row, column] for column in range(board.columns)] for row in range(board.rows)]
    return {"ruleset": wanted.ruleset, "games": len(games), "squares": squares}


def _games(seats: QuerySet[Seat]) -> list[LoadedGame]:
    return read_many(list(seats.values_list("game", flat=True)))
