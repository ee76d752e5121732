"""Finding players, and showing what an account has chosen about others."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any, TypedDict

from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL
from django.utils import timezone

from accounts.models import LOWER_NAME, UNMANAGED, Account, Block, Challengers, Follow, Kind, Preferences
from accounts.online import online_among, seen_lately
from accounts.privacy import Named, Viewer, memberships
from accounts.relations import takes_slow_games
from core.shapes import open_enum
from games.engine.rules import RULESET_NAMES, RulesetName, Timer
from games.engine.state import Status
from games.lobby.challenges import rulesets_taken
from games.models import Complaint, Game, Report, ReportStatus, Seat, Visibility
from games.ratings.queries import RatingJson, ratings_of_each

CHALLENGE_TIMERS = [timer.value for timer in Timer if timer is not Timer.OFF]
GAMES_SHOWN = 5
# Served by the index `account_by_later_words`. OFFSET keeps Postgres from walking all names in order instead.
WITH_A_LATER_WORD = """
    SELECT id FROM accounts_account WHERE managed_by_id IS NULL AND array_to_tsvector(array_remove(
        (string_to_array(translate(lower(username COLLATE "C"), '_', '-'), '-'))[2:], ''
    )) @@ %s::tsquery OFFSET 0
"""


class PreferencesJson(TypedDict):
    challenges: Annotated[str, "Who may challenge you.", open_enum(Challengers.values)]
    rulesets: Annotated[
        list[RulesetName], "Those that you accept challenges in. At first, a bot's are the ranked ones."
    ]
    timers: Annotated[
        list[Annotated[str, open_enum(CHALLENGE_TIMERS)]], "Those that you accept challenges with."
    ]
    show_online: Annotated[bool, "Whether others see that you are online."]
    slow_games: Annotated[bool, "Whether you accept challenges to slow games. At first, bots do not."]
    mail_notices: Annotated[bool, "Whether your confirmed address is told of challenges and slow games."]


class _Listed(Named):
    username: str
    kind: Annotated[str, open_enum(Kind.values)]
    house: Annotated[bool, "Whether it is one of the service's own bots."]
    online: Annotated[bool, "False too for someone who hides it."]


class FoundPlayer(_Listed):
    ratings: Annotated[dict[str, RatingJson], "By ruleset."]
    blocked: Annotated[bool, "Whether you have blocked them."]


class FollowedPlayer(_Listed):
    playing: Annotated[list[str], f"The ids of up to {GAMES_SHOWN} public games under way, while online."]
    created_at: Annotated[datetime, "When you began to follow them."]


class BlockedPlayer(Named):
    id: Annotated[str, "The account's. It stands for the username of a guest."]
    username: Annotated[str | None, "Null for a guest."]
    kind: Annotated[str, open_enum(Kind.values)]
    created_at: Annotated[datetime, "When you blocked them."]


class ReportJson(Named):
    id: str
    username: Annotated[str | None, "Null for a guest, a deleted account or one hidden from you."]
    reason: Annotated[str, open_enum(Complaint.values)]
    text: str
    game: str | None
    status: Annotated[str, open_enum(ReportStatus.values)]
    created_at: datetime
    closed_at: datetime | None


def player_meant(account_id: str, name: str) -> Account | None:
    """By a username, by an id, or as the other player of a game of the account's. A guest has no username."""
    players = Game.objects.filter(id=name).values_list("seat0", "seat1", "invite").first() or ()
    meant = set(players) - {account_id, None} if account_id in players else {name}
    # Ids come first, since anyone could take one as a username to shield a guest.
    viewer = Viewer(account_id)
    return Account.objects.filter(viewer.seeing(), id__in=meant, deleted_at=None).first() or viewer.find(name)


def listed_players(kind: str | None, online: bool | None) -> QuerySet[Any]:
    """Each has a `name`, which is its username in lower case."""
    players = Account.objects.annotate(name=LOWER_NAME).filter(suspended_at=None, username__isnull=False)
    if kind:
        players = players.filter(kind=kind)
    if online is not None:
        players = players.filter(Q(id__in=seen_lately(), _negated=not online))
    return players


def search(players: QuerySet[Any], viewer: Viewer, typed: str, after: str | None, most: int) -> list[Any]:
    """Those whose names begin with `typed`, and then those in which a later word does, each by name.

    `after` is the last name of the page before. The viewer's managed clubmates are looked for separately,
    since the indexes of names leave them out.
    """
    start = typed.lower()
    word = re.match("[a-z0-9]+", start)
    indexed = Q(id__in=RawSQL(WITH_A_LATER_WORD, [f"{word[0]}:*"])) if word else None
    found = _matching(players.filter(UNMANAGED), start, after, most, indexed)
    if viewer.clubs:
        members = memberships().filter(club__in=viewer.clubs).values("account")
        clubmates = players.filter(managed_by__in=viewer.clubs, id__in=members)
        found += _matching(clubmates, start, after, most, Q() if word else None)
    return sorted(found, key=lambda player: (not player.name.startswith(start), player.name))[:most]


