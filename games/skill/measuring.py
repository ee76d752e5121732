"""Measuring the skill in ended games, in the background."""

import logging

from django.db.models import QuerySet

from ai.players import judge_choices
from ai.skill.estimates import MODELS, measure
from core import sql
from games.models import Seat
from games.models.games import TO_MEASURE
from games.play import log
from games.play.loading import read_many
from games.records.charted_shots import shots_of
from games.records.ended_seats import work_through

logger = logging.getLogger(__name__)


def unmeasured() -> QuerySet[Seat]:
    return Seat.objects.filter(TO_MEASURE).order_by("-ended_at")


def measure_new_games() -> None:
    work_through(unmeasured(), _store_measure)


def _store_measure(game_id: str, account_id: str) -> None:
    Seat.objects.filter(game=game_id, account=account_id).update(measure=_measure(game_id, account_id))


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
