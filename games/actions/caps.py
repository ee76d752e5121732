"""How many games an account may have and start. Ranked games come from the queue, and are never refused."""

from django.conf import settings

from accounts.models import Account
from core.problems import Problem
from core.rate_limits import charge
from games.queries.lists import ANY_LIVE, seats_of

MAX_LIVE_GAMES = 100


def admit(account: Account) -> None:
    """For a locked account that is about to take a seat."""
    if settings.RATE_LIMITS and seats_of(account.id, ANY_LIVE).count() >= MAX_LIVE_GAMES:
        raise Problem("too_many_games", f"You have {MAX_LIVE_GAMES} live games. Finish or leave one first.")
    charge("new_games", account.id)
