"""What follows when an account is no longer in a club."""

from core.wakeups import access_topic, wake


def part(club_id: str, account_id: str) -> None:
    """In the transaction that takes it out. Its streams ask again, and those on the club's games end."""
    wake(access_topic(account_id))
