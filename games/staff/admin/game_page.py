"""What a game's page shows. It starts from a spectator's view, so a live fleet cannot slip in."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from datetime import datetime
from typing import NamedTuple

from core.board import Board
from core.shapes import Event
from games.engine.events import Shot
from games.engine.fleets import Fleet
from games.engine.ships import ShipJson
from games.engine.state import SEATS, JsonObject
from games.models import RatingChange
from games.play import log, presenters
from games.play.loading import LoadedGame
from games.play.presenters import Player
from games.records.analysis import AnalysisJson, analysis_of
from games.staff.names import outcome, seat_name

MARKS = {".": "", "o": "miss", "x": "hit", "#": "sunk", "S": "ship"}
SIDES = {"across": ("left", "right"), "down": ("top", "bottom")}


class Cell(NamedTuple):
    classes: str
    title: str
    number: str


class Line(NamedTuple):
    time: str
    shot: str
    text: str
    chance: str
    best: str


def game_page(game: LoadedGame, revealed: Sequence[Fleet] = ()) -> JsonObject:
    state, shown = game.state, presenters.game_detail(game, None)
    names = [seat_name(game, seat) for seat in SEATS]
    events = log.game_events(game, limit=None).events
    shots = [event["shot"] for event in events if "shot" in event]
    analysis = analysis_of(game) if state.over and shots else None
    verdicts = {player["seat"]: player for player in analysis["players"]} if analysis else {}
    players = []
    for player in shown["players"]:
        seat, person = player["seat"], game.people[player["seat"]]
        fleet = [ship.plain for ship in revealed[seat]] if revealed else None
        players.append(
            {
                **player,
                "name": names[seat],
                "account_id": person and person.id,
                "board": cells_of(state.board, player, shots, fleet),
                "verdict": verdicts.get(seat),
            }
        )
    return {
        "game": shown,
        "rules": shown["rules"],
        "options": asdict(state.setup.options),
        "players": players,
        "columns": state.board.letters,
        "decline_reason": game.decline_reason,
        "created_at": game.created_at,
        "ended_at": game.ended_at,
        "outcome": outcome(game.result, names),
        "to_fire": None if state.turn is None else names[state.turn],
        "timer_lengths": state.setup.timers,
        "timers": _running_timers(game, names),
        "rating_changes": _rating_changes(game, names),
        "timeline": timeline(events, names, analysis),
        "analysed": bool(analysis),
        "analysing": state.over and bool(shots) and not analysis,
        "revealed": bool(revealed),
    }


def _running_timers(game: LoadedGame, names: list[str]) -> list[JsonObject]:
    state = game.state
    ends = {
        "Placing ends" if state.turn is None else "The shot is due": state.deadline,
        "Closes if idle": state.closes_at,
        **{f"{names[seat]} must be back": side.away_until for seat, side in enumerate(state.sides) if side},
    }
    return [
        {"what": what, "at": at, "left": round((at - game.now).total_seconds())}
        for what, at in ends.items()
        if at
    ]


def _rating_changes(game: LoadedGame, names: list[str]) -> list[JsonObject]:
    named = {person.id: name for person, name in zip(game.people, names, strict=True) if person}
    changes = RatingChange.objects.filter(game=game.id).order_by("id")
    return [
        {**change, "name": named[change["account"]], "by": f"{change['after'] - change['before']:+}"}
        for change in changes.values("account", "before", "after", "reversal", "correction")
    ]


def cells_of(
    board: Board, player: Player, shots: Iterable[Shot], revealed: list[ShipJson] | None
) -> list[list[Cell]]:
    struck = {shot["square"]: shot for shot in shots if shot["seat"] != player["seat"]}
    ships = revealed or player["fleet"] or player["sunk"]
    lying = {square: ship for ship in ships for square in ship["squares"]}
    cells = [
        _cell(square, MARKS[sign], lying.get(square), struck.get(square))
        for square, sign in zip(board.names, "".join(player["waters"]), strict=True)
    ]
    return [cells[start : start + board.columns] for start in range(0, len(cells), board.columns)]


def _cell(square: str, mark: str, ship: ShipJson | None, shot: Shot | None) -> Cell:
    classes, title = [mark], square
    if ship:
        classes = [mark or "ship", _hull(ship, square)]
        title += f", {ship['name'].replace('_', ' ')}"
    if shot:
        classes += ["automatic"] if shot["automatic"] else []
        title += f": {mark}"
    return Cell(" ".join(classes), title, str(shot["number"]) if shot else "")


def _hull(ship: ShipJson, square: str) -> str:
    """The sides of the square on which the ship's outline runs."""
    bow, stern = SIDES[ship["direction"]]
    ends = {bow: ship["squares"][0], stern: ship["squares"][-1]}
    return " ".join(side for side in ("top", "right", "bottom", "left") if ends.get(side, square) == square)


