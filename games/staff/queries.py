"""What staff read: lists, searches, an account's details and the front page. None shows a fleet."""

import re
from datetime import datetime, timedelta
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import BooleanField, Count, ExpressionWrapper, F, Min, OuterRef, Q, QuerySet, Window
from django.db.models.fields.json import KT
from django.db.models.functions import RowNumber
from django.utils import timezone

from accounts.models import (
    Account,
    Delivery,
    Email,
    Enrolment,
    FormerName,
    Mail,
    Purpose,
    Token,
    Webhook,
    name_hash,
)
from accounts.webhooks.api import present_webhook
from core.shapes import stamp
from core.sql import database_time
from games.engine.rules import Timer
from games.engine.state import LIVE, Pauser, Status
from games.matchmaking.queries import LAPSES_AFTER
from games.models import (
    AccountToClose,
    Analysis,
    AuditEntry,
    Game,
    Heartbeat,
    MatchGame,
    Note,
    RatingChange,
    Report,
    ReportStatus,
    Seat,
    Ticket,
    Tournament,
)
from games.play.log import silent_since
from games.play.pausing import paused_games
from games.players.profiles import identity, record

GAMES = 20
OPPONENTS = 10
TOKENS = 50
OVERDUE_AFTER = timedelta(seconds=5)
SHOWN = 10
PAUSED_SHOWN = 50
REPORTS_A_CASE = 3
NOBODY = "nobody yet"
# The lists print players like "ada v computer (hard)" and "guest p7GdZ2kQm9Ya v nobody yet".
_TERM = re.compile(
    rf"(?<=\s)vs?\.?(?=\s)|(?:(?:guest|deleted) +(?=\w{{12}}\b))?(computer \(\w+\)|{NOBODY}|\S+)", re.I
)


def listed_games(games: QuerySet[Game]) -> QuerySet[Game]:
    """Of a game's state, only its `pause` is read."""
    rows = games.select_related("seat0", "seat1").defer("state", "seat0__password", "seat1__password")
    return rows.annotate(pause=F("state__pause"))


def listed_accounts() -> QuerySet[Account]:
    return Account.objects.defer("password", "name_hash")


def audit_log() -> QuerySet[AuditEntry]:
    entries = AuditEntry.objects.select_related(
        "staff", "account", "tournament", "game__seat0", "game__seat1", "report__account"
    ).order_by("-id")
    # An entry can never change, so it holds no name: these are gone once the account is deleted.
    former = _former_names().filter(account=OuterRef("account"))
    return entries.annotate(former_names=ArraySubquery(former)).defer(
        "report__account__password",
        "staff__password",
        "account__password",
        "game__state",
        "game__seat0__password",
        "game__seat1__password",
    )


def _former_names() -> QuerySet[FormerName, Any]:
    """None stands for one of which only the hash was kept. A name that was given back is left out."""
    former = FormerName.objects.exclude(name_hash=F("account__name_hash"))
    return former.order_by("username").values_list("username", flat=True)


def games_matching(games: QuerySet[Game], text: str) -> QuerySet[Game]:
    """A game's or a tournament's id, a player, or two players for the games between them."""
    terms = set(_TERM.findall(text)) - {""}
    if len(terms) > 2:
        return games.none()
    for term in terms:
        games = games.filter(_games_called(term))
    return games


def _games_called(term: str) -> Q:
    """A whole name means that player alone, and not those whose names contain it."""
    if level := re.fullmatch(r"computer \((\w+)\)", term.lower()):
        return Q(setup__options__computer=level[1])
    if term.lower() == NOBODY:
        return (Q(seat0=None) | Q(seat1=None)) & Q(setup__options__computer=None)
    if players := accounts_called(term):
        return Q(id__in=_games_of(players))
    if Tournament.objects.filter(id=term).exists():
        return Q(id__in=MatchGame.objects.filter(tournament=term).values("game"))
    if Game.objects.filter(id=term).exists():
        return Q(id=term)
    return Q(id__in=Seat.objects.filter(account__username__icontains=term).values("game"))


def accounts_matching(accounts: QuerySet[Account], text: str) -> QuerySet[Account]:
    renamed = FormerName.objects.filter(username__icontains=text).values("account")
    return accounts.filter(Q(username__icontains=text) | Q(id__in=renamed) | Q(id__in=accounts_called(text)))


def reports_for(staff: Account) -> QuerySet[Report]:
    """A player never sees a report on themselves, staff or not."""
    return Report.objects.exclude(account=staff).select_related("account", "reporter")


