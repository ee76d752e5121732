"""The half of the client that plays."""

from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import closing
from typing import Any, Unpack
from uuid import uuid4

from seabattle_client._addresses import segment
from seabattle_client._board import split_squares
from seabattle_client._chart import Chart
from seabattle_client._clubs import Clubs
from seabattle_client._decoding import decode, field_of
from seabattle_client._filters import Filters, ListFilters, as_query, given
from seabattle_client._mail import Mail
from seabattle_client._models import Analysis, Event, Game, Layout, Placement, Season, Shot, Standing
from seabattle_client._own_account import OwnAccount
from seabattle_client._people import People
from seabattle_client._queue import Queue
from seabattle_client._rulesets import HouseRules, Ruleset, as_json
from seabattle_client._tournaments import Tournaments
from seabattle_client._webhooks import Webhooks


class Client(Queue, Tournaments, People, Clubs, OwnAccount, Webhooks, Mail):
    """One caller of one server. Threads may share it."""

    def rulesets(self) -> dict[str, Ruleset]:
        return {entry["name"]: decode(Ruleset, entry) for entry in self._link.pages("/rulesets")}

    def sample_layout(self, *, ruleset: str = "classic", rules: HouseRules | None = None) -> Layout:
        """Check some rules as `create_game` would, with no table opened. It needs no token."""
        body = given(ruleset=ruleset, rules=as_json(rules))
        return decode(Layout, self._link.send("POST", "/layouts", body=body))

    def games(self, *, status: str | None = None, **filters: Unpack[ListFilters]) -> Iterator[Game]:
        """Public games, newest first. `status="waiting"` is the lobby. Slow ones need a `pace`."""
        return self._games("/games", status, filters)

    def my_games(self, *, status: str | None = None, **filters: Unpack[ListFilters]) -> Iterator[Game]:
        """`status="live"` finds games to resume, and `"invited"` the challenges to you."""
        return self._games("/me/games", status, filters)

    def my_turns(self, *, wait: float = 0, pace: str | None = None) -> list[Game]:
        """The first page of the games that need you, whole, nearest deadline first. `wait` waits for one."""
        page = self._link.send("GET", "/me/games", query={"status": "my_turn", "wait": wait, "pace": pace})
        return [decode(Game, game) for game in field_of(page, "results")]

    def player_games(
        self, username: str, *, status: str | None = None, **filters: Unpack[ListFilters]
    ) -> Iterator[Game]:
        """A player's public games, newest first."""
        return self._games(f"/players/{segment(username)}/games", status, filters)

    def player_records(self, username: str, **filters: Unpack[Filters]) -> Generator[dict[str, Any]]:
        """A player's public records, newest first, each as `record` gives it."""
        return self._link.lines(f"/players/{segment(username)}/records", **as_query(filters))

    def leaderboard(
        self,
        *,
        ruleset: str = "classic",
        kind: str | None = None,
        provisional: bool | None = None,
        around: str | None = None,
        season: str | None = None,
    ) -> Iterator[Standing]:
        """People's settled ratings by default. With `around`, that player's kind, from their page on."""
        rows = self._link.pages(
            "/leaderboard", ruleset=ruleset, kind=kind, provisional=provisional, around=around, season=season
        )
        return (decode(Standing, row) for row in rows)

    def seasons(self) -> list[Season]:
        """The latest first."""
        return [decode(Season, row) for row in self._link.pages("/seasons")]

    def create_game(
        self,
        *,
        ruleset: str = "classic",
        rules: HouseRules | None = None,
        opponent: str | None = None,
        invite: str | None = None,
        visibility: str | None = None,
        **options: str | None,
    ) -> Game:
        """Against the computer, unless `opponent="player"` or there is an `invite`."""
        table = given(ruleset=ruleset, rules=as_json(rules))
        table |= given(opponent=opponent, invite=invite, visibility=visibility)
        return self._create_game({**table, "options": given(**options)}, uuid4().hex)

    def find_ranked_game(self, *, ruleset: str = "classic", house: bool = False) -> Game:
        """Wait in the queue until matched. Ctrl-C leaves the queue. With `house`, a house bot will do."""
        return self.game(self._await_match(ruleset, house))

    def game(self, game_id: str, *, wait: float = 0) -> Game:
        """With `wait`, held for up to that many seconds until you have something to do."""
        return self._on_game("GET", game_id, query={"wait": wait})

    def join(self, game_id: str) -> Game:
        return self._on_game("POST", game_id, "/join")

    def decline(self, game_id: str, reason: str | None = None) -> Game:
        """The challenger is shown `reason`."""
        return self._on_game("POST", game_id, "/decline", body=given(reason=reason) or None)

    def place(self, game_id: str, ships: Iterable[Placement], *, ready: bool = False) -> Game:
        layout = [{"name": ship.name, "start": ship.start, "direction": ship.direction} for ship in ships]
        return self._on_game("PUT", game_id, "/fleet", body={"ships": layout, "ready": ready})

    def shuffle(self, game_id: str) -> Game:
        return self._on_game("POST", game_id, "/shuffle", repeatable=False)

    def ready(self, game_id: str) -> Game:
        return self._on_game("POST", game_id, "/ready")

    def fire(self, game: Game, square: str) -> tuple[Shot, Game]:
        """Take the next shot of `game` as you saw it. If the game has moved on, this is `StaleShot`."""
        body = {"square": square, "number": _next_shot(game)}
        reply = self._link.send("POST", _path(game.id, "/shots"), body=body)
        return decode(Shot, reply["shot"]), decode(Game, reply["game"])

    def fire_at(self, game_id: str, square: str, number: int) -> Shot:
        """Take the shot of that number. It costs less than `fire`, for a program that follows `events`."""
        body, headers = {"square": square, "number": number}, {"Prefer": "return=minimal"}
        reply = self._link.send("POST", _path(game_id, "/shots"), body=body, headers=headers)
        return decode(Shot, reply["shot"])

    def fire_salvo(self, game: Game, squares: Iterable[str]) -> tuple[list[Shot], Game]:
        """Take the whole turn of `game` as you saw it. Every square is fired at, or none is."""
        body = {"squares": _listed(squares), "number": _next_shot(game)}
        reply = self._link.send("POST", _path(game.id, "/salvos"), body=body)
        return [decode(Shot, shot) for shot in reply["shots"]], decode(Game, reply["game"])

    def fire_salvo_at(self, game_id: str, squares: Iterable[str], number: int) -> list[Shot]:
        """The salvo whose first shot has that number. Like `fire_at`, it spares the service the game."""
        body, headers = {"squares": _listed(squares), "number": number}, {"Prefer": "return=minimal"}
        reply = self._link.send("POST", _path(game_id, "/salvos"), body=body, headers=headers)
        return [decode(Shot, shot) for shot in reply["shots"]]

    def chart(self, game: Game) -> Chart:
        """Your chart of `game`. Where hits name their ships, it reads the shots for those names."""
        chart = Chart(game)
        if not (game.rules.hits_name_ship and chart.hits):
            return chart
        own = (shot for shot in self.shots(game.id) if shot.seat == game.you)
        return Chart(game, hit_names={shot.square: shot.ship_name for shot in own if shot.ship_name})

    def set_plan(self, game_id: str, squares: Iterable[str]) -> Game:
        """Replace your plan in a slow game. If it is your turn, the first square is fired at now."""
        # A repeat fires nothing twice: once one of its squares has been fired at, it is `AlreadyFired`.
        return self._on_game("PUT", game_id, "/plan", body={"squares": _listed(squares)})

    def shots(self, game_id: str) -> list[Shot]:
        return [decode(Shot, shot) for shot in self._link.pages(_path(game_id, "/shots"))]

    def leave(self, game_id: str) -> Game:
        return self._on_game("POST", game_id, "/leave")

    def rematch(self, game_id: str) -> Game:
        # A repeat would make the offer afresh to someone who had just declined it.
        return self._on_game("POST", game_id, "/rematch", repeatable=False)

    def record(self, game_id: str) -> dict[str, Any]:
        """Left as JSON, to be saved or given to `verify_record`."""
        return dict(self._link.send("GET", _path(game_id, "/record")))

    def analysis(self, game_id: str) -> Analysis | None:
        """How good each shot of an ended game was. It is None until the service has worked that out."""
        reply = self._link.send("GET", _path(game_id, "/analysis"))
        return decode(Analysis, reply) if reply and "shots" in reply else None

    def events(self, game_id: str, *, after: int = 0, presence: bool = True) -> Generator[Event]:
        """Follow a game to its end. A player who stops early is away, unless `presence` is false."""
        with closing(self._link.follow(_path(game_id, "/events"), after, presence=presence)) as log:
            for event in log:
                yield decode(Event, {**event, "data": event})
                if event["type"] == "game_ended":
                    return

    def my_events(self, *, after: int | None = None) -> Generator[Event]:
        """Follow the account's own log without end, by default from the oldest event kept."""
        with closing(self._link.follow("/me/events", after)) as log:
            for event in log:
                yield decode(Event, {**event, "data": event})

    def _create_game(self, table: Mapping[str, object], key: str) -> Game:
        return decode(Game, self._link.send("POST", "/games", body=table, headers={"Idempotency-Key": key}))

    def _games(self, path: str, status: str | None, filters: ListFilters) -> Iterator[Game]:
        query = as_query(filters, ListFilters)
        return (decode(Game, game) for game in self._link.pages(path, status=status, **query))

    def _on_game(self, method: str, game_id: str, route: str = "", **request: Any) -> Game:
        return decode(Game, self._link.send(method, _path(game_id, route), **request))


def _path(game_id: str, route: str) -> str:
    return f"/games/{segment(game_id)}{route}"


def _next_shot(game: Game) -> int:
    """With no turn in sight, the only shot that could be meant is the first."""
    return game.turn.number if game.turn else 1


def _listed(squares: Iterable[str]) -> list[str]:
    if isinstance(squares, str):
        return split_squares(squares) if squares.strip(", \t\r\n") else []
    return list(squares)
