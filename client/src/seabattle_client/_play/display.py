"""A game as it is shown: its boards, and what happens in it, in sentences."""

import math
from collections.abc import Collection
from itertools import zip_longest

from rich.text import Text

from seabattle_client._board import board_of
from seabattle_client._models import Game, Player, Shot
from seabattle_client._printable import printable

_WINS = {
    "sunk": ("Every enemy ship is sunk.", "Your last ship is sunk."),
    "left": ("Your opponent resigned.", "You resigned."),
    "timeout": ("Your opponent's time ran out twice in a row.", "Your time ran out twice in a row."),
    "disconnected": ("Your opponent's connection dropped.", "Your connection dropped."),
    "adjudicated": ("Staff decided the game.", "Staff decided the game."),
}
_ABORTS = {
    "cancelled": "The table was closed.",
    "declined": "The challenge was declined.",
    "expired": "The game was closed, since nobody played.",
    "staff": "Staff stopped the game.",
}

# Spaces between a board and what stands to its right.
GAP = 5

# Each mark has a character of its own, so colour is only a help.
_MARKS = {
    ".": ("water", "blue"),
    "S": ("ship", "bold green"),
    "o": ("miss", "bold cyan"),
    "x": ("hit", "bold yellow"),
    "#": ("sunk", "bold red"),
}


def name_of(player: Player) -> str:
    return player.username or {"computer": "The computer", "guest": "A guest"}.get(player.kind, "Somebody")


def heading(game: Game) -> str:
    options = game.options
    parts = [
        f"Game {game.id}: {'ranked ' if game.ranked else ''}{game.ruleset}",
        options.computer and f"{options.computer} computer",
        f"timer {options.timer.replace('_', ' ')}",
        options.after_hit == "fire_again" and "a hit fires again",
    ]
    return ", ".join(part for part in parts if part) + "."


def time_left(game: Game) -> str:
    """In seconds, or from an hour up in two larger units, which are rounded down."""
    assert game.deadline is not None
    seconds = max(math.ceil((game.deadline - game.server_time).total_seconds()), 0)
    hours, minutes = divmod(seconds // 60, 60)
    if hours >= 24:
        return f"{hours // 24} d {hours % 24} h"
    return f"{hours} h {minutes} min" if hours else f"{seconds} s"


def shot_news(shot: Shot, game: Game) -> str:
    mine = shot.seat == game.you
    who = "You fire" if mine else f"{name_of(game.opponent)} fires"
    if shot.automatic:
        who = f"Time ran out, so a shot is fired for {'you' if mine else 'your opponent'}"
    if shot.ship is None:
        return f"{who} at {shot.square}: {shot.result}."
    return f"{who} at {shot.square}: {'their' if mine else 'your'} {shot.ship.name.replace('_', ' ')} sinks!"


def outcome(game: Game) -> str:
    result = game.result
    assert result is not None
    if result.winner is None:
        return _ABORTS.get(result.reason, f"The game was stopped ({result.reason}).")
    why = _WINS[result.reason][not game.won] if result.reason in _WINS else f"({result.reason})"
    ratings = [
        f" Your rating goes from {change.before} to {change.after}."
        for change in result.rating_changes
        if change.seat == game.you
    ]
    return f"You {'win' if game.won else 'lose'}. {why}{''.join(ratings)}"


def waiting(game: Game) -> str:
    if game.turn and game.pace == "slow":
        plan = f"Your plan: {' '.join(game.plan)}." if game.plan else "You have no plan."
        return f"{name_of(game.opponent)} has {time_left(game)} to fire. {plan}"
    if game.status != "waiting":
        return f"{name_of(game.opponent)} is {'aiming' if game.turn else 'still placing ships'}..."
    who = game.invite or "an opponent"
    return f"Waiting for {who}, who can open this link, or give it to seabattle-play:"


def boards(game: Game, latest: Collection[tuple[int, str]]) -> Text:
    """Side by side. `latest` holds the squares to highlight, each with the seat whose waters it is in."""
    mine = board(f"Your waters: {game.me.afloat} afloat", game.me, latest)
    enemy = game.opponent
    theirs = board(f"{name_of(enemy)}: {enemy.afloat} afloat", enemy, latest)
    return _side_by_side(mine, theirs)


def layout(me: Player) -> Text:
    """The player's own waters, with a list of their ships beside them."""
    ships = [f"{ship.name.replace('_', ' '):12} {ship.start:3} {ship.direction}" for ship in me.fleet or ()]
    beside = [Text(printable(line)) for line in ("", "", *ships)]
    return _side_by_side(board("Your waters", me, ()), beside)


def _side_by_side(left: list[Text], right: list[Text]) -> Text:
    width = max(line.cell_len for line in left) + GAP
    return Text("\n").join(
        Text.assemble(first, " " * (width - first.cell_len), second) if second else first
        for first, second in zip_longest(left, right, fillvalue=Text())
    )


def legend() -> Text:
    return Text("   ").join(
        Text.assemble((mark, style), f" {word}") for mark, (word, style) in _MARKS.items()
    )


def board(title: str, player: Player, latest: Collection[tuple[int, str]]) -> list[Text]:
    shape = board_of(player.waters)
    lines = [Text.assemble((printable(f"    {title}"), "bold")), Text("    " + "  ".join(shape.letters))]
    for row, marks in enumerate(player.waters):
        line = Text(f"{row + 1:2} ")
        for column, mark in enumerate(marks):
            _, style = _MARKS.get(mark, ("", "none"))
            fresh = (player.seat, shape.square_at(row, column)) in latest
            line.append(f" {printable(mark)} ", f"{style} reverse" if fresh else style)
        lines.append(line)
    return lines
