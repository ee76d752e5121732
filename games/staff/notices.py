"""What a staff token's webhooks are told: a new report, a fair play listing, an overdue game.

They are found by looking, since nothing below staff calls it. A webhook's own deliveries say what it has
been told. No notice holds a name or a player's words, since it goes to someone else's chat.
"""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import cache
from typing import Annotated, Any, Literal, TypedDict

from django.conf import settings
from django.db import transaction
from django.db.models import Model, QuerySet
from django.db.models.fields.json import KT
from django.db.models.functions import Now
from django.urls import reverse

from accounts.models import Delivery, Webhook
from core.shapes import Event, EventTypes, Stamped, stamp
from core.sql import database_time
from games.models import FairPlay, Game, Report
from games.staff.authority import permitted, to_view
from games.staff.fair_play.measuring import standing_out
from games.staff.queries import overdue, reports_for

STAFF_EVENTS = EventTypes("StaffEvent", prefix="Staff")

# Less than deliveries are kept for.
REPORTS_ARE_NEW_FOR = timedelta(days=3)
AT_ONCE = 50
# When a worker stops, every live game is overdue.
OVERDUE_TOLD, OVERDUE_WINDOW = 10, timedelta(minutes=10)


class Words(TypedDict):
    text: Annotated[str, "A sentence with the link, which a chat's incoming webhook shows as it is."]
    url: Annotated[str, "Its page in the admin."]


@STAFF_EVENTS
class ReportMade(Stamped, Words):
    """A player has reported another."""

    type: Literal["report_made"]
    report: Annotated[str, "The report's id."]


@STAFF_EVENTS
class FairPlayListed(Stamped, Words):
    """An account's figures stand out. It is told again each week that the account stays listed."""

    type: Literal["fair_play_listed"]
    account: Annotated[str, "The account's id."]


@STAFF_EVENTS
class GameOverdue(Stamped, Words):
    """A timer, or the computer's shot, is more than 5 s late. At most 10 are sent in 10 minutes."""

    type: Literal["game_overdue"]
    game: Annotated[str, "The game's id."]


# By type, what a token must be allowed to see.
ABOUT: dict[str, type[Model]] = {"report_made": Report, "fair_play_listed": FairPlay, "game_overdue": Game}


def queue_notices() -> None:
    """Any number of workers may look at once."""
    hooks = Webhook.objects.filter(
        token__staff_permissions__isnull=False, token__expires_at__gt=Now(), disabled_reason=None
    )
    overdue_games = cache(_overdue_games)
    for hook_id in hooks.values_list("id", flat=True):
        with transaction.atomic():
            free = hooks.filter(id=hook_id).select_for_update(of=["self"], no_key=True, skip_locked=True)
            if hook := free.select_related("token", "account").first():
                now = database_time()
                Delivery.objects.bulk_create(
                    Delivery(webhook=hook, event=0, type=news["type"], data=news, created_at=now, due_at=now)
                    for news in _news_for(hook, now, overdue_games)
                )


def _overdue_games() -> list[str]:
    return list(
        overdue(Game.objects.all(), database_time()).order_by("created_at").values_list("id", flat=True)
    )


def _news_for(hook: Webhook, now: datetime, overdue_games: Callable[[], list[str]]) -> Iterator[Event]:
    allowed = [each for each in hook.token.staff_permissions or () if permitted(hook.account, each)]
    wanted = [kind for kind in hook.events or () if to_view(ABOUT[kind]) in allowed]
    at = stamp(now)
    if "report_made" in wanted:
        recent = reports_for(hook.account).filter(
            created_at__gte=max(hook.created_at, now - REPORTS_ARE_NEW_FOR)
        )
        for report in recent.exclude(id__in=_told(hook, "report")).order_by("created_at")[:AT_ONCE]:
            words = _words(f"A player has been reported ({report.reason})", "games_report", report.id)
            yield ReportMade(type="report_made", at=at, report=report.id, **words)
    if "fair_play_listed" in wanted:
        listed = standing_out().exclude(account=hook.account).exclude(account__in=_told(hook, "account"))
        for account_id in listed.values_list("account", flat=True)[:AT_ONCE]:
            words = _words("An account's fair play figures stand out", "accounts_account", account_id)
            yield FairPlayListed(type="fair_play_listed", at=at, account=account_id, **words)
    if "game_overdue" in wanted and (late := overdue_games()):
        told = set(_told(hook, "game"))
        lately = hook.deliveries.filter(type="game_overdue", created_at__gt=now - OVERDUE_WINDOW).count()
        for game_id in [each for each in late if each not in told][: max(OVERDUE_TOLD - lately, 0)]:
            words = _words(f"A game is overdue ({len(late)} in all)", "games_game", game_id)
            yield GameOverdue(type="game_overdue", at=at, game=game_id, **words)


def _told(hook: Webhook, field: str) -> QuerySet[Delivery, Any]:
    about = hook.deliveries.filter(data__has_key=field).annotate(subject=KT(f"data__{field}"))
    return about.values_list("subject", flat=True)


def _words(sentence: str, model: str, subject_id: str) -> Words:
    url = settings.SITE_URL + reverse(f"admin:{model}_change", args=[subject_id])
    return {"text": f"{sentence}: {url}", "url": url}