def report_queue(staff: Account) -> list[dict[str, Any]]:
    """The players with open reports. Those whom the most others have reported come first."""
    reports = reports_for(staff).filter(status=ReportStatus.OPEN)
    counts = reports.values("account").annotate(
        count=Count("id"), reporters=Count("reporter", distinct=True), since=Min("created_at")
    )
    cases: list[Any] = list(counts.order_by("-reporters", "since")[:SHOWN])
    place = Window(RowNumber(), partition_by="account", order_by="-created_at")
    of_cases = reports.filter(account__in=[case["account"] for case in cases]).annotate(place=place)
    latest = list(of_cases.filter(place__lte=REPORTS_A_CASE).order_by("place"))
    for case in cases:
        case["latest"] = [report for report in latest if report.account_id == case["account"]]
    return [{**case, "account": case["latest"][0].account} for case in cases if case["latest"]]


def reports_matching(reports: QuerySet[Report], text: str) -> QuerySet[Report]:
    people = accounts_called(text)
    return reports.filter(Q(account__in=people) | Q(reporter__in=people) | Q(text__icontains=text))


def entries_matching(entries: QuerySet[AuditEntry], text: str) -> QuerySet[AuditEntry]:
    people = accounts_called(text)
    concerns_them = Q(staff__in=people) | Q(account__in=people) | Q(game__in=_games_of(people))
    concerns_them |= Q(report__account__in=people) | Q(report__reporter__in=people)
    return entries.filter(
        concerns_them
        | Q(game=text)
        | Q(tournament=text)
        | Q(reason__icontains=text)
        | Q(token_name__iexact=text)
        | Q(token_id=text)
        | Q(detail__contains=text)
    )


def _games_of(account_ids: list[str]) -> QuerySet[Seat, Any]:
    return Seat.objects.filter(account__in=account_ids).values("game")


def accounts_called(word: str) -> list[str]:
    """By id, or by a present or former name in any case. A deleted account's name finds nothing."""
    called = Q(id=re.sub("^(guest|deleted) +", "", word)) | Q(name_hash=name_hash(word), deleted_at=None)
    renamed = FormerName.objects.filter(name_hash=name_hash(word)).values_list("account", flat=True)
    return list(Account.objects.filter(called).values_list("id", flat=True).union(renamed))


def account_called(word: str) -> Account | None:
    """The one that has the name now, before one that had it."""
    found = listed_accounts().filter(id__in=accounts_called(word))
    return min(found, key=lambda account: (account.username or "").lower() != word.lower(), default=None)


def notes_on(subject: Any) -> QuerySet[Note]:
    """Of an account, or else of a game in any form. Newest first."""
    about = Q(account=subject) if isinstance(subject, Account) else Q(game=subject.id)
    return Note.objects.filter(about).select_related("staff").order_by("-id")


def paused_for_longest() -> tuple[list[Game], int]:
    """Those that staff hold come first, since nobody else will resume them. And how many there are."""
    games = listed_games(paused_games())
    by_staff = ExpressionWrapper(Q(state__pause__notes__contains=[[Pauser.STAFF.value]]), BooleanField())
    ordered = games.order_by(by_staff.desc(), KT("state__pause__since"))
    shown = list(ordered[:PAUSED_SHOWN])
    return shown, games.count() if len(shown) == PAUSED_SHOWN else len(shown)


def maker_of(account: Account) -> Account | None:
    """The club's leader who made it, even if it has since been released."""
    enrolment = Enrolment.objects.filter(account=account).select_related("made_by").first()
    return enrolment.made_by if enrolment else None


def account_details(account: Account) -> dict[str, Any]:
    seats = Seat.objects.filter(account=account)
    latest = seats.order_by("-created_at", "-game_id").values("game")[:GAMES]
    tokens = Token.objects.filter(account=account).exclude(expires_at__lte=timezone.now())
    return {
        **identity(account),
        "record": record(account.id, account.id),
        "club": account.managed_by,
        "display_name": account.display_name,
        "made_by": maker_of(account),
        "roles": list(account.groups.order_by("name").values_list("name", flat=True)),
        "former_names": list(_former_names().filter(account=account)),
        "game_count": seats.count(),
        "games": Game.objects.filter(id__in=latest).order_by("-created_at", "-id"),
        "token_count": tokens.count(),
        "tokens": tokens.order_by("-created_at").defer("secret_hash")[:TOKENS],
        "has_email": Email.objects.filter(account=account, address__isnull=False).exists(),
        # The rest of an address may be its owner's secret.
        "webhooks": [
            {**present_webhook(webhook), "url": urlsplit(webhook.url).hostname}
            for webhook in Webhook.objects.filter(account=account).order_by("-created_at")
        ],
        "opponents": _frequent_opponents(account),
    }


