"""The one place that decides whether a viewer may see an account.

Anyone may see an account of its owner's. A managed account is seen by its club's members, and to everyone
else it does not exist. Code that forgets to ask shows too little: `Account.objects.named` never finds one,
and a game that has one in it is never public.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, NamedTuple, NotRequired, Protocol, TypedDict

from django.db.models import Q, QuerySet

from accounts.models import Account, Membership
from core.problems import Problem, bad_field

NO_SUCH_PLAYER = "There is no player of that name."


class Someone(Protocol):
    """An `Account`, or as much of one as a game holds."""

    @property
    def id(self) -> str: ...
    @property
    def username(self) -> str | None: ...
    @property
    def managed_by_id(self) -> str | None: ...
    @property
    def display_name(self) -> str | None: ...


class Glimpse(NamedTuple):
    """A `Someone` for long lists, which is cheaper to read than an `Account`."""

    id: str = ""
    username: str | None = None
    managed_by_id: str | None = None
    display_name: str | None = None


# The columns of a `Glimpse`, from a row that has an `account`.
GLIMPSE = ["account", "account__username", "account__managed_by", "account__display_name"]


class Named(TypedDict):
    name: NotRequired[
        Annotated[str, "Only for a managed member of a club of yours. Show it in place of the username."]
    ]


def memberships() -> QuerySet[Membership]:
    """Those that count: not removed, and in a club that is open."""
    return Membership.objects.filter(removed_at=None, club__closed_at=None)


def are_members(club_id: str, account_ids: Iterable[str]) -> bool:
    wanted = set(account_ids)
    return memberships().filter(club=club_id, account__in=wanted).count() == len(wanted)


class Viewer:
    """An account, or with None a visitor. Keep it for one request: it reads its clubs once, if it must."""

    def __init__(self, account_id: str | None, *, managed_by_id: str | None = None) -> None:
        """A managed account has one club, so a caller who knows which spares the query."""
        self.account_id = account_id
        if managed_by_id:
            self.clubs = frozenset([managed_by_id])

    @cached_property
    def clubs(self) -> frozenset[str]:
        if self.account_id is None:
            return frozenset()
        return frozenset(memberships().filter(account=self.account_id).values_list("club", flat=True))

    def sees(self, someone: Someone) -> bool:
        club_id = someone.managed_by_id
        return club_id is None or someone.id == self.account_id or club_id in self.clubs

    def seeing(self, path: str = "") -> Q:
        """`sees` as a filter, for the account at this path from the row. A row with none there passes."""
        column = f"{path}__managed_by" if path else "managed_by"
        unmanaged = Q(**{column: None})
        if self.account_id is None:
            return unmanaged
        own_clubs = memberships().filter(account=self.account_id).values("club")
        return unmanaged | Q(**{f"{column}__in": own_clubs})

    def username(self, someone: Someone | None) -> str | None:
        """Someone hidden has none, like a deleted account. That is how a former clubmate is shown."""
        return someone.username if someone and self.sees(someone) else None

    def name(self, someone: Someone | None) -> Named:
        return (
            {"name": someone.display_name} if someone and someone.display_name and self.sees(someone) else {}
        )

    def find(self, username: str) -> Account | None:
        account = Account.objects.any_named(username)
        return account if account and self.sees(account) else None

    def named(self, username: str) -> Account:
        """For a name in a path."""
        if account := self.find(username):
            return account
        raise Problem("not_found", NO_SUCH_PLAYER)

    def named_in(self, field: str, username: str) -> Account:
        """For a name in a query or a body."""
        if account := self.find(username):
            return account
        raise bad_field(field, "unknown_player", NO_SUCH_PLAYER)


class StaffViewer(Viewer):
    """For the admin's pages, which show every account."""

    def sees(self, someone: Someone) -> bool:
        return True


VISITOR = Viewer(None)
