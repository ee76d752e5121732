"""Working through ended games in the background, a seat at a time, as skill and fair play do."""

import time
from collections.abc import Callable

from django.db.models import QuerySet

from core.jobs import claimed, is_waiting
from core.turns import Asker, Turns
from games.models import Seat
from games.play import jobs

SECONDS_A_ROUND = 1.0
LATEST = 1000


def work_through(waiting: QuerySet[Seat], measure: Callable[[str, str], None]) -> None:
    """`measure` takes a game's id and an account's, and must take that seat out of `waiting`.

    Everyone's first comes before anyone's second, so that a busy bot holds up no person. Workers share the
    seats out. While an analysis waits, a round is one seat.
    """
    stop, seats = time.monotonic() + SECONDS_A_ROUND, waiting.values_list("game", "account")[:LATEST]
    for game_id, (_, account_id) in Turns().order((game, Asker("", account)) for game, account in seats):
        with claimed(f"{measure.__module__}.{game_id}.{account_id}") as ours:
            if not (ours and waiting.filter(game=game_id, account=account_id).exists()):
                continue
            measure(game_id, account_id)
        if time.monotonic() > stop or is_waiting(jobs.ANALYSE):
            return
