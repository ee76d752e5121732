"""How good each shot of an ended game was. It is worked out once, when first asked for."""

from dataclasses import replace
from datetime import timedelta
from statistics import fmean
from typing import Annotated, TypedDict

from ai.players import chances
from core.jobs import send_after_commit
from games.engine.events import SeatNumber, Shot
from games.engine.state import SEATS, Refused, Seat, State
from games.models import Analysis
from games.play import jobs, log
from games.play.computer import chart_of
from games.play.loading import LoadedGame, read

ASK_AGAIN_AFTER = timedelta(seconds=5)


class ShotAnalysis(TypedDict):
    """From what the shooter knew, with all the layouts that fitted being equally likely."""

    number: int
    chance: Annotated[float, "The exact chance that this shot had to hit."]
    best_chance: float
    best_square: str


class PlayerAnalysis(TypedDict):
    """Automatic shots are left out."""

    seat: SeatNumber
    accuracy: Annotated[float | None, "The mean of `chance / best_chance`. Null with no shot."]
    luck: Annotated[float, "Hits less the sum of `chance`."]


class AnalysisJson(TypedDict):
    shots: list[ShotAnalysis]
    players: list[PlayerAnalysis]


def analysis_of(game: LoadedGame, asker_id: str | None = None) -> AnalysisJson | None:
    """None until a worker has it ready. Asking again replaces a task that was lost."""
    if not game.state.over:
        raise Refused("wrong_phase", "A game is analysed only once it has ended.")
    analysis, new = Analysis.objects.get_or_create(game_id=game.id, defaults={"asked_at": game.now})
    document: AnalysisJson | None = analysis.document
    overdue = Analysis.objects.filter(game=game.id, asked_at__lt=game.now - ASK_AGAIN_AFTER)
    if document is None:
        # Each asker queues it, so that nobody waits behind the backlog of whoever asked first.
        may_be_lost = new or bool(overdue.update(asked_at=game.now))
        send_after_commit(jobs.ANALYSE, game.id, account_id=asker_id, may_be_lost=may_be_lost)
    return document


def work_out(game_id: str) -> None:
    wanted = Analysis.objects.filter(game=game_id, document__isnull=True)
    if wanted.exists() and (game := read(game_id)):
        wanted.update(document=analyse(game.state, log.shots(game_id)))


def analyse(state: State, shots: list[Shot]) -> AnalysisJson:
    struck = [0, 0]
    judged: list[ShotAnalysis] = []
    for shot in shots:
        enemy, square = 1 - shot["seat"], state.board.square(shot["square"])
        odds = chances(chart_of(state.setup.rules, replace(state.side(enemy), struck=struck[enemy])))
        best = max(odds)
        # Of equally good squares, the one that was chosen is the one to name.
        best_square = square if odds[square] == best else odds.index(best)
        judged.append(
            {
                "number": shot["number"],
                "chance": odds[square],
                "best_chance": best,
                "best_square": state.board.names[best_square],
            }
        )
        struck[enemy] |= 1 << square
    return {"shots": judged, "players": [_player(seat, shots, judged) for seat in SEATS if state.sides[seat]]}


def _player(seat: Seat, shots: list[Shot], judged: list[ShotAnalysis]) -> PlayerAnalysis:
    own = [
        (shot["result"] != "miss", verdict["chance"], verdict["best_chance"])
        for shot, verdict in zip(shots, judged, strict=True)
        if shot["seat"] == seat and not shot["automatic"]
    ]
    return {
        "seat": seat,
        "accuracy": fmean(chance / best for _, chance, best in own) if own else None,
        "luck": float(sum(hit - chance for hit, chance, _ in own)),
    }
