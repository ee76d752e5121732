"""Where a bot gets its games: the computer, the ranked queue, challenges and tournaments."""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any
from uuid import uuid4

from seabattle_client import errors
from seabattle_client._client import Client
from seabattle_client._filters import given
from seabattle_client._link import LONGEST_WAIT
from seabattle_client._models import Game
from seabattle_client._offline.house_rules import ruleset_name
from seabattle_client._retries import log
from seabattle_client._rulesets import CUSTOM, HouseRules, as_json
from seabattle_client._runner.moves import Fault, Moves
from seabattle_client._runner.scheduler import RequestScheduler
from seabattle_client._runner.seats import Seats
from seabattle_client._tournaments import id_of

# How long challenges are left waiting when the account has as many live games as the service allows.
FULL_SECONDS = 5
AT_ONCE = 20

_WITHDRAWN = (errors.GameOver, errors.TableFull, errors.NotFound, errors.NotInvited, errors.WrongPhase)


@dataclass(frozen=True)
class Context:
    """What the loop shares with its sources."""

    client: Client
    scheduler: RequestScheduler
    seats: Seats
    moves: Moves


class GameSource:
    done = False

    def find_game(self, context: Context) -> None:
        """Called again and again while more games are wanted. It starts one game at most."""
        raise NotImplementedError

    def provides(self, game: Game) -> bool:
        """Whether a game is of the kind that this source starts."""
        raise NotImplementedError

    def stop(self, context: Context) -> None:
        self.done = True


class ComputerGames(GameSource):
    def __init__(self, ruleset: str, rules: HouseRules | None, level: str) -> None:
        self._table = given(ruleset=ruleset, rules=as_json(rules), options={"computer": level})
        self._key = uuid4().hex

    def provides(self, game: Game) -> bool:
        return game.options.computer is not None

    def find_game(self, context: Context) -> None:
        if not any(map(self.provides, context.seats.live.values())):
            context.scheduler.attempt("computer", partial(self._create, context))

    def _create(self, context: Context) -> None:
        # The idempotency key changes only on success, so retrying after a lost reply makes no second game.
        context.seats.note(context.client._create_game(self._table, self._key))
        self._key = uuid4().hex


class RankedQueue(GameSource):
    """Only the loop's thread joins the queue, so no late request can join it again after `stop`."""

    def __init__(self, ruleset: str, *, house: bool) -> None:
        # `house` is sent even if false. Otherwise a ticket left by an earlier run would keep its old value.
        self._ticket = {"ruleset": ruleset, "house": house}
        self._queued = False
        self._last: Any = None

    def provides(self, game: Game) -> bool:
        return game.ranked and game.tournament is None

    def find_game(self, context: Context) -> None:
        if not any(map(self.provides, context.seats.live.values())):
            context.scheduler.attempt("queue", partial(self._queue, context))

    def stop(self, context: Context) -> None:
        super().stop(context)
        # Without this DELETE, the service could still pair the ticket for a few seconds.
        if self._queued:
            self._queued = False
            with suppress(errors.SeaBattleError):
                self._read(context, context.client.request("DELETE", "/queue"))

    def _queue(self, context: Context) -> None:
        self._queued = True
        ticket = context.client.request("PUT", "/queue", self._ticket)
        self._read(context, ticket)
        if ticket["status"] == "waiting":
            held = partial(context.client.request, "GET", "/queue", query={"wait": LONGEST_WAIT})
            context.scheduler.long_poll("queue", held, partial(self._read, context))

    def _read(self, context: Context, ticket: Any) -> None:
        # A game that the opponent leaves at once is only ever seen as `last_game`.
        is_new = self._last and ticket["last_game"] != self._last["last_game"]
        if game_id := ticket["game"] or (is_new and ticket["last_game"]):
            context.seats.heard_of(game_id)
        self._last = ticket


