"""Runs the program through one situation, and says what it did wrong."""

import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, Literal, NotRequired, TypedDict

import httpx

from tools.sandbox.exam.sitting import CANDIDATE, EXAMINER, Sitting
from tools.sandbox.exam.situations import WHOLE_GAME, Situation
from tools.serve.supervisor import pause

TROUBLE_IN_TURN = 2
# For its first move, since the command may compile the program first.
START_SECONDS = 60
# A correct program may be in a request that is held for 30 s.
EXIT_SECONDS = 35
LOOK_EVERY = 0.2

_MOVE = re.compile(r"/games/[^/]+/(fleet|shuffle|ready|shots|salvos)/?(\?|$)")
# A careful client can meet these: the game moved on while its move was on the way, or the exam caused it.
_NO_FAULT = ("game_over", "stale_shot", "rate_limited", "unavailable")


class Verdict(TypedDict):
    name: str
    about: str
    result: Literal["pass", "fail", "not_tried"]
    seconds: NotRequired[float]
    wrong: NotRequired[str]
    advice: NotRequired[str]
    page: NotRequired[str]
    output: NotRequired[list[str]]


def examine(
    http: httpx.Client, command: Sequence[str], situations: Sequence[Situation], patience: float
) -> Iterator[Verdict]:
    """A program that cannot play at all is spared the rest."""
    can_play = True
    for situation in situations:
        if not can_play:
            yield Verdict(name=situation.name, about=situation.about, result="not_tried")
            continue
        yield (verdict := Examiner(Sitting(http, situation.scenario), situation, patience).judge(command))
        can_play = situation is not WHOLE_GAME or verdict["result"] == "pass"


@dataclass
class Examiner:
    sitting: Sitting
    situation: Situation
    patience: float
    _turns: int = 0

    def judge(self, command: Sequence[str]) -> Verdict:
        sitting, situation, started = self.sitting, self.situation, time.monotonic()
        if situation.at_first:
            situation.at_first(sitting)
        sitting.start(command)
        try:
            wrong = self._play()
            lingers = not wrong and not self._exits()
            wrong = wrong or self._wrong_exit()
        finally:
            output = sitting.program.finish()
        seconds = round(time.monotonic() - started, 1)
        verdict = Verdict(name=situation.name, about=situation.about, result="pass", seconds=seconds)

        # The advice is this situation's only if its trouble can have been the cause.
        too_early = (situation.once or situation.in_place_of_a_shot) and self._turns < TROUBLE_IN_TURN
        lesson = WHOLE_GAME if too_early or (lingers and not situation.in_place_of_a_shot) else situation
        advice, page, traffic = lesson.advice, lesson.page, sitting.traffic()
        if refused := _refused_move(traffic):
            request, reply = refused
            problem = reply["problem"]
            wrong = f"Its {request['method']} {request['path']} got `{problem['code']}`: {problem['detail']}"
            if problem["status"] != HTTPStatus.CONFLICT:
                advice, page = reply["advice"]["text"], reply["advice"]["page"].lstrip("/")
        if wrong := wrong or (situation.check and situation.check(traffic)):
            verdict |= {"result": "fail", "wrong": wrong, "advice": advice, "page": page, "output": output}
        return verdict

    def _play(self) -> str | None:
        """To the game's end, unless the program stops playing."""
        sitting, point = self.sitting, (False, None)
        deadline = time.monotonic() + max(self.patience, START_SECONDS)
        while True:
            pause(0)
            status = sitting.program.status  # Before the look, or a last shot and an exit could fall between.
            game = sitting.look(wait=0 if status is not None else LOOK_EVERY)
            if game["result"]:
                left = game["result"]["reason"] == "left" and game["result"]["winner"] == EXAMINER
                return "It left the game, and so lost it." if left else None
            if status is not None:
                return f"{_exited(status)}, and the game was not over."
            if point != (point := (game["players"][CANDIDATE]["ready"], game["turn"])):
                deadline = time.monotonic() + self.patience
            if game["status"] == "placing" and not game["players"][EXAMINER]["ready"]:
                sitting.act("ready")
            elif game["turn"] and game["turn"]["seat"] == EXAMINER:
                self._take_a_turn()
            elif time.monotonic() > deadline:
                return f"It did not {'fire' if game['turn'] else 'declare ready'} when it had to."

    def _take_a_turn(self) -> None:
        """It lets the program win the whole game, and wins the others itself, to keep them short."""
        self._turns += 1
        situation = self.situation
        if situation.once and self._turns == TROUBLE_IN_TURN:
            situation.once(self.sitting)
        if situation.in_place_of_a_shot and self._turns >= TROUBLE_IN_TURN:
            situation.in_place_of_a_shot(self.sitting)
        else:
            self.sitting.fire(to_win=situation is not WHOLE_GAME)

    def _exits(self) -> bool:
        deadline = time.monotonic() + EXIT_SECONDS
        while self.sitting.program.status is None and time.monotonic() < deadline:
            pause()
        return self.sitting.program.status is not None

    def _wrong_exit(self) -> str | None:
        if (status := self.sitting.program.status) is None:
            return f"It was still running {EXIT_SECONDS} s after the game had ended."
        if status:
            return f"{_exited(status)} when the game had ended. It should exit with 0, even if it lost."
        return None


def _exited(status: int) -> str:
    return f"It was ended by signal {-status}" if status < 0 else f"It exited with {status}"


def _refused_move(traffic: list[Any]) -> tuple[Any, Any] | None:
    """The first one's request and reply."""
    requests = {entry["number"]: entry for entry in traffic if entry["kind"] == "request"}
    for entry in traffic:
        request, problem = requests.get(entry["request"]), entry.get("problem")
        if request and problem and _MOVE.search(request["path"]) and problem["code"] not in _NO_FAULT:
            return request, entry
    return None
