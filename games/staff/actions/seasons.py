"""Setting the seasons. What is past cannot be moved, so no change here needs a table to be counted again."""

from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.utils import timezone

from accounts.models import Account
from games.engine.state import Refused
from games.models import Season
from games.models.seasons import DEFAULT_MIN_GAMES, MAX_SEASON_NAME
from games.ratings.seasons import add_quarter, add_quarters, free_id, lock_seasons
from games.staff import names
from games.staff.actions.site import CHANGE_SITE, audited
from games.staff.declaring import staff_action
from games.staff.forms import FutureField, LineField, ReasonForm

FURTHEST_END = timedelta(days=3653)
MOST_MIN_GAMES = 10_000


class NewSeasonForm(ReasonForm):
    name = LineField(max_length=MAX_SEASON_NAME, help_text="Players see it, on trophies too.")
    starts_at = FutureField(
        label="Start (UTC)", required=False, help_text="By default, when the last one ends."
    )
    ends_at = FutureField(label="End (UTC)")
    min_games = forms.IntegerField(
        label="Games needed",
        required=False,
        min_value=1,
        max_value=MOST_MIN_GAMES,
        help_text=f"Rated games in one ruleset, to be in its table. By default {DEFAULT_MIN_GAMES}.",
    )


class SeasonChangesForm(ReasonForm):
    name = LineField(label="New name", max_length=MAX_SEASON_NAME, required=False)
    starts_at = FutureField(label="New start (UTC)", required=False, help_text="Until it has started.")
    ends_at = FutureField(label="New end (UTC)", required=False, help_text="Until it has ended.")
    min_games = forms.IntegerField(
        label="Games needed",
        required=False,
        min_value=1,
        max_value=MOST_MIN_GAMES,
        help_text="Until it has ended.",
    )


def _span(season: Season) -> str:
    return f"from {names.moment(season.starts_at)} to {names.moment(season.ends_at)} UTC"


def _save(season: Season, now: datetime) -> str:
    """Its line for the audit log."""
    if season.ends_at <= season.starts_at:
        raise Refused("wrong_phase", f"It must end after it starts, at {names.moment(season.starts_at)} UTC.")
    if season.ends_at > now + FURTHEST_END:
        raise Refused("wrong_phase", "It must end within ten years.")
    others = Season.objects.exclude(id=season.id).order_by("starts_at")
    if other := others.filter(starts_at__lt=season.ends_at, ends_at__gt=season.starts_at).first():
        raise Refused(
            "wrong_phase", f"It would overlap {other}, which runs {_span(other)}. Change that first."
        )
    season.save()
    return f"{season.id}: {season}, {_span(season)}, {season.min_games} games needed"


def _locked(season_id: str) -> Season:
    lock_seasons()
    if season := Season.objects.filter(id=season_id).first():
        return season
    raise Refused("wrong_phase", "This season has been removed.")


@staff_action(
    Season,
    "add_season",
    "Add a season",
    permission=CHANGE_SITE,
    warning="No quarter starts by itself until the last season that you have set is over.",
    form=NewSeasonForm,
    creates=True,
)
def add_season(staff: Account, season_id: None, reason: str, name: str, **chosen: Any) -> Season:
    with audited(staff, add_season, reason) as entry:
        lock_seasons()
        add_quarters(entry.at)
        season = Season(
            id=free_id(name),
            name=name,
            starts_at=chosen["starts_at"] or Season.objects.latest("ends_at").ends_at,
            ends_at=chosen["ends_at"],
            min_games=chosen["min_games"] or DEFAULT_MIN_GAMES,
        )
        entry.detail = _save(season, entry.at)
    return season


@staff_action(
    Season,
    "change_season",
    "Change the season",
    permission=CHANGE_SITE,
    warning="What you leave out stays as it is. Once a season has ended, only its name can change.",
    form=SeasonChangesForm,
)
def change_season(staff: Account, season_id: str, reason: str, **chosen: Any) -> None:
    with audited(staff, change_season, reason) as entry:
        season = _locked(season_id)
        changes = {name: value for name, value in chosen.items() if value and value != getattr(season, name)}
        if not changes:
            raise Refused("wrong_phase", "The season is already set so.")
        if (season.closed or season.ends_at <= entry.at) and changes.keys() - {"name"}:
            raise Refused("wrong_phase", "This season has ended, so only its name can change.")
        if season.starts_at <= entry.at and "starts_at" in changes:
            raise Refused("wrong_phase", "This season has started, so its start cannot move.")
        for name, value in changes.items():
            setattr(season, name, value)
        entry.detail = _save(season, entry.at)


@staff_action(
    Season,
    "remove_season",
    "Remove the season",
    permission=CHANGE_SITE,
    warning="The other seasons keep their dates.",
    offered=lambda season: season.starts_at > timezone.now(),
)
def remove_season(staff: Account, season_id: str, reason: str) -> None:
    with audited(staff, remove_season, reason) as entry:
        season = _locked(season_id)
        if season.starts_at <= entry.at:
            raise Refused("wrong_phase", "This season has started. You can bring its end forward.")
        entry.detail = f"{season.id}: {season}, {_span(season)}"
        season.delete()
        if not Season.objects.filter(ends_at__gt=entry.at).exists():
            add_quarter(entry.at)  # Otherwise it would reach back over the break, whose games nobody counted.
