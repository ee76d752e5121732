"""The part of the client that makes, enters and follows tournaments."""

from collections.abc import Generator, Iterator
from datetime import datetime
from typing import Any
from uuid import uuid4

from seabattle_client._addresses import segment, split_tournament_url
from seabattle_client._decoding import decode
from seabattle_client._filters import given
from seabattle_client._models import Entrant, Match, Tournament
from seabattle_client._rulesets import HouseRules, as_json
from seabattle_client._session import Session


class Tournaments(Session):
    """Wherever a tournament's id is taken, so is its link."""

    def create_tournament(
        self,
        name: str,
        format: str,  # noqa: A002  (The API's name for it.)
        *,
        ruleset: str | None = None,
        rules: HouseRules | None = None,
        kind: str | None = None,
        games_per_match: int | None = None,
        games_at_once: int | None = None,
        rounds: int | None = None,
        max_players: int | None = None,
        starts_at: datetime | str | None = None,
        visibility: str | None = None,
        rated: bool | None = None,
        **options: str | None,
    ) -> Tournament:
        """You are its organiser. To play in it, join it too."""
        body = given(
            name=name,
            format=format,
            ruleset=ruleset,
            rules=as_json(rules),
            kind=kind,
            games_per_match=games_per_match,
            games_at_once=games_at_once,
            rounds=rounds,
            max_players=max_players,
            starts_at=starts_at.isoformat() if isinstance(starts_at, datetime) else starts_at,
            visibility=visibility,
            rated=rated,
            options=given(**options),
        )
        once = {"Idempotency-Key": uuid4().hex}
        return decode(Tournament, self._link.send("POST", "/tournaments", body=body, headers=once))

    def tournaments(self, *, status: str | None = None) -> Iterator[Tournament]:
        """The public ones, newest first."""
        return (decode(Tournament, each) for each in self._link.pages("/tournaments", status=status))

    def my_tournaments(self, *, status: str | None = None) -> Iterator[Tournament]:
        """Those that you organise or have entered, newest first."""
        return (decode(Tournament, each) for each in self._link.pages("/me/tournaments", status=status))

    def tournament(self, tournament_id: str) -> Tournament:
        return self._on_tournament("GET", tournament_id)

    def join_tournament(self, tournament_id: str) -> Tournament:
        return self._on_tournament("POST", tournament_id, "/join")

    def withdraw(self, tournament_id: str) -> Tournament:
        return self._on_tournament("POST", tournament_id, "/withdraw")

    def remove_entrant(self, tournament_id: str, username: str) -> Tournament:
        # With no name, the service would withdraw the caller.
        if not username or not username.strip():
            raise ValueError("Give the username of the entrant to remove.")
        return self._on_tournament("POST", tournament_id, "/withdraw", body={"username": username})

    def start_tournament(self, tournament_id: str) -> Tournament:
        return self._on_tournament("POST", tournament_id, "/start")

    def cancel_tournament(self, tournament_id: str) -> Tournament:
        return self._on_tournament("POST", tournament_id, "/cancel")

    def standings(self, tournament_id: str) -> list[Entrant]:
        """Best first."""
        return [decode(Entrant, row) for row in self._link.pages(_path(tournament_id, "/standings"))]

    def standings_csv(self, tournament_id: str) -> str:
        """Its lines end in CRLF, so write it with `newline=""`."""
        return str(self._link.send("GET", _path(tournament_id, "/standings.csv"), read=bytes.decode))

    def matches(
        self,
        tournament_id: str,
        *,
        round: int | None = None,  # noqa: A002  (The API's name for it.)
        player: str | None = None,
    ) -> Iterator[Match]:
        """Those paired so far, round by round."""
        rows = self._link.pages(_path(tournament_id, "/matches"), round=round, player=player)
        return (decode(Match, row) for row in rows)

    def tournament_records(self, tournament_id: str) -> Generator[dict[str, Any]]:
        """The record of every ended game, as it downloads."""
        return self._link.lines(_path(tournament_id, "/records"))

    def _on_tournament(self, method: str, tournament_id: str, route: str = "", **request: Any) -> Tournament:
        return decode(Tournament, self._link.send(method, _path(tournament_id, route), **request))


def id_of(tournament: str) -> str:
    link = split_tournament_url(tournament)
    return link.id if link else tournament.strip()


def _path(tournament_id: str, route: str) -> str:
    return f"/tournaments/{segment(id_of(tournament_id))}{route}"
