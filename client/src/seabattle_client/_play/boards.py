"""Both players' waters, side by side. Each mark has a character of its own, so colour is only a help."""

from collections.abc import Collection
from itertools import zip_longest
from string import ascii_uppercase

from rich.text import Text

from seabattle_client._models import Game, Player
from seabattle_client._play.words import name_of
from seabattle_client._printable import printable

WIDTH = 38

_MARKS = {
    ".": ("water", "blue"),
    "S": ("ship", "bold green"),
    "o": ("miss", "bold cyan"),
    "x": ("hit", "bold yellow"),
    "#": ("sunk", "bold red"),
}


def boards(game: Game, latest: Collection[tuple[int, str]]) -> Text:
    """`latest` holds the squares to pick out, each with the seat whose waters it is in."""
    mine = _board(f"Your waters: {game.me.afloat} afloat", game.me, latest)
    enemy = game.opponent
    theirs = _board(f"{name_of(enemy)}: {enemy.afloat} afloat", enemy, latest)
    for line in mine:
        line.truncate(WIDTH, pad=True)
    return Text("\n").join(left + right for left, right in zip_longest(mine, theirs, fillvalue=Text()))


def layout(me: Player) -> Text:
    """The player's own waters, with a list of their ships beside them."""
    ships = [f"{ship.name.replace('_', ' '):12} {ship.start:3} {ship.direction}" for ship in me.fleet or ()]
    lines = _board("Your waters", me, ())
    for line, ship in zip(lines[2:], ships, strict=False):
        line.truncate(WIDTH, pad=True)
        line.append(printable(ship))
    return Text("\n").join(lines)


def legend() -> Text:
    return Text("   ").join(
        Text.assemble((mark, style), f" {word}") for mark, (word, style) in _MARKS.items()
    )


def _board(title: str, player: Player, latest: Collection[tuple[int, str]]) -> list[Text]:
    columns = ascii_uppercase[: len(player.waters[0])]
    lines = [Text.assemble((printable(f"    {title}"), "bold")), Text("    " + "  ".join(columns))]
    for row, marks in enumerate(player.waters, 1):
        line = Text(f"{row:2} ")
        for column, mark in zip(columns, marks, strict=False):
            _, style = _MARKS.get(mark, ("", "none"))
            fresh = (player.seat, f"{column}{row}") in latest
            line.append(f" {printable(mark)} ", f"{style} reverse" if fresh else style)
        lines.append(line)
    return lines
