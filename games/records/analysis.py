"""How good each shot of an ended game was. It is worked out once, when first asked for."""

import time
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from statistics import fmean
from typing import Annotated, TypedDict

from ai.players import chances, quick_chances
from core.board import Board, Square
from core.jobs import send_after_commit
from games.engine.events import SeatNumber, Shot
from games.engine.rules import RANKED
from games.engine.state import SEATS, Refused, Seat, State
from games.models import Analysis
from games.play import jobs, log
from games.play.charts import chart_of
from games.play.loading import LoadedGame, read

ASK_AGAIN_AFTER = timedelta(seconds=5)
SECONDS_A_SLICE = 0.5


class ShotAnalysis(TypedDict):
    """From what the shooter knew, with all the layouts that fitted being equally likely."""

    number: int
    chance: Annotated[float, "The chance that this shot had to hit."]
    best_chance: Annotated[float, "In a salvo, among the squares that it had not yet called."]
    best_square: str
    estimated: Annotated[bool, "Whether the layouts were too many to count, and were sampled."]


class PlayerAnalysis(TypedDict):
    """Automatic shots are left out."""

    seat: SeatNumber
    accuracy: Annotated[float | None, "The mean of `chance / best_chance`. Null with no shot."]
    luck: Annotated[float, "Hits less the sum of `chance`."]


class AnalysisJson(TypedDict):
    shots: list[ShotAnalysis]
    players: list[PlayerAnalysis]
    estimated: Annotated[bool, "Whether any shot's chances are. In a ranked ruleset none is."]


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
    return document and _filled_in(document)


def _filled_in(document: AnalysisJson) -> AnalysisJson:
    """Up to 0.2.0 every chance was exact, so that was not stored."""
    for part in (document, *document["shots"]):
        part.setdefault("estimated", False)
    return document


def work_out(game_id: str) -> None:
    """A slice at a time, so that a long game keeps nobody else's analysis waiting."""
    wanted = Analysis.objects.filter(game=game_id, document__isnull=True)
    if (analysis := wanted.first()) is None or (game := read(game_id)) is None:
        return
    shots, judged = log.shots(game_id), analysis.judged or []
    stop = time.monotonic() + SECONDS_A_SLICE
    for verdicts in _judge(game.state, shots, len(judged)):
        judged += verdicts
        if time.monotonic() > stop and len(judged) < len(shots):
            wanted.update(judged=judged)
            send_after_commit(jobs.ANALYSE, game_id)
            return
    wanted.update(document=_document(game.state, shots, judged), judged=None)


def _judge(state: State, shots: list[Shot], done: int = 0) -> Iterator[list[ShotAnalysis]]:
    """Each salvo, or single shot, after the first `done` shots."""
    rules, struck = state.setup.rules, [0, 0]
    for called in log.as_called(rules, shots):
        enemy = 1 - called[0]["seat"]
        squares = [state.board.square(shot["square"]) for shot in called]
        if called[0]["number"] > done:
            chart = chart_of(rules, replace(state.side(enemy), struck=struck[enemy]))
            odds, exact = (chances(chart), True) if rules.name in RANKED else quick_chances(chart)
            yield [
                _verdict(state.board, shot["number"], square, odds, estimated=not exact)
                for shot, square in zip(called, squares, strict=True)
            ]
        struck[enemy] |= sum(1 << square for square in squares)


def _verdict(
    board: Board, number: int, square: Square, odds: list[float], *, estimated: bool
) -> ShotAnalysis:
    """It takes the square out of `odds`, since a salvo cannot call it again."""
    chance, best = odds[square], max(odds)
    # Of equally good squares, the one that was chosen is the one to name.
    best_square = board.names[square if chance == best else odds.index(best)]
    odds[square] = 0.0
    return {
        "number": number,
        "chance": chance,
        "best_chance": best,
        "best_square": best_square,
        "estimated": estimated,
    }


def _document(state: State, shots: list[Shot], judged: list[ShotAnalysis]) -> AnalysisJson:
    return {
        "shots": judged,
        "players": [_player(seat, shots, judged) for seat in SEATS if state.sides[seat]],
        "estimated": any(verdict["estimated"] for verdict in judged),
    }


def _player(seat: Seat, shots: list[Shot], judged: list[ShotAnalysis]) -> PlayerAnalysis:
    own = [
        (shot["result"] != "miss", verdict["chance"], verdict["best_chance"])
        for shot, verdict in zip(shots, judged, strict=True)
        if shot["seat"] == seat and not shot["automatic"]
    ]
    return {
        "seat": seat,
        "accuracy": fmean(chance / best if best else 1 for _, chance, best in own) if own else None,
        "luck": float(sum(hit - chance for hit, chance, _ in own)),
    }
