"""The program that runs a Python bot, or a built-in one, in a process apart.

It reads pickled calls of `Host`'s methods and answers each with a line, which for a fault starts with `!`.
"""

import faulthandler
import json
import os
import pickle
import random
import reprlib
import signal
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from seabattle_client._chart import Answer, Chart
from seabattle_client._offline.built_in import BUILT_IN
from seabattle_client._offline.fleets import Fleet, read_fleet
from seabattle_client._offline.game import OfflineGame
from seabattle_client._rulesets import Ruleset

MODULE = "__bot__"


class Fault(Exception):
    """What the bot did, in words that follow its name."""


class Host:
    """The file is run afresh for each game, so that its globals belong to that game alone.

    A game then goes the same way whichever games this process played before it, or plays alongside it.
    """

    def __init__(self, bot: str, say: Callable[[str], None]) -> None:
        self._bot, self._say = bot, say
        self._code: CodeType | None = None
        self._modules: dict[str, ModuleType] = {}

    def load(self) -> str:
        """A first run, so that no game's seed is spent on what the file imports."""
        if self._bot not in BUILT_IN:
            path = Path(self._bot).resolve()
            sys.path.insert(0, str(path.parent))
            sys.argv = [str(path)]
            self._code = _call(lambda: compile(path.read_bytes(), path, "exec", dont_inherit=True))
        if not callable(getattr(self._fresh_module(0), "aim", None)):
            raise Fault("has no function aim(chart). `seabattle-bot new` writes a bot to start from.")
        return ""

    def aim(self, chart: Chart, seed: int | None) -> str:
        module = self._module_for(chart.game.id, seed)
        with _blaming_the_bot():
            return " ".join(chart.calling(_answer_of(module, chart)).called[len(chart.called) :])

    def place(self, game_id: str, rules: Ruleset, seed: int | None) -> str:
        place = getattr(self._module_for(game_id, seed), "place", None)
        ships = _call(lambda: _listed(place(rules))) if place else None
        if ships is None or ships == "random":
            return "random"
        try:
            return json.dumps([asdict(ship) for ship in read_fleet(ships, rules)])
        except ValueError as error:
            raise Fault(f"placed an illegal fleet. {error}") from None

    def sink(self, game_id: str, rules: Ruleset, fleet: Fleet, seed: int) -> str:
        """A whole game, with a line for each shot or salvo. A call for each is several times slower."""
        game, module = OfflineGame(rules, fleet=fleet, game_id=game_id), self._fresh_module(seed)
        while not game.over:
            with _blaming_the_bot():
                shots = game.move(partial(_answer_of, module))
            self._say(" ".join(shot.square for shot in shots))
        return ""

    def forget(self, game_id: str) -> str:
        self._modules.pop(game_id, None)
        return ""

    def _module_for(self, game_id: str, seed: int | None) -> ModuleType:
        if game_id not in self._modules:
            self._modules[game_id] = self._fresh_module(seed)
        sys.modules[MODULE] = self._modules[game_id]
        return self._modules[game_id]

    def _fresh_module(self, seed: int | None) -> ModuleType:
        random.seed(seed)
        if numpy := sys.modules.get("numpy"):
            numpy.random.seed(seed)
        module = sys.modules[MODULE] = ModuleType(MODULE)
        if code := self._code:
            module.__file__ = code.co_filename
            _call(lambda: exec(code, vars(module)))
        else:
            vars(module)["aim"] = BUILT_IN[self._bot]
        return module


def _answer_of(module: ModuleType, chart: Chart) -> Answer:
    answer: Answer = _call(lambda: module.aim(chart))
    return answer


@contextmanager
def _blaming_the_bot() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise Fault(f"named a bad square. {error}") from None


def _listed(ships: object) -> object:
    """A generator is the bot's own code, so it is run where the bot's errors are caught."""
    return list(ships) if isinstance(ships, Iterable) and not isinstance(ships, str | dict) else ships


def _call(bots_code: Callable[[], Any]) -> Any:
    try:
        return bots_code()
    except BaseException as error:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename == __file__:
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames)
        words = reprlib.Repr()
        words.maxother = 200
        raise Fault(f"raised {words.repr(error)}.") from None


def main() -> None:
    # The bot's own `print` and `input` must not reach the pipes that carry the calls.
    calls, answers, nothing = os.fdopen(os.dup(0), "rb"), os.dup(1), os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.dup2(2, 1)
    faulthandler.enable()
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def say(line: str) -> None:
        os.write(answers, f"{line}\n".encode(errors="replace"))

    host = Host(sys.argv[1], say)
    while calls.peek():
        method, *arguments = pickle.load(calls)
        try:
            say(getattr(host, method)(*arguments))
        except Fault as fault:
            say("!" + " ".join(str(fault).splitlines()))


if __name__ == "__main__":
    main()