class Challenges(GameSource):
    """Up to `at_once` live games and as many slow ones, so that slow games cannot keep live ones out."""

    def __init__(self, at_once: int, ruleset: str | None) -> None:
        if at_once < 1:
            raise ValueError("`at_once` must be 1 or more.")
        self._at_once, self._ruleset = at_once, ruleset
        self._news_read = 0
        self._waiting: list[Game] = []

    def provides(self, game: Game) -> bool:
        return game.invite is not None and game.invite == game.me.username

    def find_game(self, context: Context) -> None:
        playing = Counter(game.pace for game in context.seats.live.values() if self.provides(game))
        if with_room := {pace for pace in ("live", "slow") if playing[pace] < self._at_once}:
            context.scheduler.attempt("challenges", partial(self._answer, context, with_room))

    def _answer(self, context: Context, paces: Collection[str]) -> None:
        if self._news_read != context.seats.challenge_news:
            self._waiting = list(context.client.my_games(status="invited"))
            self._news_read = context.seats.challenge_news
        game = next((game for game in reversed(self._waiting) if game.pace in paces), None)
        if game is None:
            return
        try:
            joined = self._join_or_decline(context, game)
        except errors.TooManyGames:
            context.scheduler.postpone("challenges", FULL_SECONDS)
            return
        except _WITHDRAWN:
            joined = False
        self._waiting.remove(game)
        if not joined:
            context.moves.forget(game.id)
        # The next is answered after one move, so that a flood of challenges cannot stop play.
        context.scheduler.postpone("challenges", 0)

    def _join_or_decline(self, context: Context, game: Game) -> bool:
        if self._ruleset not in (None, game.ruleset):
            reason = f"This bot plays only {'house rules' if self._ruleset == CUSTOM else self._ruleset}."
        else:
            try:
                context.moves.rehearse(game)
            except Fault as fault:
                log.warning("The bot cannot play game %s.", game.id, exc_info=fault.error)
                reason = (
                    f"This bot cannot play {'these house rules' if game.ruleset == CUSTOM else game.ruleset}."
                )
            else:
                context.seats.note(context.client.join(game.id))
                return True
        context.client.decline(game.id, reason)
        log.info("Declined game %s from %s: %s", game.id, game.players[0].username or "a guest", reason)
        return False


class TournamentEntry(GameSource):
    """A tournament starts its own games, so this only enters it and waits for its end."""

    def __init__(self, tournament_id: str) -> None:
        self._id = id_of(tournament_id)
        self._news_read = 0
        self._entered = False

    def provides(self, game: Game) -> bool:
        return game.tournament == self._id

    def find_game(self, context: Context) -> None:
        if self._news_read != context.seats.tournament_news:
            context.scheduler.attempt(f"tournament {self._id}", partial(self._look, context))

    def _look(self, context: Context) -> None:
        event = context.client.tournament(self._id)
        newcomer = event.takes_entries and not (event.entered or event.withdrawn or self._entered)
        # After an outage, say. One that chose to sit out, or was told to, waits until it is run again.
        missed = event.sitting_out_because == "missed"
        returning = event.sitting_out and not event.ended_at and (missed or not self._entered)
        if newcomer or returning:
            event = context.client.join_tournament(self._id)
        self._news_read = context.seats.tournament_news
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


def game_sources(
    *,
    ranked: bool,
    challenges: bool,
    tournaments: Collection[str],
    ruleset: str | None,
    house: bool,
    at_once: int,
) -> list[GameSource]:
    """Tournaments come first, so that a refused entry is known before any other game begins."""
    sources: list[GameSource] = [
        TournamentEntry(each) for each in ([tournaments] if isinstance(tournaments, str) else tournaments)
    ]
    ruleset = ruleset and ruleset_name(ruleset)
    if challenges:
        sources.append(Challenges(at_once, ruleset))
    if ranked:
        sources.append(RankedQueue(ruleset or "classic", house=house))
    return sources
