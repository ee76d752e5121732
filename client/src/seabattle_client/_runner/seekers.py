"""The ways in which a bot comes by games."""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any
from uuid import uuid4

from seabattle_client import errors
from seabattle_client._client import Client
from seabattle_client._link import LONGEST_WAIT
from seabattle_client._models import Game
from seabattle_client._offline.fleets import ruleset_name
from seabattle_client._retries import log
from seabattle_client._runner.errands import Errands
from seabattle_client._runner.moves import Fault, Moves
from seabattle_client._runner.seats import Seats
from seabattle_client._tournaments import id_of

# For an account that has as many live games as the service allows.
FULL_SECONDS = 5
AT_ONCE = 20

_WITHDRAWN = (errors.GameOver, errors.TableFull, errors.NotFound, errors.NotInvited, errors.WrongPhase)


@dataclass(frozen=True)
class Desk:
    """What the loop shares with its seekers."""

    client: Client
    errands: Errands
    seats: Seats
    moves: Moves


class Seeker:
    done = False

    def seek(self, desk: Desk) -> None:
        """Called again and again while more games are wanted. It starts one game at most."""
        raise NotImplementedError

    def found(self, game: Game) -> bool:
        """Whether a game is of the kind that it seeks."""
        raise NotImplementedError

    def stop(self, desk: Desk) -> None:
        self.done = True


class Computer(Seeker):
    def __init__(self, ruleset: str, level: str) -> None:
        self._table = {"ruleset": ruleset, "options": {"computer": level}}
        self._key = uuid4().hex

    def found(self, game: Game) -> bool:
        return game.options.computer is not None

    def seek(self, desk: Desk) -> None:
        if not any(map(self.found, desk.seats.live.values())):
            desk.errands.attempt("computer", partial(self._create, desk))

    def _create(self, desk: Desk) -> None:
        # The key outlasts a failure, so that a lost reply cannot make two games.
        desk.seats.note(desk.client._create_game(self._table, self._key))
        self._key = uuid4().hex


class Ranked(Seeker):
    """The ticket is only ever made on the loop's thread, so none can be made after it is withdrawn."""

    def __init__(self, ruleset: str, *, house: bool) -> None:
        # Sent even if false, or a ticket left by an earlier run would keep its own.
        self._ticket = {"ruleset": ruleset, "house": house}
        self._queued = False
        self._last: Any = None

    def found(self, game: Game) -> bool:
        return game.ranked and game.tournament is None

    def seek(self, desk: Desk) -> None:
        if not any(map(self.found, desk.seats.live.values())):
            desk.errands.attempt("queue", partial(self._queue, desk))

    def stop(self, desk: Desk) -> None:
        super().stop(desk)
        # A ticket that is merely dropped can still be paired for a few seconds.
        if self._queued:
            self._queued = False
            with suppress(errors.SeaBattleError):
                self._read(desk, desk.client.request("DELETE", "/queue"))

    def _queue(self, desk: Desk) -> None:
        self._queued = True
        ticket = desk.client.request("PUT", "/queue", self._ticket)
        self._read(desk, ticket)
        if ticket["status"] == "waiting":
            held = partial(desk.client.request, "GET", "/queue", query={"wait": LONGEST_WAIT})
            desk.errands.hold("queue", held, partial(self._read, desk))

    def _read(self, desk: Desk, ticket: Any) -> None:
        # A game that the opponent leaves at once is only ever seen as `last_game`.
        is_new = self._last and ticket["last_game"] != self._last["last_game"]
        if game_id := ticket["game"] or (is_new and ticket["last_game"]):
            desk.seats.heard_of(game_id)
        self._last = ticket


