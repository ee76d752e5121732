"""Every subject's tasks, for tests that call them in place of a worker."""

# ruff: noqa: F401
from games.housekeeping.tasks import clear_old_rows
from games.matchmaking.tasks import keep_house, pair
from games.play.tasks import computer_shot, pack_logs, sweep
from games.records.tasks import analyse
from games.staff.tasks import weigh_games
from games.tournaments.tasks import advance_tournaments
