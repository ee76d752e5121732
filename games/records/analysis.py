"""How good each shot of an ended game was, with its review. It is worked out once, when first asked for."""

import time
from collections.abc import Iterator
from datetime import timedelta
from statistics import fmean
from typing import Annotated, Any, TypedDict

from ai.players import chances, quick_chances
from ai.skill.estimates import MODELS
from core.board import Board, Square
from core.jobs import send_after_commit
from games.engine.events import SeatNumber, Shot
from games.engine.rules import RANKED
from games.engine.state import SEATS, Refused, Seat, State
from games.models import Analysis
from games.play import jobs, log
from games.play.loading import LoadedGame, read
from games.records.charted_shots import charted_calls
from games.records.review import PlayerReview, Verdict, no_review, review

ASK_AGAIN_AFTER = timedelta(seconds=5)
SECONDS_A_SLICE = 0.5


class ShotChances(TypedDict):
    number: int
    chance: Annotated[float, "The chance that this shot had to hit."]
    best_chance: Annotated[float, "In a salvo, among the squares that it had not yet called."]
    best_square: str
    estimated: Annotated[bool, "Whether the layouts were too many to count, and were sampled."]


class ShotAnalysis(ShotChances):
    """From what the shooter knew, with all the layouts that fitted being equally likely."""

    shots_left: Annotated[
        float | None, "How many more its player could then expect to need, at best. Null under casual rules."
    ]


class PlayerAnalysis(PlayerReview):
    """Automatic shots are left out."""

    seat: SeatNumber
    accuracy: Annotated[float | None, "The mean of `chance / best_chance`. Null with no shot."]
    luck: Annotated[float, "Hits less the sum of `chance`."]


class AnalysisJson(TypedDict):
    shots: list[ShotAnalysis]
    players: list[PlayerAnalysis]
    estimated: Annotated[bool, "Whether any shot's chances are. In a ranked ruleset none is."]
    random_fleet_shots: Annotated[float | None, "What `fleet_shots` is for a random fleet, on average."]


def analysis_of(game: LoadedGame, asker_id: str | None = None) -> AnalysisJson | None:
    """None until a worker has it ready. Asking again replaces a task that was lost."""
    if not game.state.over:
        raise Refused("wrong_phase", "A game is analysed only once it has ended.")
    analysis, new = Analysis.objects.get_or_create(game_id=game.id, defaults={"asked_at": game.now})
    document: AnalysisJson | None = analysis.document
    overdue = Analysis.objects.filter(game=game.id, asked_at__lt=game.now - ASK_AGAIN_AFTER)
    if not _is_reviewed(analysis):
        # Each asker queues it, so that nobody waits behind the backlog of whoever asked first.
        may_be_lost = new or bool(overdue.update(asked_at=game.now))
        send_after_commit(jobs.ANALYSE, game.id, account_id=asker_id, may_be_lost=may_be_lost)
    return document and _filled_in(document)


def _is_reviewed(analysis: Analysis) -> bool:
    return "random_fleet_shots" in (analysis.document or ())


def _filled_in(document: Any) -> AnalysisJson:
    """One that 0.2.0 stored has exact chances. Its review is empty until the worker adds one."""
    return {
        "shots": [{"estimated": False, "shots_left": None} | shot for shot in document["shots"]],
        "players": [no_review() | player for player in document["players"]],
        "estimated": document.get("estimated", False),
        "random_fleet_shots": document.get("random_fleet_shots"),
    }


def work_out(game_id: str) -> None:
    """A slice at a time, so that a long game keeps nobody else's analysis waiting."""
    wanted = Analysis.objects.filter(game=game_id)
    if (analysis := wanted.first()) is None or _is_reviewed(analysis) or (game := read(game_id)) is None:
        return
    shots, judged = log.shots(game_id), analysis.judged or []
    if analysis.document:
        judged = [*_filled_in(analysis.document)["shots"]]
    stop = time.monotonic() + SECONDS_A_SLICE
    for verdicts in _judge(game.state, shots, len(judged)):
        judged += verdicts
        if time.monotonic() > stop:
            wanted.filter(document__isnull=True).update(judged=judged)
            send_after_commit(jobs.ANALYSE, game_id)
            return
    wanted.update(document=_document(game.state, shots, judged), judged=None)


def _judge(state: State, shots: list[Shot], done: int = 0) -> Iterator[list[ShotChances]]:
    """Each salvo, or single shot, after the first `done` shots."""
    for called in charted_calls(state, shots):
        if called[0].shot["number"] > done:
            chart = called[0].chart
            odds, exact = (chances(chart), True) if state.setup.rules.name in RANKED else quick_chances(chart)
            yield [
                _verdict(state.board, shot["number"], square, odds, estimated=not exact)
                for shot, _, square in called
            ]


def _verdict(board: Board, number: int, square: Square, odds: list[float], *, estimated: bool) -> ShotChances:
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


def _document(state: State, shots: list[Shot], judged: list[ShotChances]) -> AnalysisJson:
    verdicts = {
        each["number"]: Verdict(each["best_chance"] - each["chance"], each["best_square"]) for each in judged
    }
    reviews = {seat: review(seat, state, shots, verdicts) for seat in SEATS if state.sides[seat]}
    left = {number: count for each in reviews.values() for number, count in each.shots_left.items()}
    model = MODELS.get(state.setup.rules.name)
    return {
        "shots": [{**each, "shots_left": left.get(each["number"])} for each in judged],
        "players": [_player(seat, shots, judged, each.player) for seat, each in reviews.items()],
        "estimated": any(verdict["estimated"] for verdict in judged),
        "random_fleet_shots": model and model.levels["expert"]["all"],
    }


def _player(
    seat: Seat, shots: list[Shot], judged: list[ShotChances], reviewed: PlayerReview
) -> PlayerAnalysis:
    own = [
        (shot["result"] != "miss", verdict["chance"], verdict["best_chance"])
        for shot, verdict in zip(shots, judged, strict=True)
        if shot["seat"] == seat and not shot["automatic"]
    ]
    return {
        "seat": seat,
        "accuracy": fmean(chance / best if best else 1 for _, chance, best in own) if own else None,
        "luck": float(sum(hit - chance for hit, chance, _ in own)),
        **reviewed,
    }
