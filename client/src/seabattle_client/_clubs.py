"""The part of the client that makes, joins and leads clubs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from uuid import uuid4

from seabattle_client._addresses import segment
from seabattle_client._decoding import decode, field_of
from seabattle_client._filters import given
from seabattle_client._models import Account, Game
from seabattle_client._session import Session


@dataclass(frozen=True, kw_only=True)
class Club:
    """`role` is yours. Only a leader is shown `code`."""

    id: str
    name: str
    description: str
    visibility: str
    needs_code: bool
    code: str | None = field(repr=False)
    role: str | None
    leaders: tuple[str, ...]
    members: int
    next_tournament: str | None
    created_at: datetime
    closed_at: datetime | None
    undo_until: datetime | None


@dataclass(frozen=True, kw_only=True)
class Member:
    username: str
    name: str | None
    kind: str
    club: str
    role: str
    managed: bool
    released: bool
    games: int
    wins: int
    last_seen_at: datetime | None
    joined_at: datetime
    undo_until: datetime | None


@dataclass(frozen=True, kw_only=True)
class Card:
    """What a managed member signs in with. The service does not show the code again."""

    name: str
    username: str
    sign_in_code: str | None = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class ClubStanding:
    rank: int
    username: str
    name: str | None
    games: int
    wins: int
    losses: int


class Clubs(Session):
    def sign_in_with_card(self, sign_in_code: str) -> Account:
        """As a managed member."""
        body = {"sign_in_code": sign_in_code, "name": "seabattle-client"}
        return self._signed_in(
            self._link.send("POST", "/tokens", body=body, repeatable=False, anonymous=True)
        )

    def create_club(
        self, name: str, *, description: str | None = None, visibility: str | None = None
    ) -> Club:
        """You are its leader."""
        body = given(name=name, description=description, visibility=visibility)
        once = {"Idempotency-Key": uuid4().hex}
        return decode(Club, self._link.send("POST", "/clubs", body=body, headers=once))

    def clubs(self) -> Iterator[Club]:
        """The public ones, newest first."""
        return (decode(Club, each) for each in self._link.pages("/clubs"))

    def my_clubs(self, *, closed: bool | None = None) -> Iterator[Club]:
        return (decode(Club, each) for each in self._link.pages("/me/clubs", closed=closed))

    def club(self, club_id: str) -> Club:
        return self._on_club("GET", club_id)

    def update_club(
        self,
        club_id: str,
        *,
        name: str | None = None,
        description: str | None = None,
        visibility: str | None = None,
    ) -> Club:
        return self._on_club(
            "PATCH", club_id, body=given(name=name, description=description, visibility=visibility)
        )

    def close_club(self, club_id: str) -> None:
        """`restore_club` undoes it, for 30 days."""
        self._link.send("DELETE", _path(club_id))

    def restore_club(self, club_id: str) -> Club:
        return self._on_club("POST", club_id, "/restore")

    def replace_club_code(self, club_id: str) -> Club:
        return self._on_club("POST", club_id, "/code")

    def join_club(self, club_id: str, code: str | None = None) -> Club:
        return self._on_club("POST", club_id, "/join", body=given(code=code))

    def leave_club(self, club_id: str) -> None:
        self._link.send("POST", _path(club_id, "/leave"), repeatable=False)

    def add_members(
        self, club_id: str, names: Iterable[str], *, invite_code: str | None = None
    ) -> list[Card]:
        """A managed account for each name. Keep the cards."""
        body = given(names=[names] if isinstance(names, str) else list(names), invite_code=invite_code)
        once = {"Idempotency-Key": uuid4().hex}
        made = self._link.send("POST", _path(club_id, "/members"), body=body, headers=once)
        return [decode(Card, card) for card in field_of(made, "members")]

    def members(self, club_id: str, *, removed: bool | None = None) -> list[Member]:
        return [decode(Member, row) for row in self._link.pages(_path(club_id, "/members"), removed=removed)]

    def members_csv(self, club_id: str) -> str:
        """Its lines end in CRLF, so write it with `newline=""`, and for Excel as `utf-8-sig`."""
        path = _path(club_id, "/members.csv")
        return str(self._link.send("GET", path, read=lambda body: body.decode("utf-8-sig")))

    def update_member(
        self,
        club_id: str,
        username: str,
        *,
        name: str | None = None,
        club: str | None = None,
        role: str | None = None,
    ) -> Member:
        """`club` moves a managed member to another club that you lead."""
        body = given(name=name, club=club, role=role)
        return self._on_member("PATCH", club_id, username, body=body, repeatable=club is None)

    def remove_member(self, club_id: str, username: str) -> None:
        """`restore_member` undoes it, for 30 days."""
        self._link.send("DELETE", _member_path(club_id, username))

    def restore_member(self, club_id: str, username: str) -> Member:
        return self._on_member("POST", club_id, username, "/restore")

    def replace_sign_in_code(self, club_id: str, username: str) -> Card:
        """Whoever used the old code is signed out."""
        return decode(Card, self._link.send("POST", _member_path(club_id, username, "/code")))

    def release_member(self, club_id: str, username: str) -> Member:
        """They can then make the account their own, with `sign_up`."""
        return self._on_member("POST", club_id, username, "/release")

    def cancel_release(self, club_id: str, username: str) -> Member:
        return self._on_member("DELETE", club_id, username, "/release")

    def club_leaderboard(self, club_id: str) -> list[ClubStanding]:
        return [decode(ClubStanding, row) for row in self._link.pages(_path(club_id, "/leaderboard"))]

    def club_games(self, club_id: str) -> Iterator[Game]:
        """The members' games with each other, live ones first."""
        return (decode(Game, game) for game in self._link.pages(_path(club_id, "/games")))

    def _on_club(self, method: str, club_id: str, route: str = "", **request: Any) -> Club:
        return decode(Club, self._link.send(method, _path(club_id, route), **request))

    def _on_member(self, method: str, club_id: str, username: str, route: str = "", **request: Any) -> Member:
        return decode(Member, self._link.send(method, _member_path(club_id, username, route), **request))


def _path(club_id: str, route: str = "") -> str:
    return f"/clubs/{segment(club_id)}{route}"


def _member_path(club_id: str, username: str, route: str = "") -> str:
    return _path(club_id, f"/members/{segment(username)}{route}")
