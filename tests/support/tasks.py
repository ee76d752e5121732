"""Every subject's tasks, for tests that call them in place of a worker."""

# ruff: noqa: F401
from config.celery import app
from core.old_rows import EVERY_SECONDS
from games.matchmaking.tasks import pair, sync_house_bots
from games.play.tasks import computer_shot, pack_logs, sweep
from games.records.tasks import analyse
from games.skill.tasks import measure_skill
from games.staff.tasks import keep_dates, measure_fair_play
from games.tournaments.tasks import advance_tournaments


def clear_old_rows():
    for name, task in app.conf.beat_schedule.items():
        if task["schedule"] == EVERY_SECONDS:
            app.tasks[name].run()
