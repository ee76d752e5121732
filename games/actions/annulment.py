"""Undoing a rated game's effect."""

from accounts.actions import lock_accounts
from games.actions.ratings import record_changes, take_back
from games.engine.state import Refused
from games.models import Game, Seat
from games.queries.tables import Table


def annul(table: Table) -> None:
    """For a table that is locked. Its result then says so; its log stands."""
    result = table.result
    if result is None or not result["rated"]:
        raise Refused("wrong_phase", "Only a rated game can be annulled, and only once.")
    accounts = lock_accounts(table.account_ids)
    players = [accounts[person.id] for person in table.people if person]
    record_changes(table, players, take_back(table, players, result["rating_changes"]), reversal=True)
    annulled = {**result, "rated": False, "unrated_because": "annulled", "rating_changes": []}
    Game.objects.filter(id=table.id).update(result=annulled)
    Seat.objects.filter(game=table.id).update(won=None)
