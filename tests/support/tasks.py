"""Every subject's tasks, for tests that call them in place of a worker.

A periodic one runs only if beat would send it, so every test that calls one also tests its `when`.
"""

# ruff: noqa: F401
from config.celery import app
from core.background import SCHEDULE, has_work
from core.old_rows import EVERY_SECONDS
from core.subjects import modules_named
from games.play.tasks import computer_shot
from games.records.tasks import analyse

modules_named("tasks")


def _as_beat_sends(name):
    return lambda: app.tasks[name].run() if has_work(SCHEDULE[name].when) else None


advance_tournaments = _as_beat_sends("games.advance_tournaments")
keep_dates = _as_beat_sends("games.staff.keep_dates")
measure_fair_play = _as_beat_sends("games.measure_fair_play")
measure_skill = _as_beat_sends("games.measure_skill")
pack_logs = _as_beat_sends("games.pack_logs")
pair = _as_beat_sends("games.pair")
sweep = _as_beat_sends("games.sweep")
sync_house_bots = _as_beat_sends("games.sync_house_bots")


def clear_old_rows():
    for name, task in SCHEDULE.items():
        if task.seconds == EVERY_SECONDS:
            app.tasks[name].run()
