"""Measuring ended games in the background, a seat at a time. While an analysis waits, a round is one seat."""

import logging
import time
from collections import Counter

from ai.players import judge_choices
from ai.skill.estimates import MODELS, measure
from core import sql
from core.jobs import is_waiting
from games.models import Seat
from games.models.games import TO_MEASURE
from games.play import jobs, log
from games.play.loading import read_many
from games.records.charted_shots import shots_of

SECONDS_A_ROUND = 1.0
LATEST = 1000

logger = logging.getLogger(__name__)


def measure_new_games() -> None:
    """Newest first, but everyone's newest before anyone's second, so that a busy bot holds up no person."""
    stop, turns, queue = time.monotonic() + SECONDS_A_ROUND, Counter[str](), []
    waiting = Seat.objects.filter(TO_MEASURE).order_by("-ended_at")
    for game_id, account_id in waiting.values_list("game", "account")[:LATEST]:
        turns[account_id] += 1
        queue.append((turns[account_id], game_id, account_id))
    for _, game_id, account_id in sorted(queue, key=lambda each: each[0]):
        Seat.objects.filter(game=game_id, account=account_id).update(measure=_measure(game_id, account_id))
        if time.monotonic() > stop or is_waiting(jobs.ANALYSE):
            return


def _measure(game_id: str, account_id: str) -> list[float]:
    """Empty for a game that cannot be measured, so that it is not tried for ever."""
    try:
        for game in read_many([game_id]):
            seat = game.require_seat(account_id)
            own = shots_of(seat, game.state, log.shots(game_id))
            model = MODELS[game.state.setup.rules.name]
            judged = zip(own, judge_choices([(each.chart, each.square) for each in own], model), strict=True)
            chosen = [choice for each, choice in judged if choice and not each.shot["automatic"]]
            enemy = game.state.side(1 - seat)
            found = measure(chosen, model, cut_short=bool(enemy.occupied & ~enemy.struck))
            return found.flat() if found else []
    except Exception as error:
        if sql.is_database_failure(error):
            raise
        logger.exception("Skill could not be measured in game %s", game_id)
    return []
