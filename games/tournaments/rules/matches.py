"""One match: how many games it still needs, and who has won it."""

from collections.abc import Container
from dataclasses import dataclass, replace
from enum import StrEnum

Seed = int
# A level knockout match goes on a game at a time. Only a game that staff abort leaves it level again.
MOST_DECIDERS = 3


class Format(StrEnum):
    ROUND_ROBIN = "round_robin"
    SWISS = "swiss"
    KNOCKOUT = "knockout"
    ARENA = "arena"


@dataclass(frozen=True, slots=True, kw_only=True)
class MatchState:
    """One player alone has a bye. `wins` is by player, and `ended` counts aborted games too."""

    round: int
    position: int
    players: tuple[Seed, ...]
    wins: tuple[int, ...]
    ended: int = 0
    started: int = 0
    over: bool = False
    winner: Seed | None = None
    walkover: bool = False
    # The ended games in which nobody moved.
    unplayed: int = 0
    # Whether the organiser set its result.
    ruled: bool = False
    # The points that its winner gets.
    worth: int = 1

    @property
    def is_bye(self) -> bool:
        return len(self.players) == 1

    @property
    def live(self) -> int:
        return self.started - self.ended


def games_needed(match: MatchState, form: Format, games_per_match: int) -> int:
    """The games, live ones included, that are sure to be played whatever their results."""
    if match.is_bye:
        return 0
    remaining, lead = games_per_match - match.ended, abs(match.wins[0] - match.wins[1])
    if form is not Format.KNOCKOUT:
        return remaining
    if remaining <= 0:
        return int(lead == 0 and match.ended < games_per_match + MOST_DECIDERS)
    # As many as the leader must win in a row, to be beyond reach.
    return max((remaining - lead) // 2 + 1, 0)


def settle(match: MatchState, form: Format, games_per_match: int, absent: Container[Seed]) -> MatchState:
    """The match with its outcome, if it has one yet. Those who are `absent` get no more games."""
    if match.over or match.live:
        return match
    if form is Format.ARENA:
        return replace(match, over=True, winner=_leader(match))
    staying = [seed for seed in match.players if seed not in absent]
    if match.is_bye:
        return replace(match, over=True, winner=next(iter(staying), None), walkover=not staying)
    needed = games_needed(match, form, games_per_match)
    if needed and len(staying) == 2:
        return match
    # Games in which nobody moved win nobody the match either, by a walkover or as the better seed.
    if (match.unplayed and not any(match.wins)) or (not staying and (needed or not _leader(match))):
        return replace(match, over=True, walkover=True)
    if needed:
        return replace(match, over=True, winner=staying[0], walkover=True)
    level_winner = min(staying, default=None) if form is Format.KNOCKOUT else None
    return replace(match, over=True, winner=_leader(match) or level_winner)


def _leader(match: MatchState) -> Seed | None:
    return None if match.wins[0] == match.wins[1] else match.players[match.wins[1] > match.wins[0]]


def points(match: MatchState, form: Format) -> list[float]:
    """By player."""
    if not match.over or (match.is_bye and form is not Format.SWISS):
        return [0.0] * len(match.players)
    if match.winner is None and not match.walkover and form is not Format.ARENA:
        return [0.5, 0.5]
    return [float(match.worth * (seed == match.winner)) for seed in match.players]