class Challenges(Seeker):
    """Each pace has `at_once` places of its own, or slow games would keep live ones out for weeks."""

    def __init__(self, at_once: int, ruleset: str | None) -> None:
        if at_once < 1:
            raise ValueError("`at_once` must be 1 or more.")
        self._at_once, self._ruleset = at_once, ruleset
        self._news_read = 0
        self._waiting: list[Game] = []

    def found(self, game: Game) -> bool:
        return game.invite is not None and game.invite == game.me.username

    def seek(self, desk: Desk) -> None:
        playing = Counter(game.pace for game in desk.seats.live.values() if self.found(game))
        if with_room := {pace for pace in ("live", "slow") if playing[pace] < self._at_once}:
            desk.errands.attempt("challenges", partial(self._answer, desk, with_room))

    def _answer(self, desk: Desk, paces: Collection[str]) -> None:
        if self._news_read != desk.seats.challenge_news:
            self._waiting = list(desk.client.my_games(status="invited"))
            self._news_read = desk.seats.challenge_news
        game = next((game for game in reversed(self._waiting) if game.pace in paces), None)
        if game is None:
            return
        try:
            joined = self._join_or_decline(desk, game)
        except errors.TooManyGames:
            desk.errands.rest("challenges", FULL_SECONDS)
            return
        except _WITHDRAWN:
            joined = False
        self._waiting.remove(game)
        if not joined:
            desk.moves.forget(game.id)
        # The next is answered after one move, so that a flood of challenges cannot stop play.
        desk.errands.rest("challenges", 0)

    def _join_or_decline(self, desk: Desk, game: Game) -> bool:
        if self._ruleset not in (None, game.ruleset):
            reason = f"This bot plays only {self._ruleset}."
        else:
            try:
                desk.moves.rehearse(game)
            except Fault as fault:
                log.warning("The bot cannot play game %s.", game.id, exc_info=fault.error)
                reason = f"This bot cannot play {game.ruleset}."
            else:
                desk.seats.note(desk.client.join(game.id))
                return True
        desk.client.decline(game.id, reason)
        log.info("Declined game %s from %s: %s", game.id, game.players[0].username or "a guest", reason)
        return False


class Entry(Seeker):
    """A tournament starts its own games, so this only enters it and waits for its end."""

    def __init__(self, tournament_id: str) -> None:
        self._id = id_of(tournament_id)
        self._news_read = 0
        self._entered = False

    def found(self, game: Game) -> bool:
        return game.tournament == self._id

    def seek(self, desk: Desk) -> None:
        if self._news_read != desk.seats.tournament_news:
            desk.errands.attempt(f"tournament {self._id}", partial(self._look, desk))

    def _look(self, desk: Desk) -> None:
        event = desk.client.tournament(self._id)
        if event.status == "open" and not (event.entered or event.withdrawn or self._entered):
            event = desk.client.join_tournament(self._id)
        self._news_read = desk.seats.tournament_news
        if event.status in ("finished", "cancelled"):
            log.info(
                "%s is %s%s.", event.name, event.status, f", and {event.winner} won" if event.winner else ""
            )
            self.done = True
        elif event.withdrawn or (self._entered and not event.entered):
            log.warning("This account has been withdrawn from %s.", event.name)
            self.done = True
        elif not event.entered:
            raise ValueError(f"{event.name} has started, and this account had not entered it.")
        elif not self._entered:
            log.info("Entered in %s, which is %s.", event.name, event.status)
            self._entered = True


def seekers_for(
    *,
    ranked: bool,
    challenges: bool,
    tournaments: Collection[str],
    ruleset: str | None,
    house: bool,
    at_once: int,
) -> list[Seeker]:
    """Tournaments come first, so that a refused entry is known before any other game begins."""
    seekers: list[Seeker] = [
        Entry(each) for each in ([tournaments] if isinstance(tournaments, str) else tournaments)
    ]
    ruleset = ruleset and ruleset_name(ruleset)
    if challenges:
        seekers.append(Challenges(at_once, ruleset))
    if ranked:
        seekers.append(Ranked(ruleset or "classic", house=house))
    return seekers