def rated_games(account_id: str) -> QuerySet[Game]:
    """Those that still count, oldest first."""
    changes = RatingChange.objects.filter(account=account_id)
    return Game.objects.filter(id__in=changes.values("game"), result__rated=True).order_by("created_at", "id")


def _frequent_opponents(account: Account) -> list[dict[str, Any]]:
    """`wins` and `losses` are those of `account`."""
    games = Seat.objects.filter(account=account).values("game")
    rows = (
        Seat.objects.filter(game__in=games)
        .exclude(account=account)
        .values("account")
        .annotate(
            games=Count("game"),
            wins=Count("game", filter=Q(won=False)),
            losses=Count("game", filter=Q(won=True)),
        )
        .order_by("-games", "account")[:OPPONENTS]
    )
    opponents = listed_accounts().in_bulk([row["account"] for row in rows])
    return [{**row, "account": opponents[row["account"]]} for row in rows]


class GamesLeft(NamedTuple):
    timed: int
    untimed: int


def games_left() -> GamesLeft:
    """Those under way. A table that is waiting cannot start during maintenance."""
    under_way = Game.objects.filter(status__in=LIVE).exclude(status=Status.WAITING)
    untimed = Q(slow=True) | Q(setup__options__timer=Timer.OFF.value)
    return GamesLeft(
        **under_way.aggregate(timed=Count("id", filter=~untimed), untimed=Count("id", filter=untimed))
    )


def overview() -> dict[str, Any]:
    now = database_time()
    heart = Heartbeat.objects.first() or Heartbeat()
    live = Game.objects.filter(status__in=LIVE)
    counts = dict(live.values_list("status").annotate(Count("id")))
    late = list(overdue(Game.objects.all(), now).order_by("created_at").values_list("id", "status"))
    queues = (
        Ticket.objects.filter(waiting_since__isnull=False, seen_at__gt=now - LAPSES_AFTER)
        .values("ruleset", "kind")
        .annotate(waiting=Count("account"), since=Min("waiting_since"))
        .order_by("ruleset", "kind")
    )
    return {
        "live": {status.value: counts.get(status, 0) for status in LIVE},
        "newest": live.order_by("-created_at", "-id")[:SHOWN],
        "queues": [{**queue, "longest": (now - queue["since"]).total_seconds()} for queue in queues],
        "analyses": Analysis.objects.filter(document__isnull=True).count(),
        "slow": live.filter(slow=True).count(),
        "deliveries": Delivery.objects.filter(due_at__isnull=False).count(),
        "mails": _mail_counts(),
        "accounts_to_close": AccountToClose.objects.count(),
        "overdue": late[:SHOWN],
        "overdue_count": len(late),
        "swept_ago": (now - heart.swept_at).total_seconds() if heart.swept_at else None,
        "sweep_stopped": heart.swept_at is None or heart.swept_at < now - OVERDUE_AFTER,
        "lateness_ms": heart.lateness * 1000,
        "outage_at": heart.outage_at,
    }


def _mail_counts() -> dict[str, int]:
    """`failing` are yet to be tried again. `given_up` are those of the last day."""
    mails = Mail.objects.exclude(purpose=Purpose.ERASE)
    waiting = mails.filter(due_at__isnull=False)
    notices = Email.objects.filter(notice_due_at__isnull=False, notice_failures__gt=0).count()
    return {
        "waiting": waiting.count() + notices,
        "failing": waiting.filter(failed=True).count() + notices,
        "given_up": mails.filter(due_at=None, failed=True).count(),
    }


def overdue(games: QuerySet[Game], now: datetime) -> QuerySet[Game]:
    """Games with a timer that should have been carried out, or a computer that should have fired.

    `due_at` alone would miss most: the sweep moves it on when a game fails or the computer is silent.
    Only the state's timers, turn and kinds of player are read, which every spectator sees.
    """
    long_ago = now - OVERDUE_AFTER
    timed = games.filter(status__in=LIVE).alias(
        deadline=KT("state__deadline"), closes_at=KT("state__closes_at")
    )
    return timed.filter(
        Q(due_at__lt=long_ago)
        | Q(deadline__lt=stamp(long_ago))
        | Q(closes_at__lt=stamp(long_ago))
        | Q(silent_since(long_ago), state__sides__1__computer=True, state__turn=1)
    )
