"""Plays a game into a wanted state, by the same actions and engine as any other game."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta
from random import Random
from typing import Any

from django.contrib.auth.hashers import make_password

from accounts.actions import issue_token
from accounts.models import Account, Kind
from accounts.usernames import save_with_name
from core.board import Square
from core.problems import Problem, bad_field
from core.sql import database_time
from games.engine import placing
from games.engine.firing import fire_each, shots_at_once
from games.engine.rules import Options, Ruleset
from games.engine.state import SEATS, Seat, State, Step
from games.engine.timers import next_expiry
from games.lobby import actions
from games.lobby.paired import Pairing, start_games
from games.lobby.seating import empty_table
from games.models import Origin, Visibility
from games.play.loading import LoadedGame, lock
from games.play.store import apply, new_row
from games.sandbox import clocks
from games.sandbox.seeds import SEEDS

BUILDER, OPPONENT = SEATS


def new_account(name: str, **fields: Any) -> Account:
    """With no password."""
    account = Account(kind=Kind.HUMAN, password=make_password(None), **fields)
    save_with_name(account, f"{name}-{secrets.token_hex(4)}")
    return account


def impossible(why: str) -> Problem:
    return bad_field("scenario", "conflict", f"{why} Choose another scenario, or other rules or options.")


@dataclass
class Stage:
    """Make it in a transaction, so that a scenario which proves impossible leaves nothing."""

    ruleset: Ruleset
    options: Options
    seed: int
    game_id: str = ""
    accounts: list[Account] = field(default_factory=lambda: [new_account("you"), new_account("rival")])

    def __post_init__(self) -> None:
        self.rng = Random(self.seed)
        self.tokens = [issue_token(account)[1] for account in self.accounts]

    @property
    def game(self) -> LoadedGame:
        game = lock(self.game_id)
        assert game is not None, "no table has been opened"
        return game

    def open_table(
        self, host: Seat = BUILDER, *, challenge: bool = False, ago: timedelta = timedelta()
    ) -> None:
        invite = self.accounts[1 - host] if challenge else None
        table = self._table(ago, invite=invite)
        new_row(table).save(force_insert=True)
        actions.host_table(table, host, self.accounts[host], invite, "")

    def sit_down(self, *, ranked: bool = False) -> None:
        """Both players, with the seed's layouts."""
        if ranked:
            if not self.ruleset.ranked or self.options.slow:
                raise impossible("Ranked games are live ones, in a ruleset that has ratings.")
            start_games([Pairing(self._table(origin=Origin.QUEUE.value, ranked=True), self.accounts)], [])
        else:
            if not self.game_id:
                self.open_table()
            actions.join(self.game_id, self.accounts[OPPONENT].id)
        for seat in SEATS:
            self.play(placing.shuffle, seat, rng=self.rng)

    def get_ready(self) -> None:
        if not (self.game_id and self.game.state.full):
            self.sit_down()
        for seat in SEATS:
            self.play(placing.declare_ready, seat, rng=self.rng)

    def play(self, move: Callable[..., Step], *arguments: Any, **more: Any) -> None:
        """One of the engine's moves, at the game's time."""
        game = self.game
        apply(game, move(game.state, *arguments, now=game.now, **more))

    def fire_until(
        self, done: Callable[[State], bool], hitting: tuple[Seat, ...] = (), spare: int = 1
    ) -> None:
        """Those who are `hitting` hit all but `spare` squares of the enemy's fleet. Other shots miss."""
        game = self.game
        step = Step(game.state)
        while not done(state := step.state):
            if state.turn is None:
                raise impossible("With these rules the game ends before that.")
            squares = self._squares(state, state.turn, spare if state.turn in hitting else None)
            step = step.then(fire_each, state.turn, squares, game.now)
        apply(game, step)

    def pass_turn_to(self, seat: Seat) -> None:
        self.fire_until(lambda state: state.turn == seat)

    def let_a_timer_run_out(self) -> None:
        game = self.game
        due = next_expiry(game.state)
        assert due is not None, "a live game always has one"
        clocks.advance(self.game_id, (due - game.now).total_seconds())

    def _table(self, ago: timedelta = timedelta(), **more: Any) -> LoadedGame:
        table = empty_table(
            self.ruleset.rules, self.options, Visibility.PUBLIC.value, database_time() - ago, **more
        )
        self.game_id, SEEDS[table.id] = table.id, self.seed
        return table

    def _squares(self, state: State, seat: Seat, spare: int | None) -> list[Square]:
        """With no `spare`, it hits a ship only when no water is left."""
        target = state.side(1 - seat)
        unfired = [square for square in range(state.board.area) if not target.struck >> square & 1]
        water = [square for square in unfired if not target.occupied >> square & 1]
        self.rng.shuffle(water)
        ships = [square for ship in target.fleet[::-1] for square in unfired if ship.squares >> square & 1]
        hits = 0 if spare is None else max(len(ships) - spare, 0)
        return [*ships[:hits], *water, *ships[hits:]][: shots_at_once(state)]


def squares_left(state: State, seat: Seat) -> int:
    """Of that player's own fleet."""
    return (state.side(seat).occupied & ~state.side(seat).struck).bit_count()
