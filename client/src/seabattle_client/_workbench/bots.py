"""A BOT, as it is named on the command line: a Python file, a built-in, or a program in any language."""

import json
import os
import pickle
import random
import reprlib
import shlex
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Self

from seabattle_client._chart import Chart
from seabattle_client._offline.built_in import BUILT_IN
from seabattle_client._offline.fleets import Fleet, read_fleet
from seabattle_client._offline.game import OfflineGame
from seabattle_client._rulesets import Ruleset, as_json
from seabattle_client._workbench.misnamed import why_not_python
from seabattle_client._workbench.process import BotFailed, Process

SEEDS = 2**31


class Contender(ABC):
    """One thread at a time may use it. A process that has failed is replaced for the next question."""

    _if_late = "If it needs longer, raise --timeout."

    def __init__(self, name: str, command: Sequence[str] | str, timeout: float) -> None:
        self.name = name
        self._command, self._timeout = command, timeout
        self._process: Process | None = None
        self._killed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @abstractmethod
    def _aim(self, chart: Chart, seed: int | None) -> str: ...

    @abstractmethod
    def _place(self, game_id: str, rules: Ruleset, seed: int | None) -> str: ...

    @abstractmethod
    def forget(self, game_id: str) -> None: ...

    def aim(self, chart: Chart, seed: int | None = None) -> list[str]:
        """From one to `chart.to_call` squares that have not been tried. `seed` is the game's."""
        try:
            return chart.calling(self._aim(chart, seed)).called[len(chart.called) :]
        except ValueError as error:
            raise self._bad_answer(f"named a bad square. {error}") from None

    def place(self, game_id: str, rules: Ruleset, seed: int | None = None) -> Fleet | None:
        """A legal fleet, or None for a random one."""
        answer = self._place(game_id, rules, seed).lower()
        if answer.strip("\"' ") in ("random", ""):
            return None
        try:
            return read_fleet(json.loads(answer), rules)
        except (json.JSONDecodeError, RecursionError):
            said = reprlib.repr(answer)
            raise self._bad_answer(f"placed {said}. Answer with a JSON list of ships, or random.") from None
        except ValueError as error:
            raise self._bad_answer(f"placed an illegal fleet. {error}") from None

    def sink(self, game_id: str, rules: Ruleset, fleet: Fleet, seed: int) -> Iterator[list[str]]:
        """The squares of each shot or salvo that it fires, until the fleet has sunk."""
        game = OfflineGame(rules, fleet=fleet, game_id=game_id)
        while not game.over:
            yield [shot.square for shot in game.move(partial(self.aim, seed=seed))]

    def take_output(self) -> str:
        return self._process.take_output() if self._process else ""

    def kill(self) -> None:
        """For good, and from any thread."""
        self._killed = True
        if process := self._process:
            process.kill()

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            process.close()

    def _running(self) -> Process:
        if self._process is None or not self._process.usable:
            self.close()
            self._process = Process(self._command, self._timeout, self._if_late)
            if self._killed:
                self._process.kill()
            self._greet(self._process)
        return self._process

    def _greet(self, process: Process) -> None:
        """A program needs no greeting."""
        return

    def _bad_answer(self, what: str) -> BotFailed:
        return BotFailed(what)


class PythonBot(Contender):
    """It runs in `host.py`."""

    def __init__(self, name: str, source: str, timeout: float) -> None:
        # With -P, a file in the current folder cannot stand in for a module that the host needs.
        super().__init__(name, [sys.executable, "-P", "-m", f"{__package__}.host", source], timeout)

    def sink(self, game_id: str, rules: Ruleset, fleet: Fleet, seed: int) -> Iterator[list[str]]:
        process = self._running()
        squares = _call(process, "sink", game_id, rules, fleet, seed)
        while squares:
            yield squares.split()
            squares = _answer(process)

    def forget(self, game_id: str) -> None:
        if self._process and self._process.usable:
            _call(self._process, "forget", game_id)

    def _aim(self, chart: Chart, seed: int | None) -> str:
        return _call(self._running(), "aim", chart, seed)

    def _place(self, game_id: str, rules: Ruleset, seed: int | None) -> str:
        return _call(self._running(), "place", game_id, rules, seed)

    def _greet(self, process: Process) -> None:
        try:
            _call(process, "load")
        except BotFailed:
            process.end()
            raise


def _call(process: Process, *call: object) -> str:
    process.send(pickle.dumps(call))
    return _answer(process)


def _answer(process: Process) -> str:
    if (line := process.answer()).startswith("!"):
        raise BotFailed(line[1:])
    return line


class Program(Contender):
    """It is sent a JSON object on a line, and answers with a line."""

    _if_late = "It must end each answer's line, and flush its output. If it needs longer, raise --timeout."

    def forget(self, game_id: str) -> None:
        """Each question holds all that a program needs, so it has nothing to forget."""

    def _aim(self, chart: Chart, seed: int | None) -> str:
        tried = sum(len(row) - row.count(".") for row in chart.waters)
        known: dict[str, object] = {"waters": chart.waters, "afloat": chart.afloat, "sunk": chart.sunk}
        known |= {"hit_names": chart.hit_names, "called": chart.called, "to_call": chart.to_call}
        return self._ask("aim", chart.game.id, chart.rules, seed and f"{seed} {tried}", **known)

    def _place(self, game_id: str, rules: Ruleset, seed: int | None) -> str:
        return self._ask("place", game_id, rules, seed)

    def _ask(self, kind: str, game_id: str, rules: Ruleset, seed: int | str | None, **known: object) -> str:
        lot = random.Random(seed).randrange(SEEDS)
        stated = {"name": rules.name, **as_json(rules)}
        question = {"type": kind, **known, "rules": stated, "game": game_id, "seed": lot}
        process = self._running()
        process.send(f"{json.dumps(question, default=vars)}\n".encode())
        return process.answer()

    def _bad_answer(self, what: str) -> BotFailed:
        # It may have more lines on their way, which would be taken for the answers to later questions.
        if self._process:
            self._process.end()
        return BotFailed(f"{what} Only answers belong on standard output.")


def contender(name: str, timeout: float) -> Contender:
    """Nothing is started yet. A name that can mean no bot is a ValueError."""
    text = name.strip()
    if text.lower().startswith("exec:"):
        return Program(name, _command(text[5:].strip()), timeout)
    if text.lower() in BUILT_IN:
        return PythonBot(name, text.lower(), timeout)
    path = Path(name).expanduser()
    if not path.is_file():
        others = f"exec:COMMAND, or one of {', '.join(BUILT_IN)}"
        raise ValueError(f"There is no file {name}. A BOT is a Python file, {others}.")
    if why := why_not_python(name, path):
        raise ValueError(why)
    return PythonBot(name, str(path.absolute()), timeout)


def _command(text: str) -> list[str] | str:
    if not text:
        raise ValueError('exec: needs a command, as in "exec:node bot.js".')
    if sys.platform == "win32":
        return text
    # A path with a space in it needs no second pair of quotes.
    if os.access(text, os.X_OK) and "/" in text:
        return [text]
    try:
        return [os.path.expanduser(word) for word in shlex.split(text)]  # noqa: PTH111  (Path would tidy it.)
    except ValueError as error:
        raise ValueError(f"Cannot read the command {text}: {str(error).lower()}.") from None
