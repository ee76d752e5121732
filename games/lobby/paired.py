"""Starting games in bulk for players whom the service has paired: in the queue, or in a tournament."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from accounts.actions import lock_free_accounts
from accounts.models import Account
from accounts.notifications import notify_all
from core.shapes import stamp
from games.engine.endings import end
from games.engine.placing import sit
from games.engine.state import Reason, Side, Status, Step
from games.lobby.queries import offers_of
from games.lobby.seating import GameStarted, person_of, ready_computer, visibility_with
from games.models import Rating
from games.play import store
from games.play.loading import LoadedGame, UnreadableGame, lock
from games.ratings.queries import ratings_of, strength

# The games of one transaction. Their players' accounts are locked for as long as it takes.
BATCH = 80


class Pairing(NamedTuple):
    """An `empty_table` and its players, by seat. They are locked, and may meet. A house bot is second."""

    table: LoadedGame
    players: Sequence[Account]


class Locked(NamedTuple):
    """Accounts that are free to start a game, and their open tables, challenges and rematch offers."""

    accounts: dict[str, Account]
    offers: Sequence[LoadedGame] = ()


def lock_players(account_ids: Collection[str]) -> Locked:
    """Call it first in the transaction that starts their games. Slow offers are left alone.

    It waits for no lock, since that would hold up the other pairings. An account is left out if it is
    locked, or an offer of its own cannot be closed just now: try it again later.
    """
    games, unreadable = [], set()
    for game_id in offers_of(account_ids):
        try:
            games.append(lock(game_id, skip_locked=True))
        except UnreadableGame:
            unreadable.add(game_id)  # Nobody can join it either.
    held = {game.id: game for game in games if game and game.state.status is Status.WAITING}
    # Closing a challenge tells the invited account, so it is locked too.
    concerned = [*account_ids, *(each for game in held.values() for each in game.account_ids)]
    accounts = lock_free_accounts(concerned)
    held = {game.id: game for game in held.values() if accounts.keys() >= set(game.account_ids)}
    # Making or joining an offer needs its host's lock, so this list is final.
    settled = held.keys() | unreadable
    busy = {host for game_id, host in offers_of(account_ids).items() if game_id not in settled}
    free = {each: accounts[each] for each in account_ids if each in accounts and each not in busy}
    return Locked(free, list(held.values()))


def start_games(pairings: Sequence[Pairing], offers: Sequence[LoadedGame]) -> None:
    """Of these locked offers, those that the players made are closed."""
    playing = {account.id for pairing in pairings for account in pairing.players}
    for offer in offers:
        if any(person and person.id in playing for person in offer.people):
            store.apply(offer, end(offer.state, None, Reason.CANCELLED, offer.now))
    notify_all(
        (account.id, GameStarted(type="game_started", at=stamp(table.now), game=table.id))
        for table, players in pairings
        for account in players
    )
    ratings = ratings_of(playing)
    store.create([_seated(pairing, ratings) for pairing in pairings])


def _seated(pairing: Pairing, ratings: dict[tuple[str, str], Rating]) -> tuple[LoadedGame, Step]:
    table, (first, second) = pairing
    people, visibility = (
        (person_of(first), person_of(second)),
        visibility_with(table.visibility, first, second),
    )
    game, step = replace(table, people=people, visibility=visibility), Step(table.state)
    for seat, account in enumerate(pairing.players):
        rating = ratings.get((account.id, game.state.setup.rules.name))
        shown = round(strength(rating, game.now).rating) if game.ranked else None
        side = Side(computer=bool(account.house), rating=shown)
        step = step.then(sit, seat, side, game.now, store.CHANCE)
    if game.computer_level:
        step = step.then(lambda state: ready_computer(replace(game, state=state)))
    return game, step
