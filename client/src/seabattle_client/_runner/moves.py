"""One move in one game: asking the bot, and telling the service."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from seabattle_client import errors
from seabattle_client._chart import Chart
from seabattle_client._client import Client
from seabattle_client._link import OVERTAKEN
from seabattle_client._models import Game, Placement
from seabattle_client._offline.fleets import read_fleet
from seabattle_client._rulesets import Ruleset

T = TypeVar("T")

_BOTS_OWN = (errors.InvalidSquare, errors.AlreadyFired, errors.IllegalFleet, errors.Invalid)


class Mind(Protocol):
    def aim(self, chart: Chart) -> str: ...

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

    rules: Ruleset
    placed: bool = False
    fleet: list[Placement] | None = None
    aimed: dict[int, str] = field(default_factory=dict)


class Moves:
    def __init__(self, client: Client, mind: Mind) -> None:
        self._client, self._mind = client, mind
        self._notes: dict[str, _Notes] = {}

    def make(self, game: Game) -> Game:
        """Gives the game after it. `game` must need a move."""
        try:
            if game.turn:
                return self._client.fire(game, self._square(game, game.turn.number))[1]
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
        fleet, rules = self._fleet(game), self._notes_on(game).rules
        if fleet is not None:
            _bots(lambda: read_fleet(fleet, rules))
        _bots(lambda: self._mind.try_out(rules))

    def keep_random_fleet(self, game: Game) -> bool:
        """False if there are no rules to play the game by either."""
        if notes := self._notes.get(game.id):
            notes.placed, notes.fleet = True, None
        return notes is not None

    def forget(self, game_id: str) -> None:
        self._notes.pop(game_id, None)
        self._mind.forget(game_id)

    def _square(self, game: Game, number: int) -> str:
        notes = self._notes_on(game)
        if number not in notes.aimed:
            notes.aimed = {number: _bots(lambda: self._mind.aim(Chart(game, notes.rules)))}
        return notes.aimed[number]

    def _fleet(self, game: Game) -> list[Placement] | None:
        notes = self._notes_on(game)
        if not notes.placed:
            notes.fleet, notes.placed = _bots(lambda: self._mind.place(game.id, notes.rules)), True
        return notes.fleet

    def _notes_on(self, game: Game) -> _Notes:
        # Read for each game, since an upgrade of the server may add a ruleset or change one.
        if game.id not in self._notes:
            rules = self._client.rulesets().get(game.ruleset)
            if rules is None:
                raise Fault(LookupError(f"The server no longer lists the ruleset {game.ruleset}."))
            self._notes[game.id] = _Notes(rules)
        return self._notes[game.id]


def _bots(own_code: Callable[[], T]) -> T:
    try:
        return own_code()
    except Exception as error:
        raise Fault(error) from error
