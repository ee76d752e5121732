"""Every subject's Celery tasks, for the workers to find. Each may run twice, late or not at all."""

from games.housekeeping import clear_old_rows
from games.matchmaking.tasks import keep_house, pair
from games.play.tasks import computer_shot, pack_logs, sweep
from games.records.tasks import analyse
from games.staff.tasks import weigh_games
from games.tournaments.tasks import advance_tournaments

__all__ = [
    "advance_tournaments",
    "analyse",
    "clear_old_rows",
    "computer_shot",
    "keep_house",
    "pack_logs",
    "pair",
    "sweep",
    "weigh_games",
]