def timeline(events: list[Event], names: list[str], analysis: AnalysisJson | None) -> list[Line]:
    verdicts = {shot["number"]: shot for shot in analysis["shots"]} if analysis else {}
    lines = []
    for event in events:
        number = event["shot"]["number"] if "shot" in event else 0
        chance = best = ""
        if verdict := verdicts.get(number):
            chance = f"{'about ' * verdict['estimated']}{verdict['chance']:.0%}"
            best = f"{verdict['best_chance']:.0%} at {verdict['best_square']}"
        time = datetime.fromisoformat(event["at"]).time().isoformat("milliseconds")
        lines.append(Line(time, str(number or ""), _sentence(event, names), chance, best))
    return lines


def _sentence(event: Event, names: list[str]) -> str:
    match event:
        case {"type": "player_joined", "player": {"seat": seat}}:
            return f"{names[seat]} took seat {seat}"
        case {"type": "placing_started"}:
            return "Placing started"
        case {"type": "player_ready", "seat": seat, "automatic": automatic}:
            return f"{names[seat]} {'was given a random fleet' if automatic else 'declared ready'}"
        case {"type": "firing_started", "turn": {"seat": seat}}:
            return f"Firing started, with {names[seat]} first"
        case {"type": "shot_fired", "shot": shot}:
            name = names[shot["seat"]]
            who = f"The timer fired for {name}" if shot["automatic"] else f"{name} fired"
            what = f"sank the {shot['ship']['name'].replace('_', ' ')}" if shot["ship"] else shot["result"]
            if shot["ship_name"] and not shot["ship"]:
                what = f"hit the {shot['ship_name'].replace('_', ' ')}"
            return f"{who} at {shot['square']}: {what}"
        case {"type": "timed_out", "seat": seat, "timeouts": timeouts}:
            return f"{names[seat]} ran out of time ({timeouts} in a row)"
        case {"type": "player_away", "seat": seat, "away_until": until}:
            return f"{names[seat]} lost the connection, with until {_clock(until)} to come back"
        case {"type": "player_back", "seat": seat}:
            return f"{names[seat]} came back"
        case {"type": "deadline_extended", "reason": reason, "deadline": deadline}:
            cause = "by staff" if reason == "staff" else "after an outage"
            return f"Timers extended {cause}" + (f", to {_clock(deadline)}" if deadline else "")
        case {"type": "paused", "pause": {"by": by, "note": note}}:
            return f"Paused by {'staff' if by == 'staff' else 'the organiser'}" + (
                f": {note}" if note else ""
            )
        case {"type": "resumed"}:
            return "Resumed"
        case {"type": "game_ended", "result": result}:
            return f"Game over. {outcome(result, names)}"
        case {"type": "result_corrected", "result": result}:
            return f"Result corrected. {outcome(result, names)}"
    return str(event["type"])


def _clock(stamp: str) -> str:
    return f"{datetime.fromisoformat(stamp):%H:%M:%S}"
