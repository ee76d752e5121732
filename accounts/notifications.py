"""An account's own log. Declare a kind of event with `@ACCOUNT_EVENTS` beside its subject, then `notify`."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import zip_longest

from django.db.models import QuerySet
from django.db.models.functions import Now

from accounts.actions import LOCK_ACCOUNTS
from accounts.models import Account, AccountEvent, Email
from accounts.privacy import Viewer
from core import sql
from core.api.logs import PAGE, LogPage, numbered_event
from core.compression import compress, decompress
from core.problems import Problem
from core.shapes import Event, EventTypes
from core.wakeups import wake

ACCOUNT_EVENTS = EventTypes("AccountEvent", prefix="My")

# The events that a mail may tell of. Whether it still needs to is decided when it is sent.
MAILED = ("challenged", "your_turn", "deadline_near")

# Every game leaves these, so they are compressed. No query can look into those that are.
PACKED = ("game_started", "game_ended", "rating_changed")
# Never edit it.
DICTIONARY = (
    b'{"type":"game_started","at":"2027-01-01T00:00:00.000Z","game":""}'
    b'{"type":"rating_changed","at":"2027-01-01T00:00:00.000Z","game":"","ruleset":"ten_ship","before":1'
    b'","ruleset":"classic","before":1500,"after":1500}'
    b'"rated":false,"unrated_because":"casual","rating_changes":[]}}"aborted""computer"'
    b'{"type":"game_ended","at":"2027-01-01T00:00:00.000Z","game":"","status":"finished","result":'
    b'{"winner":0,"reason":"sunk","rated":true,"unrated_because":null,"rating_changes":'
    b'[{"seat":0,"before":1500,"after":1500},{"seat":1,"before":1500,"after":1500}]}}'
)

# One statement, because a sweep may have a thousand games to end. An event's deliveries are stored with it.
_NOTIFY = f"""
    WITH counted AS (
        UPDATE accounts_account SET last_event = last_event + 1
        WHERE id = ANY(ARRAY(SELECT id FROM ({LOCK_ACCOUNTS}) locked))
        RETURNING id, last_event, %s::text::jsonb -> id AS event,
                  decode(%s::text::jsonb ->> id, 'hex') AS packed
    ), delivered AS (
        INSERT INTO accounts_delivery (webhook_id, event, type, created_at, due_at)
        SELECT hook.id, last_event, event ->> 'type', clock_timestamp(), clock_timestamp()
        FROM counted JOIN accounts_webhook hook ON hook.account_id = counted.id
        WHERE hook.disabled_reason IS NULL AND (hook.events IS NULL OR event ->> 'type' = ANY(hook.events))
    )
    INSERT INTO {AccountEvent._meta.db_table} (account_id, number, data, packed, created_at)
    SELECT id, last_event, CASE WHEN packed IS NULL THEN event ELSE '{{}}' END, packed,
           (event ->> 'at')::timestamptz
    FROM counted
    RETURNING account_id, number
"""


def account_topic(account_id: str) -> str:
    return f"account:{account_id}"


def notify(account_ids: Iterable[str], event: Event) -> None:
    """Add the event to each account's log. This locks the accounts, so lock any game first.

    An event may hold an account's id in `by`. Readers get that account's username in its place.
    """
    notify_each(dict.fromkeys(account_ids, event))


def notify_all(events: Iterable[tuple[str, Event]]) -> None:
    """Each to its account, in order, in as few statements as the busiest account allows."""
    by_account = defaultdict(list)
    for account_id, event in events:
        by_account[account_id].append((account_id, event))
    for together in zip_longest(*by_account.values()):
        notify_each(dict(filter(None, together)))


def notify_each(events: Mapping[str, Event]) -> dict[str, int]:
    """Gives the event's number in each account's log."""
    packed = {
        account_id: compress(event, DICTIONARY).hex()
        for account_id, event in events.items()
        # A reason is erased by a query, when its author's account is deleted.
        if event["type"] in PACKED and "decline_reason" not in event
    }
    numbers = dict(sql.run(_NOTIFY, [list(events), sql.as_json(events), sql.as_json(packed)]))
    if mailed := [account_id for account_id, event in events.items() if event["type"] in MAILED]:
        unscheduled = Email.objects.filter(account__in=mailed, address__isnull=False, notice_due_at=None)
        unscheduled.update(notice_due_at=Now())
    for account_id in events:
        wake(account_topic(account_id))
    return numbers


def account_events(account_id: str, after: int | None) -> LogPage:
    """From the oldest event kept, unless `after` says otherwise."""
    last = Account.objects.values_list("last_event", flat=True).get(id=account_id)
    if after is not None and after > last:
        raise Problem("cursor_expired", f"Your log has only {last} events so far.")
    if after == last:
        return LogPage([], last, False)
    rows = AccountEvent.objects.filter(account=account_id, number__gt=after or 0, number__lte=last)
    events = _read(rows.order_by("number")[:PAGE])
    if after is not None and not (events and events[0]["id"] == after + 1):
        raise Problem(
            "cursor_expired", "Those events are no longer kept. Go on from `last_event` of `GET /me`."
        )
    cursor = events[-1]["id"] if events else last
    return LogPage(_with_usernames(account_id, events), cursor, cursor < last)


def account_event(account_id: str, number: int) -> Event | None:
    """As a reader of the log gets it."""
    rows = AccountEvent.objects.filter(account=account_id, number=number)
    return next(iter(_with_usernames(account_id, _read(rows))), None)


def _read(rows: QuerySet[AccountEvent]) -> list[Event]:
    return [
        numbered_event(number, decompress(packed, DICTIONARY) if packed else data)
        for number, data, packed in rows.values_list("number", "data", "packed")
    ]


def _with_usernames(account_id: str, events: list[Event]) -> list[Event]:
    viewer = Viewer(account_id)
    accounts = Account.objects.in_bulk({event["by"] for event in events if "by" in event})

    def by(account: Account | None) -> Event:
        return {"by": viewer.username(account), **viewer.name(account)}

    return [{**event, **by(accounts.get(event["by"]))} if "by" in event else event for event in events]
