"""Lines out and lines in."""

import logging
import sys

from rich.console import Console
from rich.text import Text

from seabattle_client._printable import printable

_QUIT = ("q", "quit", "exit")


class Quit(Exception):
    """The person is going, and wants their game kept."""


class Screen(logging.Handler):
    """It also shows the client's warnings, such as that of a server which has gone quiet."""

    def __init__(self) -> None:
        super().__init__()
        self._console = Console(soft_wrap=True)

    @property
    def width(self) -> int:
        return self._console.width

    def say(self, words: object = "", style: str = "") -> None:
        self.draw(Text(printable(words), style))

    def draw(self, picture: Text) -> None:
        self._console.print(picture)

    def emit(self, record: logging.LogRecord) -> None:
        self.say(record.getMessage(), "yellow")

    def ask(self, prompt: str) -> str:
        """The answer in lower case, with single spaces."""
        try:
            answer = printable(" ".join(input(prompt).lower().split()))
        except EOFError:
            self.say()
            raise Quit from None
        if not sys.stdin.isatty():
            self.say(answer)
        if answer in _QUIT:
            raise Quit
        return answer

    def agrees(self, question: str) -> bool:
        return self.ask(f"{question} [y/N] ") in ("y", "yes")
