"""Playing every game that the account sits in, one move at a time, nearest deadline first."""

from collections.abc import Callable, Sequence
from functools import partial

from seabattle_client._client import Client
from seabattle_client._models import Game
from seabattle_client._play.display import name_of
from seabattle_client._retries import log
from seabattle_client._runner.errands import Errands
from seabattle_client._runner.moves import Fault, Mind, Moves
from seabattle_client._runner.seats import Seats
from seabattle_client._runner.seekers import Desk, Seeker
from seabattle_client._signals import exit_on_termination
from seabattle_client.errors import ApiError, GameOver, NotFound

# A bot that can finish no game would otherwise resign its way down the ladder all night.
MOST_RANKED_FAULTS = 3


class Loop:
    """It ends when `games` have been played, or when its seekers are done. With neither, it never does.

    If it is `unattended`, every game counts, and one in which the bot fails is resigned. If not, only those
    that were resumed or sought count. A failure then leaves its game as it stands, ends the seeking, and is
    raised once the other games have ended.

    A slow game may last for weeks. It is played meanwhile but never waited for, and counts only if it ends.
    """

    def __init__(
        self,
        client: Client,
        mind: Mind,
        seekers: Sequence[Seeker],
        *,
        games: int | None,
        unattended: bool,
        on_end: Callable[[Game], object] | None = None,
    ) -> None:
        client, errands = client._without_retries(), Errands()
        self._desk = Desk(client, errands, Seats(client, errands), Moves(client, mind))
        self._seekers, self._wanted, self._unattended, self._on_end = seekers, games, unattended, on_end
        self._resuming = True
        self._counted = 0
        self._awaited: set[str] = set()
        self._faulty: set[str] = set()
        self._ranked_faults = 0
        self._error: Exception | None = None

    def run(self) -> None:
        with exit_on_termination():
            try:
                while self._step():
                    pass
            finally:
                self._stop_seeking()
        if self._error:
            raise self._error

    def _step(self) -> bool:
        seats, errands = self._desk.seats, self._desk.errands
        seats.follow()
        self._take_news()
        if seats.up_to_date:
            self._resuming = False
            self._seek()
        if seats.up_to_date and not self._wants_more and not self._awaited & seats.live.keys():
            return False
        game = seats.most_urgent(set() if self._unattended else self._faulty)
        if game:
            errands.attempt(f"move {game.id}", partial(self._move, game))
        errands.deliver(wait=not game and not seats.has_news)
        return True

    @property
    def _wants_more(self) -> bool:
        if self._error or (self._wanted is not None and self._counted >= self._wanted):
            return False
        return not self._seekers or not all(seeker.done for seeker in self._seekers)

    def _seek(self) -> None:
        for seeker in self._seekers:
            if self._wants_more and not seeker.done and self._desk.seats.up_to_date:
                try:
                    seeker.seek(self._desk)
                except (ValueError, ApiError) as refusal:
                    self._wind_down(refusal)
        if not self._wants_more:
            self._stop_seeking()

    def _stop_seeking(self) -> None:
        for seeker in self._seekers:
            seeker.stop(self._desk)

    def _take_news(self) -> None:
        seats = self._desk.seats
        while seats.begun:
            game = seats.begun.popleft()
            if game.pace == "slow":
                continue
            # A game that comes unasked after the last one wanted is played only while the others last.
            if self._wants_more or self._resuming or (game.ranked and not game.tournament):
                self._awaited.add(game.id)
            if self._resuming or self._counts(game):
                self._counted += 1
        while seats.ended:
            game = seats.ended.popleft()
            if game.pace == "slow" and self._counts(game):
                self._counted += 1
            if game.ranked and game.id not in self._faulty:
                self._ranked_faults = 0
            self._awaited.discard(game.id)
            self._faulty.discard(game.id)
            self._desk.moves.forget(game.id)
            log.info("%s", summary(game))
            if self._on_end:
                self._on_end(game)

    def _counts(self, game: Game) -> bool:
        return self._unattended or any(seeker.found(game) for seeker in self._seekers)

    def _move(self, game: Game) -> None:
        desk = self._desk
        try:
            desk.seats.moved(desk.client.leave(game.id) if game.id in self._faulty else desk.moves.make(game))
        except GameOver:
            desk.seats.moved(desk.client.game(game.id))
        except NotFound:
            desk.seats.forget(game.id)
        except Fault as fault:
            self._on_fault(game, fault)

    def _on_fault(self, game: Game, fault: Fault) -> None:
        if self._unattended and not game.turn and self._desk.moves.keep_random_fleet(game):
            log.warning("Game %s is played with a random fleet.", game.id, exc_info=fault.error)
            return
        self._faulty.add(game.id)
        if not self._unattended:
            self._awaited.discard(game.id)
            self._wind_down(fault.error)
            return
        log.warning("Game %s is resigned.", game.id, exc_info=fault.error)
        self._ranked_faults += game.ranked and not game.tournament
        if self._ranked_faults >= MOST_RANKED_FAULTS:
            log.warning("The bot has failed in %d ranked games in a row.", self._ranked_faults)
            self._wind_down(fault.error)

    def _wind_down(self, error: Exception) -> None:
        if self._error is None and self._awaited - self._faulty:
            log.warning("Stopping once the games under way have ended.", exc_info=error)
        self._error = self._error or error


def summary(game: Game) -> str:
    assert game.result is not None
    kind = "tournament" if game.tournament else "ranked" if game.ranked else "casual"
    outcome = "No result in" if game.result.winner is None else "Won" if game.won else "Lost"
    shots = sum(mark not in ".S" for row in game.opponent.waters for mark in row)
    changes = [change for change in game.result.rating_changes if change.seat == game.you]
    rating = "".join(f" Rating {change.before} -> {change.after}." for change in changes)
    against = name_of(game.opponent) if game.opponent.username else name_of(game.opponent).lower()
    how = f"{game.result.reason}, {shots} shot{'s' * (shots != 1)}"
    return f"{outcome} {kind} game {game.id} against {against} ({how}).{rating}"
