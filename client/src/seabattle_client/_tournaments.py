"""The part of the client that makes, enters and follows tournaments."""

from collections.abc import Generator, Iterable, Iterator
from datetime import datetime
from typing import Any
from uuid import uuid4

from seabattle_client._addresses import segment, split_tournament_url
from seabattle_client._decoding import decode
from seabattle_client._filters import given
from seabattle_client._rulesets import HouseRules, as_json
from seabattle_client._session import Session
from seabattle_client._tournament_models import (
    Attendance,
    Entrant,
    HistoryEntry,
    Match,
    Series,
    SeriesStanding,
    Tournament,
)

_OPTIONS = ("after_hit", "timer", "first_shot")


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
        description: str | None = None,
        next_round: str | None = None,
        minutes: int | None = None,
        repeat: str | None = None,
        time_zone: str | None = None,
        club: str | None = None,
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
            description=description,
            next_round=next_round,
            minutes=minutes,
            repeat=repeat,
            time_zone=time_zone,
            club=club,
            options=given(**options),
        )
        once = {"Idempotency-Key": uuid4().hex}
        return decode(Tournament, self._link.send("POST", "/tournaments", body=body, headers=once))

    def tournaments(self, *, status: str | None = None, club: str | None = None) -> Iterator[Tournament]:
        """The public ones, or those of a club of yours, newest first."""
        rows = self._link.pages("/tournaments", status=status, club=club)
        return (decode(Tournament, each) for each in rows)

    def my_tournaments(self, *, status: str | None = None) -> Iterator[Tournament]:
        """Those that you organise or have entered, newest first."""
        return (decode(Tournament, each) for each in self._link.pages("/me/tournaments", status=status))

    def tournament(self, tournament_id: str) -> Tournament:
        return self._on_tournament("GET", tournament_id)

    def join_tournament(self, tournament_id: str) -> Tournament:
        return self._on_tournament("POST", tournament_id, "/join")

    def enter_members(self, tournament_id: str, usernames: Iterable[str]) -> Tournament:
        """As a leader of its club: managed members, all of them or none."""
        listed = [usernames] if isinstance(usernames, str) else list(usernames)
        return self._on_tournament("POST", tournament_id, "/entrants", body={"usernames": listed})

    def withdraw(self, tournament_id: str) -> Tournament:
        return self._on_tournament("POST", tournament_id, "/withdraw")

    def sit_out(self, tournament_id: str) -> Tournament:
        """Until you call `join_tournament` again."""
        return self._on_tournament("POST", tournament_id, "/sit-out")

    def edit_tournament(self, tournament_id: str, **settings: Any) -> Tournament:
        """It takes what `create_tournament` does. None clears a setting, and what is left out stays."""
        if options := {name: settings.pop(name) for name in _OPTIONS if name in settings}:
            settings["options"] = options
        if "rules" in settings:
            settings["rules"] = as_json(settings["rules"])
        if isinstance(settings.get("starts_at"), datetime):
            settings["starts_at"] = settings["starts_at"].isoformat()
        return self._on_tournament("PATCH", tournament_id, body=settings)

    def remove_entrant(self, tournament_id: str, username: str) -> Tournament:
        return self._on_entrant(tournament_id, "/withdraw", username)

    def reinstate_entrant(self, tournament_id: str, username: str) -> Tournament:
        return self._on_entrant(tournament_id, "/reinstate", username)

    def sit_entrant_out(self, tournament_id: str, username: str) -> Tournament:
        return self._on_entrant(tournament_id, "/sit-out", username)

    def bring_entrant_back(self, tournament_id: str, username: str) -> Tournament:
        return self._on_entrant(tournament_id, "/join", username)

    def add_organiser(self, tournament_id: str, username: str) -> Tournament:
        return self._on_tournament("PUT", tournament_id, f"/organisers/{segment(username)}")

    def remove_organiser(self, tournament_id: str, username: str) -> Tournament:
        return self._on_tournament("DELETE", tournament_id, f"/organisers/{segment(username)}")

    def start_tournament(self, tournament_id: str) -> Tournament:
        return self._on_tournament("POST", tournament_id, "/start")

    def pause_tournament(self, tournament_id: str, reason: str = "") -> Tournament:
        return self._on_tournament("POST", tournament_id, "/pause", body={"reason": reason})

    def resume_tournament(self, tournament_id: str, *, replay_missed: bool = False) -> Tournament:
        return self._on_tournament("POST", tournament_id, "/resume", body={"replay_missed": replay_missed})

    def start_next_round(self, tournament_id: str, number: int | None = None) -> Tournament:
        return self._on_tournament("POST", tournament_id, "/next-round", body=given(round=number))

    def finish_tournament(self, tournament_id: str) -> Tournament:
        return self._on_tournament("POST", tournament_id, "/finish")

    def reopen_tournament(self, tournament_id: str, number: int | None = None) -> Tournament:
        """At that round, or by default at its last. It is left paused."""
        return self._on_tournament("POST", tournament_id, "/reopen", body=given(round=number))

    def replay_match(self, tournament_id: str, match_id: str, reason: str) -> Match:
        return self._on_match("POST", tournament_id, match_id, "replay", body={"reason": reason})

    def undo_replay(self, tournament_id: str, match_id: str) -> Match:
        return self._on_match("DELETE", tournament_id, match_id, "replay")

    def set_match_result(self, tournament_id: str, match_id: str, winner: str | None, reason: str) -> Match:
        """With no `winner`, it is level."""
        return self._on_match(
            "POST", tournament_id, match_id, "result", body={"winner": winner, "reason": reason}
        )

    def undo_match_result(self, tournament_id: str, match_id: str) -> Match:
        return self._on_match("DELETE", tournament_id, match_id, "result")

    def attendance(self, tournament_id: str) -> list[Attendance]:
        return [decode(Attendance, row) for row in self._link.pages(_path(tournament_id, "/attendance"))]

    def tournament_history(self, tournament_id: str) -> Iterator[HistoryEntry]:
        """Newest first."""
        return (decode(HistoryEntry, row) for row in self._link.pages(_path(tournament_id, "/history")))

    def cancel_tournament(self, tournament_id: str) -> Tournament:
        return self._on_tournament("POST", tournament_id, "/cancel")

    def standings(self, tournament_id: str) -> list[Entrant]:
        """Best first."""
        return [decode(Entrant, row) for row in self._link.pages(_path(tournament_id, "/standings"))]

    def standings_csv(self, tournament_id: str) -> str:
        """Its lines end in CRLF, so write it with `newline=""`, and for Excel as `utf-8-sig`."""
        path = _path(tournament_id, "/standings.csv")
        return str(self._link.send("GET", path, read=lambda body: body.decode("utf-8-sig")))

    def matches(
        self,
        tournament_id: str,
        *,
        round: int | None = None,  # noqa: A002  (The API's name for it.)
        player: str | None = None,
        status: str | None = None,
        order: str | None = None,
    ) -> Iterator[Match]:
        """Those paired so far, round by round."""
        rows = self._link.pages(
            _path(tournament_id, "/matches"), round=round, player=player, status=status, order=order
        )
        return (decode(Match, row) for row in rows)

    def tournament_records(self, tournament_id: str) -> Generator[dict[str, Any]]:
        """The record of every ended game, as it downloads."""
        return self._link.lines(_path(tournament_id, "/records"))

    def series(self, series_id: str) -> Series:
        return decode(Series, self._link.send("GET", f"/series/{segment(series_id)}"))

    def series_tournaments(self, series_id: str, *, status: str | None = None) -> Iterator[Tournament]:
        """Newest first."""
        rows = self._link.pages(f"/series/{segment(series_id)}/tournaments", status=status)
        return (decode(Tournament, row) for row in rows)

    def series_standings(self, series_id: str) -> list[SeriesStanding]:
        """Best first."""
        return [
            decode(SeriesStanding, row) for row in self._link.pages(f"/series/{segment(series_id)}/standings")
        ]

    def _on_entrant(self, tournament_id: str, route: str, username: str) -> Tournament:
        # With no name, the service would take it to be about the caller.
        if not username or not username.strip():
            raise ValueError("Give the username of the entrant.")
        return self._on_tournament("POST", tournament_id, route, body={"username": username})

    def _on_match(self, method: str, tournament_id: str, match_id: str, route: str, **request: Any) -> Match:
        path = _path(tournament_id, f"/matches/{segment(match_id)}/{route}")
        return decode(Match, self._link.send(method, path, **request))

    def _on_tournament(self, method: str, tournament_id: str, route: str = "", **request: Any) -> Tournament:
        return decode(Tournament, self._link.send(method, _path(tournament_id, route), **request))


def id_of(tournament: str) -> str:
    link = split_tournament_url(tournament)
    return link.id if link else tournament.strip()


def _path(tournament_id: str, route: str) -> str:
    return f"/tournaments/{segment(id_of(tournament_id))}{route}"
