"""Mail about the challenges and slow games that wait for someone: one for many, and only if still true."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from accounts.actions import lock_accounts
from accounts.mail.links import Link, url_for
from accounts.mail.sending import MOST_ATTEMPTS, Sending, pause_after, send
from accounts.models import AccountEvent, Email, LastSeen, Mail, Purpose
from accounts.notifications import MAILED
from accounts.online import ONLINE_FOR
from accounts.relations import preferences_of
from core.sql import database_time
from core.turns import MOST_CONSIDERED, Asker, Turns
from games.lobby.queries import ANY_LIVE, challenges_to, games_that_need, seats_of
from games.play.loading import LoadedGame, read_many

# Parts of a day, so that SEABATTLE_DAY_SECONDS shortens them too: 2 minutes, and an hour.
GATHER_FOR = 1 / 720
AT_MOST_EVERY = 1 / 24
# Being online puts a notice off by at most an hour, since a tab may be open with nobody at it.
ONLINE_DELAYS_BY = 1 / 24
MOST_LISTED = 20

_turns = Turns()


class Waiting(NamedTuple):
    """`deadline` is None for a challenge."""

    game: str
    opponent: str
    deadline: datetime | None


def send_next_notice() -> bool:
    """False if none is due. One that is cut off in the sending is tried again."""
    with transaction.atomic():
        held = _lock_next()
        if held is None:
            return False
        now, row = database_time(), Email.objects.filter(account=held.account_id)
        news = _news(held.account_id, held.noticed_event).filter(number__lte=held.account.last_event)
        events = list(news.order_by("number").values_list("created_at", "data__game"))
        later = _not_before(held, events[0][0], now) if events else now
        row.update(notice_due_at=later if later > now else now + pause_after(held.notice_failures + 1))
    if later > now:
        return True
    waiting = _waiting_for(held)
    if {game for _, game in events} & {item.game for item in waiting}:
        sending = _send(held, waiting)
        if sending is Sending.PUT_OFF and held.notice_failures + 1 < MOST_ATTEMPTS:
            row.update(notice_failures=held.notice_failures + 1)
            return True
        if sending is not Sending.SENT:
            Mail.objects.create(purpose=Purpose.NOTICE, failed=True, due_at=None)
        row.update(notice_sent_at=now)
    with transaction.atomic():
        lock_accounts([held.account_id])  # No event can come between the look and the update.
        seen = held.account.last_event
        due_again = now if _news(held.account_id, seen).exists() else None
        row.update(noticed_event=seen, notice_due_at=due_again, notice_failures=0)
    return True


def due_notices() -> QuerySet[Email]:
    return Email.objects.filter(notice_due_at__lte=Now()).order_by("notice_due_at")


def _lock_next() -> Email | None:
    due = due_notices()
    waiting = due.values_list("made_from", "account")[:MOST_CONSIDERED]
    free = due.select_for_update(of=["self"], skip_locked=True).select_related("account")
    for account_id, asker in _turns.order((row[1], Asker(*row)) for row in waiting):
        if held := free.filter(account=account_id).first():
            _turns.served(asker)
            return held
    return None


def _news(account_id: str, after: int) -> QuerySet[AccountEvent]:
    return AccountEvent.objects.filter(account=account_id, number__gt=after, data__type__in=MAILED)


def _not_before(held: Email, first_event_at: datetime, now: datetime) -> datetime:
    day = timedelta(seconds=settings.DAY_SECONDS)
    moments = [first_event_at + GATHER_FOR * day]
    if held.notice_sent_at:
        moments.append(held.notice_sent_at + AT_MOST_EVERY * day)
    if seen := LastSeen.objects.filter(account=held.account_id, at__gt=now - ONLINE_FOR).first():
        moments.append(min(seen.at + ONLINE_FOR, first_event_at + ONLINE_DELAYS_BY * day))
    return max(moments)


def _waiting_for(held: Email) -> list[Waiting]:
    account_id = held.account_id
    if not (held.address and held.account.is_active and preferences_of(account_id).mail_notices):
        return []
    turns = games_that_need(account_id, seats_of(account_id, ANY_LIVE).filter(game__slow=True))
    challenges = challenges_to(account_id).order_by("-created_at").values_list("id", flat=True)
    games = turns + read_many(list(challenges[:MOST_LISTED]))
    return [Waiting(game.id, _opponent(game, account_id), game.state.deadline) for game in games]


def _opponent(game: LoadedGame, account_id: str) -> str:
    other = next((person for person in game.people if person and person.id != account_id), None)
    if other is None:
        return "the computer"
    if other.managed_by_id:
        return "a member of your club"  # Mail passes through other people's servers.
    return f'"{other.username}"' if other.username else "a guest"


def _send(held: Email, waiting: list[Waiting]) -> Sending:
    unsubscribe = url_for(Link.UNSUBSCRIBE, held)
    return send(
        held.address or "",
        f"{len(waiting)} games wait for you" if len(waiting) > 1 else "A game waits for you",
        "notice",
        {"waiting": waiting[:MOST_LISTED], "username": held.account.username, "unsubscribe": unsubscribe},
        List_Unsubscribe=f"<{unsubscribe}>",
        List_Unsubscribe_Post="List-Unsubscribe=One-Click",
    )