def _matching(
    players: QuerySet[Any], start: str, after: str | None, most: int, may_have_word: Q | None
) -> list[Any]:
    found = []
    # A range, since Postgres cannot use the index for a LIKE whose pattern comes as a parameter.
    begins = Q(name__gte=start, name__lt=f"{start}\x7f")
    if after is None or after.startswith(start):
        found = list(players.filter(begins, name__gt=after or "").order_by("name")[:most])
        after = ""
    if len(found) < most and may_have_word is not None:
        later_word = Q(name__contains=f"-{start}") | Q(name__contains=f"_{start}")
        others = players.filter(may_have_word, later_word, ~begins, name__gt=after)
        found += others.order_by("name")[: most - len(found)]
    return found


def would_refuse(account_id: str | None, kind: str) -> Q:
    """The bots that take no challenge from this caller, whatever its ruleset and timer.

    Never people: comparing the list with a stranger's would show who has blocked the caller.
    """
    return Q(kind=Kind.BOT) & _refusing(account_id, kind)


def _refusing(account_id: str | None, kind: str) -> Q:
    refusing = Preferences.objects.exclude(challenges=Challengers.ANYONE)
    if kind != Kind.GUEST:
        refusing = refusing.exclude(challenges=Challengers.ACCOUNTS)
    if account_id is None:
        return Q(id__in=refusing.values("account"))
    followers = Follow.objects.filter(other=account_id).values("account")
    refusing = refusing.exclude(challenges=Challengers.FOLLOWING, account__in=followers)
    blocked = Q(id__in=Block.objects.filter(account=account_id).values("other"))
    blocking = Q(id__in=Block.objects.filter(other=account_id).values("account"))
    return Q(id=account_id) | Q(id__in=refusing.values("account")) | blocked | blocking


def present_preferences(preferences: Preferences, kind: str) -> PreferencesJson:
    return {
        "challenges": preferences.challenges,
        "rulesets": rulesets_taken(preferences, kind) or RULESET_NAMES,
        "timers": preferences.timers or CHALLENGE_TIMERS,
        "show_online": preferences.show_online,
        "slow_games": takes_slow_games(preferences, kind),
        "mail_notices": preferences.mail_notices,
    }


def present_players(players: Sequence[Account], viewer_id: str | None) -> list[FoundPlayer]:
    ids = [player.id for player in players]
    online, ratings = online_among(ids), ratings_of_each(ids, timezone.now())
    blocks = Block.objects.filter(account=viewer_id) if viewer_id else Block.objects.none()
    blocked = set(blocks.values_list("other", flat=True))
    return [
        {**_listed(player, online), "ratings": ratings[player.id], "blocked": player.id in blocked}
        for player in players
    ]


def present_follows(follows: Sequence[Follow]) -> list[FollowedPlayer]:
    online, playing = online_among([follow.other_id for follow in follows]), defaultdict(list)
    seats = Seat.objects.filter(account__in=online, live=True, game__visibility=Visibility.PUBLIC)
    under_way = seats.exclude(game__status=Status.WAITING).order_by("-created_at")
    for account_id, game_id in under_way.values_list("account", "game"):
        playing[account_id].append(game_id)
    return [
        {
            **_listed(follow.other, online),
            "playing": playing[follow.other_id][:GAMES_SHOWN],
            "created_at": follow.created_at,
        }
        for follow in follows
    ]


def present_blocks(blocks: Sequence[Block]) -> list[BlockedPlayer]:
    return [
        {
            "id": block.other_id,
            "username": block.other.username,
            **_name(block.other),
            "kind": block.other.kind,
            "created_at": block.created_at,
        }
        for block in blocks
    ]


def present_reports(reports: Sequence[Report], reporter_id: str) -> list[ReportJson]:
    viewer = Viewer(reporter_id)
    return [
        {
            "id": report.id,
            "username": viewer.username(report.account),
            **viewer.name(report.account),
            "reason": report.reason,
            "text": report.text,
            "game": report.game_id,
            "status": report.status,
            "created_at": report.created_at,
            "closed_at": report.closed_at,
        }
        for report in reports
    ]


def follows_of(account_id: str) -> QuerySet[Follow]:
    return Follow.objects.filter(Viewer(account_id).seeing("other"), account=account_id).select_related(
        "other"
    )


def blocks_of(account_id: str) -> QuerySet[Block]:
    return Block.objects.filter(Viewer(account_id).seeing("other"), account=account_id).select_related(
        "other"
    )


def reports_by(account_id: str) -> QuerySet[Report]:
    return Report.objects.filter(reporter=account_id).select_related("account")


def _name(seen: Account) -> Named:
    return {"name": seen.display_name} if seen.display_name else {}


def _listed(player: Account, online: set[str]) -> _Listed:
    return {
        "username": str(player),
        **_name(player),
        "kind": player.kind,
        "house": bool(player.house),
        "online": player.id in online,
    }
