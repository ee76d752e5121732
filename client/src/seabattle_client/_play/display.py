"""A game as it is shown: its boards, and what happens in it, in sentences."""

import math
from collections.abc import Collection
from itertools import zip_longest

from rich.cells import cell_len
from rich.text import Text

from seabattle_client._board import board_of
from seabattle_client._models import Game, Player, Shot
from seabattle_client._printable import printable
from seabattle_client._rules_in_words import spoken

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
USUAL_WIDTH = 80
NAME_WIDTH = 12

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
    whose = "their" if mine else "your"
    if shot.ship:
        return f"{who} at {shot.square}: {whose} {spoken(shot.ship.name)} sinks!"
    named = f" on {whose} {spoken(shot.ship_name)}" if shot.ship_name else ""
    return f"{who} at {shot.square}: {shot.result}{named}."


def outcome(game: Game) -> str:
    result = game.result
    assert result is not None
    corrected = result.corrected_from and result.corrected_from.winner != result.winner
    if corrected and result.winner is None:
        return "The staff corrected the result: nobody wins."
    if result.winner is None:
        return _ABORTS.get(result.reason, f"The game was stopped ({result.reason}).")
    why = _WINS[result.reason][not game.won] if result.reason in _WINS else f"({result.reason})"
    if corrected:
        why = "The staff corrected the result."
    ratings = [
        f" Your rating goes from {change.before} to {change.after}."
        for change in result.rating_changes
        if change.seat == game.you
    ]
    return f"You {'win' if game.won else 'lose'}. {why}{''.join(ratings)}"


def waiting(game: Game) -> str:
    if game.pause:
        return f"The game is paused, and no timer is running. {game.pause.note}".strip()
    if game.turn and game.pace == "slow":
        plan = f"Your plan: {' '.join(game.plan)}." if game.plan else "You have no plan."
        return f"{name_of(game.opponent)} has {time_left(game)} to fire. {plan}"
    if game.status != "waiting":
        return f"{name_of(game.opponent)} is {'aiming' if game.turn else 'still placing ships'}..."
    who = game.invite or "an opponent"
    return f"Waiting for {who}, who can open this link, or give it to seabattle-play:"


def boards(game: Game, latest: Collection[tuple[int, str]], width: int = USUAL_WIDTH) -> Text:
    """Side by side if they fit in `width`, with narrow squares if need be. Otherwise the enemy's is below.

    `latest` holds the squares to highlight, each with the seat whose waters it is in.
    """
    enemy = game.opponent
    titled = (
        (f"Your waters: {game.me.afloat} afloat", game.me),
        (f"{name_of(enemy)}: {enemy.afloat} afloat", enemy),
    )
    drawn = [
        [board(title, player, latest, narrow=narrow) for title, player in titled] for narrow in (False, True)
    ]
    return _fitted([join(*pair) for join in (_side_by_side, _stacked) for pair in drawn], width)


def layout(me: Player, width: int = USUAL_WIDTH) -> Text:
    """The player's own waters, with a list of their ships beside them or below."""
    fleet = me.fleet or ()
    names = [Text(spoken(ship.name)) for ship in fleet]
    longest = max([NAME_WIDTH, *(name.cell_len for name in names)])
    ships = [
        Text.assemble(name, " " * (longest - name.cell_len), printable(f" {ship.start:3} {ship.direction}"))
        for name, ship in zip(names, fleet, strict=True)
    ]
    drawn = [board("Your waters", me, (), narrow=narrow) for narrow in (False, True)]
    beside = [_side_by_side(waters, [Text(), Text(), *ships]) for waters in drawn]
    return _fitted([*beside, *(_stacked(waters, ships) for waters in drawn)], width)


def _fitted(pictures: list[Text], width: int) -> Text:
    """The first that is no wider than `width`, or else the last."""
    fitting = (each for each in pictures if max(map(cell_len, each.plain.splitlines())) <= width)
    return next(fitting, pictures[-1])


def _stacked(upper: list[Text], lower: list[Text]) -> Text:
    return Text("\n").join([*upper, Text(), *lower])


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


def board(
    title: str, player: Player, latest: Collection[tuple[int, str]], *, narrow: bool = False
) -> list[Text]:
    shape, margin = board_of(player.waters), "" if narrow else " "
    lines = [
        Text.assemble((printable(f"    {title}"), "bold")),
        Text("    " + f"{margin} ".join(shape.letters)),
    ]
    for row, marks in enumerate(player.waters):
        line = Text(f"{row + 1:2} ")
        for column, mark in enumerate(marks):
            _, style = _MARKS.get(mark, ("", "none"))
            fresh = (player.seat, shape.square_at(row, column)) in latest
            line.append(f" {printable(mark)}{margin}", f"{style} reverse" if fresh else style)
        lines.append(line)
    return lines
