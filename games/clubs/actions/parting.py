"""What follows when an account is no longer in a club."""

from functools import partial

from django.db import transaction

from core.wakeups import access_topic, wake
from games.tournaments.club_members import follow_all


def part(club_id: str, account_id: str) -> None:
    """In the transaction that takes it out. Its streams ask again, and those on the club's games end."""
    wake(access_topic(account_id))
    update_tournaments(club_id)


def update_tournaments(club_id: str) -> None:
    """After the commit, since a tournament is locked before any account."""
    transaction.on_commit(partial(follow_all, club_id), robust=True)
