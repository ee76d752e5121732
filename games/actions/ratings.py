"""Changing ratings. Both accounts must be locked, so each change starts from the current value."""

from datetime import timedelta
from typing import Any

from accounts.models import Account
from games.actions.news import tell
from games.engine.state import SEATS, Seat
from games.models import Rating, RatingChange
from games.queries.ratings import rating_of, strength
from games.queries.tables import Table
from games.ranking.glicko import days_until_provisional, rate


def rate_game(table: Table, players: list[Account], winner: Seat) -> list[dict[str, Any]]:
    """The game is a rating period of its own, from both ratings as they stood. `players` is by seat."""
    ruleset, now = table.state.setup.rules.name, table.now
    rows = [rating_of(account.id, ruleset) for account in players]
    stood = [strength(row, now) for row in rows]
    changes = []
    for seat in SEATS:
        account, won = players[seat], seat == winner
        new = rate(stood[seat], [(stood[1 - seat], float(won))])
        row = rows[seat] or Rating(account=account, ruleset=ruleset, kind=account.kind)
        row.rating, row.deviation, row.volatility, row.rated_at = (
            new.rating,
            new.deviation,
            new.volatility,
            now,
        )
        row.settled_until = now + timedelta(days=days_until_provisional(new))
        row.wins += won
        row.losses += not won
        _save(row, account)
        changes.append({"seat": seat, "before": round(stood[seat].rating), "after": round(new.rating)})
    return changes


def record_changes(
    table: Table, players: list[Account], changes: list[dict[str, Any]], *, reversal: bool
) -> None:
    """Put the changes in each player's history and log."""
    ruleset = table.state.setup.rules.name
    for change in changes:
        account, before, after = players[change["seat"]], change["before"], change["after"]
        tell(account, "rating_changed", table.id, table.now, ruleset=ruleset, before=before, after=after)
        RatingChange.objects.create(
            account=account,
            opponent=players[1 - change["seat"]],
            game_id=table.id,
            ruleset=ruleset,
            reversal=reversal,
            before=before,
            after=after,
            deviation=round(strength(rating_of(account.id, ruleset), table.now).deviation),
            number=account.last_event,
            created_at=table.now,
        )


def take_back(table: Table, players: list[Account], changes: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Take a game's changes off the current ratings. Deviations and later games stand."""
    reversals = []
    for change in changes:
        seat = change["seat"]
        row = Rating.objects.get(account=players[seat], ruleset=table.state.setup.rules.name)
        before = round(row.rating)
        row.rating -= change["after"] - change["before"]
        row.wins -= seat == table.state.winner
        row.losses -= seat != table.state.winner
        _save(row, players[seat])
        reversals.append({"seat": seat, "before": before, "after": round(row.rating)})
    return reversals


def relist(account: Account) -> None:
    """Put a locked account on the leaderboards or take it off, as it now stands."""
    for row in Rating.objects.filter(account=account):
        _save(row, account)


def _save(row: Rating, account: Account) -> None:
    row.listed = account.is_active and row.wins + row.losses > 0
    row.save()
