"""Setting preferences, blocking, following and reporting."""

from contextlib import suppress
from typing import Annotated, Any, Literal

from django.db import transaction
from django.db.models import Q

from accounts.actions import lock_accounts, lock_active, require_active
from accounts.models import Account, Block, Follow, Kind, Preferences
from accounts.notifications import ACCOUNT_EVENTS, notify
from accounts.privacy import Viewer
from accounts.relations import blocks, preferences_of
from core.problems import Problem, bad_field
from core.rate_limits import charge
from core.shapes import Stamped, open_enum, stamp
from core.sql import database_time
from games.community import queries
from games.engine.endings import end
from games.engine.rules import RULESET_NAMES
from games.engine.state import Reason, Status
from games.models import Game, Report, ReportStatus
from games.play.loading import UnreadableGame, read
from games.play.store import apply, locked

# Few enough that nobody can block their way to a choice of ranked opponents.
MAX_BLOCKS = 50
MAX_FOLLOWS = 500


@ACCOUNT_EVENTS
class ReportClosed(Stamped):
    """Staff have dealt with a report of yours."""

    type: Literal["report_closed"]
    report: Annotated[str, "The report's id."]
    status: Annotated[str, open_enum([ReportStatus.ACTED_ON, ReportStatus.DISMISSED])]


@transaction.atomic
def set_preferences(account_id: str, changes: dict[str, Any]) -> Preferences:
    account, preferences = lock_active(account_id), preferences_of(account_id)
    if account.kind == Kind.BOT and changes.get("rulesets", ()) is None:
        # A bot that takes them all means today's, since it cannot know those that a later release adds.
        changes = {**changes, "rulesets": RULESET_NAMES}
    for name, value in changes.items():
        setattr(preferences, name, value)
    preferences.save()
    return preferences


def block(account_id: str, other: Account) -> None:
    """Once it is stored no challenge between them can be made or joined. Then the open ones are closed."""
    if other.house:
        # There are so few that blocking some would choose the other.
        raise bad_field("username", "house_bot", "A house bot meets only those who ask for one.")
    full = Problem("too_many_blocks", f"You can block {MAX_BLOCKS} players. Unblock one first.")
    with transaction.atomic():
        _link(Block, account_id, other, MAX_BLOCKS, full)
        # Their follow of the blocker stays, since its going would tell them.
        Follow.objects.filter(account=account_id, other=other).delete()
    pair = (account_id, other.id)
    between = Game.objects.filter(
        Q(seat0__in=pair) | Q(seat1__in=pair), invite__in=pair, status=Status.WAITING
    )
    for game_id in between.values_list("id", flat=True):
        with suppress(UnreadableGame), locked(game_id) as game:
            if game.state.status is Status.WAITING:
                # Each looks as it would if the blocker had done it by hand.
                reason = Reason.DECLINED if game.seat_of(account_id) is None else Reason.CANCELLED
                apply(game, end(game.state, None, reason, game.now))


@transaction.atomic
def follow(account_id: str, other: Account) -> None:
    full = Problem("too_many_follows", f"You can follow {MAX_FOLLOWS} players. Drop one first.")
    _link(Follow, account_id, other, MAX_FOLLOWS, full)
    # Asked under the locks that a new link takes, so that no block can slip in between.
    if blocks(account_id, other.id):
        raise bad_field("username", "blocked", f"You have blocked {other.username}. Unblock them first.")


def _link(
    kind: type[Block] | type[Follow], account_id: str, other: Account, most: int, full: Problem
) -> None:
    """In a transaction."""
    if other.id == account_id:
        raise bad_field("username", "yourself", "That is you. Name another player.")
    links = kind.objects.filter(account=account_id)
    if links.filter(other=other).exists():
        return
    accounts = lock_accounts([account_id, other.id])
    require_active(accounts.get(account_id))
    if other.id not in accounts or accounts[other.id].deleted_at:
        raise Problem("not_found", "There is no player of that name.")
    # One to a former clubmate, who is hidden, cannot be dropped, and so takes up no room.
    if links.filter(Viewer(account_id).seeing("other")).exclude(other=other).count() >= most:
        raise full
    kind.objects.get_or_create(account_id=account_id, other=other)


def report(
    account_id: str, reason: str, username: str = "", text: str = "", game: str | None = None
) -> Report:
    """The same report, sent again while it is open, is the one report."""
    reported = _reported(account_id, username, game)
    with transaction.atomic():
        reporter = lock_active(account_id)
        said = {"reporter": reporter, "account": reported, "reason": reason, "text": text, "game_id": game}
        if earlier := Report.objects.filter(status=ReportStatus.OPEN, **said).first():
            return earlier
        charge("reports", account_id)
        return Report.objects.create(created_at=database_time(), **said)


def _reported(account_id: str, username: str, game_id: str | None) -> Account:
    game = read(game_id) if game_id else None
    if game_id and not (game and game.visible_to(account_id)):
        raise bad_field("game", "unknown_game", "There is no game with that id that you can see.")
    reported = queries.player_meant(account_id, username or game_id or "")
    if reported is None and not username:
        raise bad_field("username", "required", "Name the player, or give a game of yours against them.")
    if reported is None:
        raise bad_field("username", "unknown_player", "There is no player of that name.")
    if reported.id == account_id:
        raise bad_field("username", "yourself", "That is you. Name another player.")
    if game and reported.id not in game.account_ids:
        raise bad_field("game", "conflict", "That player is not in that game.")
    return reported


def close_report(report: Report, status: ReportStatus) -> None:
    """For a report that is locked."""
    report.status, report.closed_at = status, database_time()
    report.save(update_fields=["status", "closed_at"])
    closed = ReportClosed(
        type="report_closed", at=stamp(report.closed_at), report=report.id, status=status.value
    )
    notify([report.reporter_id], closed)
