"""What a game's page shows. It starts from a spectator's view, so a live fleet cannot slip in."""

from collections.abc import Sequence

from games.engine.fleets import Fleet
from games.engine.squares import COLUMNS
from games.engine.state import SEATS, JsonObject
from games.models import RatingChange
from games.play import log, presenters
from games.play.loading import LoadedGame
from games.records.analysis import analysis_of
from games.staff.admin.boards import board
from games.staff.admin.names import outcome, seat_name
from games.staff.admin.timeline import timeline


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
                "board": board(player, shots, fleet),
                "verdict": verdicts.get(seat),
            }
        )
    return {
        "game": shown,
        "players": players,
        "columns": COLUMNS,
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
        for change in changes.values("account", "before", "after", "reversal")
    ]
