"""The two programs that play, and all that they have noted."""

import json
import subprocess
import sys
from pathlib import Path
from threading import Thread

from tests.bench.cluster.hosts import URL
from tests.support.service import eventually

THINK_SECONDS = (2, 6)
LEVELS = ("easy", "normal", "hard")


def table(number):
    """Half are on sockets. A tenth play the computer, and the short games end and begin during the faults."""
    against = {"computer": LEVELS[number % 3]} if number % 20 in (10, 11) else {}
    return {
        "socket": number % 2 == 0,
        "table": {
            "ruleset": "classic" if number % 7 == 0 else "small",
            "opponent": "computer" if against else "player",
            "options": {"timer": "normal", **against},
        },
    }


class Load:
    def __init__(self, games, folder):
        folder.mkdir()
        self.games, self.notes = games, []
        here = Path(__file__).parent
        in_python = range(3, games, 10)
        self._programs, self._readers = [], []
        for command, numbers in (
            (["node", "--experimental-websocket", here / "players.mjs"], set(range(games)) - set(in_python)),
            ([sys.executable, "-P", here / "players.py"], in_python),
        ):
            plan = json.dumps({"url": URL, "tables": [*map(table, numbers)], "think": THINK_SECONDS})
            log = folder / f"{command[-1].name}.log"
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            self._programs.append(program := subprocess.Popen([*command, plan], **pipes))
            self._readers.append(Thread(target=self._read, args=(program, log), daemon=True))
            self._readers[-1].start()

    def until_every_game_moves(self):
        """Until each table has had one more shot acknowledged."""
        start = len(self.notes)

        def moved():
            assert all(program.poll() is None for program in self._programs), "A program has stopped."
            tables = {note["game"]: note["token"] for note in self.notes if note["kind"] == "began"}
            fired = (note for note in self.notes[start:] if note["kind"] == "fired")
            return len({tables[note["game"]] for note in fired}) == self.games

        eventually(moved, "a shot at every table", 120)

    def finish(self):
        for program in self._programs:
            program.stdin.close()
        for program, reader in zip(self._programs, self._readers, strict=True):
            assert program.wait(120) == 0
            reader.join()

    def _read(self, program, log):
        with log.open("wb") as kept:
            for line in program.stdout:
                self.notes.append(json.loads(line))
                kept.write(line)
