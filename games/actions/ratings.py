"""Changing ratings. Both accounts must be locked, so each change starts from the current value."""

from datetime import timedelta
from typing import NamedTuple

from accounts.actions import lock_accounts
from accounts.models import Account
from games.actions.news import tell
from games.engine.state import SEATS, Plain, Seat
from games.models import Rating, RatingChange
from games.queries.ratings import strength
from games.queries.tables import Table
from games.ranking.glicko import days_until_provisional, rate

_CHANGING = ["rating", "deviation", "volatility", "wins", "losses", "rated_at", "listed", "settled_until"]


class Change(NamedTuple):
    seat: Seat
    account_id: str
    before: int
    after: int
    deviation: int

    @property
    def plain(self) -> Plain:
        return {"seat": self.seat, "before": self.before, "after": self.after}


def lock_players(table: Table) -> list[Account]:
    """By seat."""
    accounts = lock_accounts(table.account_ids)
    return [accounts[person.id] for person in table.people if person]


def rate_game(table: Table, players: list[Account], winner: Seat) -> list[Change]:
    """The game is a rating period of its own, from both ratings as they stood."""
    rows, now = _ratings_of(table, players), table.now
    stood = [strength(row if row.pk else None, now) for row in rows]
    changes = []
    for seat in SEATS:
        row, won = rows[seat], seat == winner
        new = rate(stood[seat], [(stood[1 - seat], float(won))])
        row.rating, row.deviation, row.volatility = new.rating, new.deviation, new.volatility
        days = days_until_provisional(new)
        row.rated_at, row.settled_until = now, now + timedelta(days=days) if days else None
        row.wins += won
        row.losses += not won
        changes.append(_change(table, seat, row, stood[seat].rating))
    _save(rows)
    return changes


def take_back(table: Table, players: list[Account], changes: list[Plain]) -> list[Change]:
    """Take a game's changes off the current ratings. Deviations and later games stand."""
    rows, reversals = _ratings_of(table, players), []
    for change in changes:
        seat = change["seat"]
        row, before = rows[seat], rows[seat].rating
        row.rating -= change["after"] - change["before"]
        row.wins -= seat == table.state.winner
        row.losses -= seat != table.state.winner
        reversals.append(_change(table, seat, row, before))
    _save(rows)
    return reversals


def record_changes(table: Table, changes: list[Change], *, reversal: bool) -> None:
    """Put the changes, which are by seat, in each player's log and history."""
    history = []
    for seat, account_id, before, after, deviation in changes:
        told = {"ruleset": table.state.setup.rules.name, "before": before, "after": after}
        numbers = tell([account_id], "rating_changed", table, **told)
        history.append(
            RatingChange(
                account_id=account_id,
                opponent_id=changes[1 - seat].account_id,
                game_id=table.id,
                reversal=reversal,
                deviation=deviation,
                number=numbers[account_id],
                created_at=table.now,
                **told,
            )
        )
    RatingChange.objects.bulk_create(history)


def relist(account: Account) -> None:
    """Put a locked account on the leaderboards or take it off, as it now stands."""
    _save(list(account.ratings.all()))


def _ratings_of(table: Table, players: list[Account]) -> list[Rating]:
    """By seat. A first rating is blank, and not yet saved."""
    ruleset = table.state.setup.rules.name
    held = {row.account_id: row for row in Rating.objects.filter(account__in=players, ruleset=ruleset)}
    rows = [held.get(account.id) or Rating(ruleset=ruleset, kind=account.kind) for account in players]
    for row, account in zip(rows, players, strict=True):
        row.account = account
    return rows


def _change(table: Table, seat: Seat, row: Rating, before: float) -> Change:
    deviation = strength(row, table.now).deviation
    return Change(seat, row.account_id, round(before), round(row.rating), round(deviation))


def _save(rows: list[Rating]) -> None:
    for row in rows:
        row.listed = row.account.is_active and row.wins + row.losses > 0
    Rating.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["account", "ruleset"], update_fields=_CHANGING
    )
