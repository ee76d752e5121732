"""One move in one game: asking the bot, and telling the service."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from seabattle_client import errors
from seabattle_client._chart import Answer, Chart, call_squares
from seabattle_client._client import Client
from seabattle_client._link import OVERTAKEN
from seabattle_client._models import Game, Placement
from seabattle_client._offline.fleets import read_fleet
from seabattle_client._rulesets import Ruleset

T = TypeVar("T")

_BOTS_OWN = (errors.InvalidSquare, errors.AlreadyFired, errors.IllegalFleet, errors.Invalid)


class Mind(Protocol):
    def aim(self, chart: Chart) -> Answer: ...

    def place(self, game_id: str, rules: Ruleset) -> list[Placement] | None:
        """None keeps the random layout."""

    def try_out(self, rules: Ruleset) -> None:
        """Raises if the bot is known to be unable to aim by these rules."""

    def forget(self, game_id: str) -> None: ...


class Fault(Exception):
    """The bot's own failure in one game, as opposed to the service's."""

    def __init__(self, error: Exception) -> None:
        super().__init__(error)
        self.error = error


@dataclass
class _Notes:
    """What the bot has chosen is kept, so that a request which fails does not have it asked twice."""

    placed: bool = False
    fleet: list[Placement] | None = None
    aimed: dict[int, list[str]] = field(default_factory=dict)
    hit_names: dict[str, str] = field(default_factory=dict)


class Moves:
    def __init__(self, client: Client, mind: Mind) -> None:
        self._client, self._mind = client, mind
        self._notes: defaultdict[str, _Notes] = defaultdict(_Notes)

    def make(self, game: Game) -> Game:
        """Gives the game after it. `game` must need a move."""
        try:
            if game.turn:
                return self._fire(game, self._squares(game, game.turn.number))
            fleet = self._fleet(game)
            return (
                self._client.ready(game.id)
                if fleet is None
                else self._client.place(game.id, fleet, ready=True)
            )
        except OVERTAKEN:
            return self._client.game(game.id)
        except _BOTS_OWN as error:
            raise Fault(error) from error

    def rehearse(self, game: Game) -> None:
        """Before joining a game: a `Fault` if the bot cannot play it. Its fleet is kept for the game."""
        fleet = self._fleet(game)
        if fleet is not None:
            _bots(lambda: read_fleet(fleet, game.rules))
        _bots(lambda: self._mind.try_out(game.rules))

    def keep_random_fleet(self, game: Game) -> None:
        self._notes[game.id] = _Notes(placed=True)

    def forget(self, game_id: str) -> None:
        self._notes.pop(game_id, None)
        self._mind.forget(game_id)

    def _fire(self, game: Game, squares: list[str]) -> Game:
        if game.rules.together:
            shots, after = self._client.fire_salvo(game, squares)
        else:
            shot, after = self._client.fire(game, squares[0])
            shots = [shot]
        self._notes[game.id].hit_names |= {shot.square: shot.ship_name for shot in shots if shot.ship_name}
        return after

    def _squares(self, game: Game, number: int) -> list[str]:
        notes = self._notes[game.id]
        if number not in notes.aimed:
            chart = Chart(game, hit_names=notes.hit_names)
            # A hit that was made by an earlier run, a time-out or a plan is named only in the log.
            if game.rules.hits_name_ship and len(chart.hit_names) < len(chart.hits):
                chart = self._client.chart(game)
                notes.hit_names |= chart.hit_names
            notes.aimed = {number: _bots(lambda: call_squares(chart, self._mind.aim))}
        return notes.aimed[number]

    def _fleet(self, game: Game) -> list[Placement] | None:
        notes = self._notes[game.id]
        if not notes.placed:
            notes.fleet, notes.placed = _bots(lambda: self._mind.place(game.id, game.rules)), True
        return notes.fleet


def _bots(own_code: Callable[[], T]) -> T:
    try:
        return own_code()
    except Exception as error:
        raise Fault(error) from error
