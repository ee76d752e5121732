"""`show`: one game, with a board for each shot or salvo, and whatever the bot printed as it chose."""

from dataclasses import replace
from functools import partial

from rich.console import Console

from seabattle_client._models import Player, Shot
from seabattle_client._offline.fleets import Fleet
from seabattle_client._offline.game import OfflineGame
from seabattle_client._play.display import board, legend
from seabattle_client._printable import printable, printable_lines
from seabattle_client._rules_in_words import rules_in_words, spoken
from seabattle_client._rulesets import CUSTOM
from seabattle_client._workbench.bots import Contender, contender
from seabattle_client._workbench.process import BotFailed
from seabattle_client._workbench.real_games import RealGame, name_of
from seabattle_client._workbench.trial import GameFailed, Trial, game_id


def show(trial: Trial, name: str, number: int) -> None:
    console = _console()
    with contender(name, trial.timeout) as bot:
        if not trial.against:
            _show_game(console, trial, bot, trial.fleet(number), number)
            return
        fleet = trial.fleet_of(bot, number)
        _show_output(console, bot)
    for shooter in trial.against:
        with contender(shooter, trial.timeout) as bot:
            _show_game(console, trial, bot, fleet, number)


def _show_game(console: Console, trial: Trial, bot: Contender, fleet: Fleet, number: int) -> None:
    game = OfflineGame(trial.rules, fleet=fleet, game_id=game_id(number))
    console.print(
        printable(f"{bot.name}: {trial.rules.name}, game {number}, seed {trial.seed}"), style="bold"
    )
    if trial.rules.name == CUSTOM:
        console.print(*rules_in_words(trial.rules), sep="\n")
    console.print(legend(), "  (the bot cannot see the ships)")
    while not game.over:
        try:
            shots = game.move(partial(bot.aim, seed=trial.seed_for(number)))
        except BotFailed as error:
            raise GameFailed(bot, error, f"Game {number}, shot {len(game.shots) + 1}", game.chart) from None
        console.print()
        _show_output(console, bot)
        if trial.unit == "turns":
            console.print(f"    Turn {game.turns}", style="bold")
        for shot in shots[:-1]:
            console.print(printable(f"    {_news(shot)}"), style="bold")
        latest = [(1, shot.square) for shot in shots]
        console.print(*board(_news(shots[-1]), _with_ships(game), latest), sep="\n")
    turns = f"{game.turns} turn{'s' * (game.turns > 1)}, with " if trial.unit == "turns" else ""
    console.print(printable(f"{bot.name} sank the fleet in {turns}{len(game.shots)} shots."))


def show_real_game(real: RealGame, only: int | None) -> None:
    """The shots of one seat, or of each in turn."""
    console, names = _console(), {seat: name_of(real, seat) for seat in real.sides}
    outcome = "Nobody won" if real.winner is None else f"{names[real.winner]} won"
    title = f"Game {real.id}: {real.rules.name}, {' v '.join(names.values())}. {outcome} ({real.reason})."
    console.print(printable(title), style="bold")
    if real.rules.name == CUSTOM:
        console.print(*rules_in_words(real.rules), sep="\n")
    console.print(legend(), "  (the shooter could not see the ships)")
    for seat, side in real.sides.items():
        if only not in (None, seat):
            continue
        if not side.shots or 1 - seat not in real.sides or not (fleet := real.sides[1 - seat].fleet):
            console.print(printable(f"{names[seat]} fired no shot."))
            continue
        game = OfflineGame(replace(real.rules, shots=1, together=False), fleet=fleet)
        for square, automatic in side.shots:
            if game.over:  # The rest of the winning salvo.
                break
            shot = game.fire(square)
            news = f"{names[seat]}. {_news(shot)}{' (fired by the timer)' * bool(automatic)}"
            console.print("", *board(news, _with_ships(game), [(1, shot.square)]), sep="\n")
        sunk = sum(bool(shot.ship) for shot in game.shots)
        console.print(
            printable(f"{names[seat]} sank {sunk} of {len(fleet)} ships in {len(game.shots)} shots.")
        )


def _console() -> Console:
    return Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


def _show_output(console: Console, bot: Contender) -> None:
    if output := bot.take_output().rstrip():
        console.print(printable_lines(output, "  > "), style="dim")


def _news(shot: Shot) -> str:
    hit = f"hit on the {spoken(shot.ship_name)}" if shot.ship_name else shot.result
    result = f"the {spoken(shot.ship.name)} sinks" if shot.ship else hit
    return f"Shot {shot.number} at {shot.square}: {result}"


def _with_ships(game: OfflineGame) -> Player:
    enemy = game.chart.game.opponent
    rows = [list(row) for row in enemy.waters]
    occupied = (square for ship in game.fleet for square in ship.squares)
    for row, column in map(game.rules.board.row_and_column, occupied):
        if rows[row][column] == ".":
            rows[row][column] = "S"
    return replace(enemy, waters=tuple("".join(row) for row in rows))
