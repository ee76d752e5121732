"""What a viewer sees of a club and its members, by listing what is shown."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, TypedDict

from django.db.models import Count

from accounts.models import Account, Club, Enrolment, Kind, LastSeen, Membership, Preferences
from accounts.privacy import Viewer
from core.shapes import closed_enum, open_enum
from core.spreadsheets import as_csv
from games.clubs import queries
from games.clubs.actions.members import Card
from games.clubs.authority import UNDOABLE_FOR
from games.clubs.queries import Score
from games.models import Visibility

LEADER, MEMBER = "leader", "member"
ROLES = [LEADER, MEMBER]
CSV_COLUMNS = ["name", "username", "role", "managed", "games", "wins", "last_seen_at"]


class ClubJson(TypedDict):
    id: str
    name: str
    description: str
    visibility: Annotated[str, "A `public` club is listed.", closed_enum(Visibility.values)]
    needs_code: Annotated[bool, "Whether joining takes its code."]
    code: Annotated[str | None, "For joining. Shown only to a leader, with a token that may play."]
    role: Annotated[str | None, "Yours. Null if you are not a member.", open_enum(ROLES)]
    leaders: Annotated[list[str], "Their usernames."]
    members: Annotated[int, "How many of them you can see, with the leaders."]
    next_tournament: Annotated[str | None, "For members: the id of the one that is running, or is next."]
    created_at: datetime
    closed_at: datetime | None
    undo_until: Annotated[datetime | None, "When a closed club, and its managed accounts, will be erased."]


class _Someone(TypedDict):
    username: str
    name: Annotated[str | None, "A managed member's. Null for an account of its owner's."]


class MemberJson(_Someone):
    kind: Annotated[str, open_enum(Kind.values)]
    club: Annotated[str, "The club's id."]
    role: Annotated[str, open_enum(ROLES)]
    managed: bool
    released: Annotated[bool, "Whether a managed member may make the account their own."]
    games: Annotated[int, "Finished ones, as on their profile."]
    wins: int
    last_seen_at: Annotated[datetime | None, "Only for leaders. Null if never, or if the member hides it."]
    joined_at: datetime
    undo_until: Annotated[datetime | None, "Until when a removed member can be restored."]


class CardJson(TypedDict):
    name: str
    username: str
    sign_in_code: Annotated[str | None, "Not shown again. In a retry's reply, null if it has been replaced."]


class NewMembers(TypedDict):
    members: Annotated[list[CardJson], "In the order of `names`."]


class ClubStanding(_Someone):
    rank: Annotated[int, "Members with the same wins and losses share one."]
    games: int
    wins: int
    losses: int


def present_clubs(clubs: Sequence[Club], viewer_id: str | None, *, with_code: bool = False) -> list[ClubJson]:
    current = Membership.objects.filter(club__in=clubs, removed_at=None)
    own = dict(current.filter(account=viewer_id).values_list("club", "leader")) if viewer_id else {}
    managed = dict(current.exclude(account__managed_by=None).values_list("club").annotate(Count("id")))
    everyone = dict(current.values_list("club").annotate(Count("id")))
    with_managed = set(Account.objects.filter(managed_by__in=clubs).values_list("managed_by", flat=True))
    coming = queries.next_tournaments([club.id for club in clubs if club.id in own])
    leaders = defaultdict(list)
    for club_id, username in (
        current.filter(leader=True).order_by("id").values_list("club", "account__username")
    ):
        leaders[club_id].append(username or "")
    return [
        present_club(
            club,
            role=_role(own[club.id]) if club.id in own else None,
            leaders=leaders[club.id],
            members=everyone.get(club.id, 0) - (0 if club.id in own else managed.get(club.id, 0)),
            needs_code=not club.public or club.id in with_managed,
            with_code=with_code,
            next_tournament=coming.get(club.id),
        )
        for club in clubs
    ]


def present_club(
    club: Club,
    *,
    role: str | None,
    leaders: list[str],
    members: int,
    needs_code: bool,
    with_code: bool,
    next_tournament: str | None = None,
) -> ClubJson:
    return {
        "id": club.id,
        "name": club.name,
        "description": club.description,
        "visibility": Visibility.PUBLIC.value if club.public else Visibility.PRIVATE.value,
        "needs_code": needs_code,
        "code": club.code if with_code and role == LEADER else None,
        "role": role,
        "leaders": leaders,
        "members": members,
        "next_tournament": next_tournament,
        "created_at": club.created_at,
        "closed_at": club.closed_at,
        "undo_until": club.closed_at + UNDOABLE_FOR if club.closed_at else None,
    }


def present_members(members: Sequence[Membership], *, for_leader: bool) -> list[MemberJson]:
    """For a viewer who sees them all."""
    scores, ids = queries.scores(members), [member.account_id for member in members]
    offered = Enrolment.objects.filter(account__in=ids, released_at__isnull=False).exclude(code_hash=None)
    released = set(offered.values_list("account", flat=True))
    seen = _last_seen(members) if for_leader else {}
    return [
        present_member(member, scores.get(id_, Score()), seen.get(id_), released=id_ in released)
        for member, id_ in zip(members, ids, strict=True)
    ]


def present_member(
    member: Membership, score: Score, seen_at: datetime | None, *, released: bool
) -> MemberJson:
    return {
        **_someone(member.account),
        "kind": member.account.kind,
        "club": member.club_id,
        "role": _role(member.leader),
        "managed": member.account.managed_by_id is not None,
        "released": released,
        "games": score.games,
        "wins": score.wins,
        "last_seen_at": seen_at,
        "joined_at": member.created_at,
        "undo_until": member.removed_at + UNDOABLE_FOR if member.removed_at else None,
    }


def _last_seen(members: Sequence[Membership]) -> dict[str, datetime]:
    """An account of its owner's can hide it. One that has been removed is none of the leader's business."""
    ids = [member.account_id for member in members if member.account.managed_by_id or not member.removed_at]
    hiding = Preferences.objects.filter(account__in=ids, account__managed_by=None, show_online=False)
    seen = LastSeen.objects.filter(account__in=ids).exclude(account__in=hiding.values("account"))
    return dict(seen.values_list("account", "at"))


def members_as_csv(members: Sequence[MemberJson]) -> str:
    return as_csv([CSV_COLUMNS, *([dict(member)[column] for column in CSV_COLUMNS] for member in members)])


def present_card(card: Card) -> CardJson:
    return {"name": card.account.display_name or "", "username": str(card.account), "sign_in_code": card.code}


def leaderboard(club: Club, viewer: Viewer) -> list[ClubStanding]:
    """Most wins first, and then fewest losses. Those who have not played come last."""
    members = queries.members_of(club, viewer)
    scores = defaultdict(Score, queries.scores_within(club, members, viewer))

    def place(member: Membership) -> tuple[int, bool, int]:
        score = scores[member.account_id]
        return -score.wins, not score.games, score.games

    ranks: dict[tuple[int, bool, int], int] = {}
    return [
        present_standing(member.account, ranks.setdefault(place(member), number), scores[member.account_id])
        for number, member in enumerate(sorted(members, key=place), 1)
    ]


def present_standing(account: Account, rank: int, score: Score) -> ClubStanding:
    games, wins = score
    return {"rank": rank, **_someone(account), "games": games, "wins": wins, "losses": games - wins}


def _someone(seen: Account) -> _Someone:
    return {"username": str(seen), "name": seen.display_name}


def _role(leader: bool) -> str:
    return LEADER if leader else MEMBER
