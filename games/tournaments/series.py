"""Tournaments that repeat. Each makes the next when its time comes."""

from datetime import datetime
from zoneinfo import ZoneInfo

from core.ids import new_id
from games.models import CoOrganiser, Tournament
from games.models.tournaments import Repeat
from games.tournaments.authority import MANAGE_TOURNAMENTS
from games.tournaments.queries import IN_THE_FIELD
from games.tournaments.rules.calendar import next_start

DAYS = {Repeat.DAILY.value: 1, Repeat.WEEKLY.value: 7}
# One or two can fall in a holiday.
EMPTY_IN_A_ROW_TO_STOP = 3
INHERITED = ["name", "description", "organiser_id", "made_from", "format", "ruleset", "rules", "options"]
INHERITED += ["kind", "games_per_match", "games_at_once", "rounds", "minutes", "next_round", "max_players"]
INHERITED += ["visibility", "repeat", "time_zone", "local_time", "series", "club_id"]


def schedule(tournament: Tournament) -> None:
    """After its `repeat`, `starts_at` or `time_zone` has been chosen."""
    if tournament.repeat and tournament.starts_at and tournament.time_zone:
        tournament.series = tournament.series or new_id()
        tournament.local_time = tournament.starts_at.astimezone(ZoneInfo(tournament.time_zone)).time()


def make_next(last: Tournament, now: datetime) -> None:
    """For one that is locked, and about to start or to be cancelled for want of entrants."""
    if not (last.repeat and last.starts_at and last.local_time and last.time_zone) or _nobody_comes(last):
        return
    following = Tournament.objects.create(
        **{column: getattr(last, column) for column in INHERITED},
        rated=last.rated and last.organiser.is_staff and last.organiser.has_perm(MANAGE_TOURNAMENTS),
        starts_at=next_start(
            last.starts_at, DAYS[last.repeat], last.local_time, ZoneInfo(last.time_zone), now
        ),
        created_at=now,
        due_at=now,
        visited_at=now,
    )
    helpers = last.co_organisers.order_by("id").values_list("account", flat=True)
    CoOrganiser.objects.bulk_create(CoOrganiser(tournament=following, account_id=each) for each in helpers)


def _nobody_comes(last: Tournament) -> bool:
    latest = Tournament.objects.filter(series=last.series).order_by("-created_at")[:EMPTY_IN_A_ROW_TO_STOP]
    fields = [each.entrants.filter(IN_THE_FIELD).count() for each in latest]
    return len(fields) == EMPTY_IN_A_ROW_TO_STOP and max(fields) < 2
