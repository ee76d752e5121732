"""Playing every game that the account sits in, one move at a time, nearest deadline first."""

from collections.abc import Callable, Sequence
from functools import partial

from seabattle_client._client import Client
from seabattle_client._models import Game
from seabattle_client._play.display import name_of
from seabattle_client._retries import log
from seabattle_client._runner.moves import Fault, Mind, Moves
from seabattle_client._runner.scheduler import RequestScheduler
from seabattle_client._runner.seats import Seats
from seabattle_client._runner.sources import Context, GameSource
from seabattle_client._signals import exit_on_termination
from seabattle_client.errors import ApiError, GameOver, NotFound

# A bot that can finish no game would otherwise resign its way down the ladder all night.
MOST_RANKED_FAULTS = 3


class Loop:
    """It ends when `games` have been played, or when its sources are done. With neither, it never does.

    If it is `unattended`, every game counts towards `games`, and one in which the bot fails is resigned.
    Otherwise only games that were resumed, or that came from a source, count. A failure then leaves its game
    as it stands and stops the sources, and the error is raised once the other games have ended.

    A slow game may last for weeks. It is played meanwhile but never waited for, and counts only if it ends.
    """

    def __init__(
        self,
        client: Client,
        mind: Mind,
        sources: Sequence[GameSource],
        *,
        games: int | None,
        unattended: bool,
        on_end: Callable[[Game], object] | None = None,
    ) -> None:
        client, scheduler = client._without_retries(), RequestScheduler()
        self._context = Context(client, scheduler, Seats(client, scheduler), Moves(client, mind))
        self._sources, self._wanted, self._unattended, self._on_end = sources, games, unattended, on_end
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
                self._stop_sources()
        if self._error:
            raise self._error

    def _step(self) -> bool:
        seats, scheduler = self._context.seats, self._context.scheduler
        seats.follow()
        self._take_news()
        if seats.up_to_date:
            self._resuming = False
            self._find_games()
        if seats.up_to_date and not self._wants_more and not self._awaited & seats.live.keys():
            return False
        game = seats.most_urgent(set() if self._unattended else self._faulty)
        if game:
            scheduler.attempt(f"move {game.id}", partial(self._move, game))
        scheduler.deliver(wait=not game and not seats.has_news)
        return True

    @property
    def _wants_more(self) -> bool:
        if self._error or (self._wanted is not None and self._counted >= self._wanted):
            return False
        return not self._sources or not all(source.done for source in self._sources)

    def _find_games(self) -> None:
        for source in self._sources:
            if self._wants_more and not source.done and self._context.seats.up_to_date:
                try:
                    source.find_game(self._context)
                except (ValueError, ApiError) as refusal:
                    self._wind_down(refusal)
        if not self._wants_more:
            self._stop_sources()

    def _stop_sources(self) -> None:
        for source in self._sources:
            source.stop(self._context)

    def _take_news(self) -> None:
        seats = self._context.seats
        while seats.begun:
            game = seats.begun.popleft()
            if game.pace == "slow":
                continue
            # Once it has enough games, the loop waits for a new one only if the queue has paired it.
            # It plays any other until the awaited games have ended.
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
            self._context.moves.forget(game.id)
            log.info("%s", summary(game))
            if self._on_end:
                self._on_end(game)

    def _counts(self, game: Game) -> bool:
        return self._unattended or any(source.provides(game) for source in self._sources)

    def _move(self, game: Game) -> None:
        context = self._context
        try:
            context.seats.moved(
                context.client.leave(game.id) if game.id in self._faulty else context.moves.make(game)
            )
        except GameOver:
            context.seats.moved(context.client.game(game.id))
        except NotFound:
            context.seats.forget(game.id)
        except Fault as fault:
            self._on_fault(game, fault)

    def _on_fault(self, game: Game, fault: Fault) -> None:
        if self._unattended and not game.turn:
            self._context.moves.keep_random_fleet(game)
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
