"""A child's output, kept in the data folder so that the console stays quiet."""

import os
import shutil
import textwrap
from contextlib import suppress
from pathlib import Path
from typing import IO

LARGEST_BYTES = 10_000_000
TAIL_BYTES = 4000
TAIL_LINES = 12


class Log:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.run_begins = 0

    def open(self) -> IO[bytes]:
        self.trim()
        self.path.parent.mkdir(mode=0o700, exist_ok=True)
        file = self.path.open("ab")
        self.run_begins = file.tell()
        return file

    def trim(self) -> None:
        """Set a full log aside. It is copied, not renamed, because the child keeps it open."""
        with suppress(OSError):  # Neither a full disk nor a deleted log is a reason to stop serving.
            if self.path.stat().st_size > LARGEST_BYTES:
                shutil.copyfile(self.path, self.path.with_suffix(".old"))
                os.truncate(self.path, 0)
                self.run_begins = 0

    def last_words(self) -> str:
        """The end of the latest run's output, and where the rest is."""
        lines = []
        with suppress(OSError), self.path.open("rb") as file:
            file.seek(max(self.run_begins, self.path.stat().st_size - TAIL_BYTES))
            lines = file.read().decode(errors="replace").strip().splitlines()[-TAIL_LINES:]
        if not lines:
            return f"It wrote nothing to {self.path}."
        return f"The end of {self.path}:\n" + textwrap.indent("\n".join(lines), "    ")
