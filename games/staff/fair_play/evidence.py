"""What an account's shots say of how it plays. docs/running/fair-play.md has the method and its limits.

A player who guesses how people place ships beats the chance that assumes uniform fleets. So each
ship is compared only with its *stand-ins*: the other positions that the same habits would have given
it. A good guess finds the stand-ins as soon as the ship, and only knowing the fleet tells them apart.
"""

from array import array
from base64 import b64decode, b64encode
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from math import sqrt
from operator import mul
from typing import Any, NamedTuple

from ai.chart import Chart
from ai.players import chances
from ai.symmetry import images, symmetries
from core.board import Board, Square, Squares
from games.staff.fair_play.stand_ins import squares_of, stand_ins

# tests/bench/fair_play.py is where these come from.
LISTED_SCORE = 3.5
LISTED_AGREEMENT = 0.7
FEWEST_GAMES = 10
FEWEST_CHOICES = 100

# A square this close to the best chance counts as best, since programs differ in how they count.
NEARLY_BEST = 0.97
# A position in this share of one opponent's fleets is a favourite, which anyone may remember.
FAVOURITE_SHARE = 0.25
# An opponent whose fleets overlap this many times more than their mirror images do is predictable.
PREDICTABLE_OVERLAP = 1.2

_PULL_STEP = 0.01


class FiredShot(NamedTuple):
    """`chart` is what the player knew before the shot."""

    chart: Chart
    square: int
    hit: bool


# Plain JSON, stored for each player in each game. Empty if the player fired no shot.
#   board    its columns and rows
#   ships    for each: its first and last squares, its finds beyond chance, and their variance
#   layout   the same for fleets whose longer ships are turned or mirrored copies
#   pull     for each square, the finds that it would explain if ships lay there twice as often
#   shots    those that could have found a ship or a stand-in
#   choices  the shots that count for agreement, of which `best` were on a best square
Figures = dict[str, Any]


@dataclass(frozen=True)
class Evidence:
    """`extra_hits` counts first hits on ships. `hits_score` is that in standard deviations."""

    games: int
    shots: int
    extra_hits: float
    hits_score: float
    agreement: float | None
    knows_the_fleet: bool
    plays_like_a_program: bool


def figures_of(shots: Sequence[FiredShot], fleet: Sequence[int]) -> Figures:
    """One player's own shots in one game, in order, and the squares of each of the opponent's ships."""
    if not shots:
        return {}
    board = shots[0].chart.board
    fired_before = [shot.chart.fired for shot in shots]
    ships, weighed, pull = [], set(), [0.0] * board.area
    for ship in fleet:
        extra = variance = 0.0
        left = stand_ins(board, ship, fleet)
        for shot, fired in zip(shots, fired_before, strict=True):
            if ship & fired:
                break
            left = [position for position in left if not position & fired]
            struck = [position for position in left if position >> shot.square & 1]
            if 0 < len(struck) < len(left):
                chance = len(struck) / len(left)
                extra += (ship in struck) - chance
                variance += chance * (1 - chance)
                weighed.add(shot.square)
                _spread(chance, struck, pull)
                _spread(-chance, left, pull)
        ships.append([squares_of(ship)[0], squares_of(ship)[-1], round(extra, 2), round(variance, 2)])
    agreed = [verdict for shot in shots if (verdict := _agrees(shot)) is not None]
    steps = array("b", (max(-127, min(127, round(amount / _PULL_STEP))) for amount in pull))
    longer = sum(ship for ship in fleet if ship.bit_count() > 1)
    return {
        "board": [board.columns, board.rows],
        "ships": ships,
        "layout": blake2b(str(min(images(board, longer))).encode(), digest_size=6).hexdigest(),
        "pull": b64encode(steps).decode(),
        "shots": len(weighed),
        "choices": len(agreed),
        "best": sum(agreed),
    }


def _spread(amount: float, positions: list[Squares], by_square: list[float]) -> None:
    share = amount / len(positions) / positions[0].bit_count()
    for position in positions:
        for square in squares_of(position):
            by_square[square] += share


def _agrees(shot: FiredShot) -> bool | None:
    """None for a shot that a person could get right without counting.

    That is an opening, which can be learnt by heart and is also slow to count; a shot after a hit,
    which anyone follows up; and one for which many squares are best.
    """
    chart = shot.chart
    if chart.hits or 2 * len(chart.afloat) > 3 * len(chart.sunk):
        return None
    odds = chances(chart)
    enough = max(odds) * NEARLY_BEST
    if 4 * sum(chance >= enough for chance in odds) > sum(chance > 0 for chance in odds):
        return None
    return odds[shot.square] >= enough


class _Game(NamedTuple):
    """`extra` and `variance` leave out the ships that the player could have remembered."""

    opponent: str
    board: Board
    ships: int
    squares: list[Square]
    extra: float
    variance: float
    pull: Sequence[int]
    shots: int


def weigh(games: Sequence[tuple[str, Figures]]) -> Evidence:
    """An account's latest ranked games, oldest first, each with its opponent's id."""
    played = [(opponent, figures) for opponent, figures in games if figures]
    fresh, explained = _allow_for_leanings(_unremembered(played))
    extra = sum(game.extra for game in fresh)
    # Ships of one game are found by the same shots, so games may differ by more than ships explain.
    variance = max(
        sum(game.variance for game in fresh), sum((game.extra - extra / len(fresh)) ** 2 for game in fresh)
    )
    extra -= explained
    score = extra / sqrt(variance) if variance else 0.0
    choices = sum(figures["choices"] for _, figures in played)
    best = sum(figures["best"] for _, figures in played)
    return Evidence(
        games=len(games),
        shots=sum(game.shots for game in fresh),
        extra_hits=extra,
        hits_score=score,
        agreement=best / choices if choices else None,
        knows_the_fleet=len(fresh) >= FEWEST_GAMES and score >= LISTED_SCORE,
        plays_like_a_program=choices >= FEWEST_CHOICES and best >= LISTED_AGREEMENT * choices,
    )


def _unremembered(games: list[tuple[str, Figures]]) -> list[_Game]:
    """Leave out layouts that recur, and each opponent's favourite positions.

    Their first showing goes too, as the player may have seen it in a game that is not among these.
    """
    layouts = Counter(figures["layout"] for _, figures in games)
    games = [(opponent, figures) for opponent, figures in games if layouts[figures["layout"]] == 1]
    met = Counter((opponent, len(figures["ships"])) for opponent, figures in games)
    used = Counter(
        (opponent, len(figures["ships"]), first, last)
        for opponent, figures in games
        for first, last, _, _ in figures["ships"]
    )
    fresh = []
    for opponent, figures in games:
        board, ships = Board(*figures["board"]), len(figures["ships"])
        often = max(2, FAVOURITE_SHARE * met[opponent, ships])
        squares: list[Square] = []
        extra = variance = 0.0
        for first, last, ship_extra, ship_variance in figures["ships"]:
            squares += range(first, last + 1, 1 if last - first < board.columns else board.columns)
            if used[opponent, ships, first, last] < often:
                extra += ship_extra
                variance += ship_variance
        if variance:
            pull = array("b", b64decode(figures["pull"]))
            fresh.append(_Game(opponent, board, ships, squares, extra, variance, pull, figures["shots"]))
    return fresh


def _allow_for_leanings(games: list[_Game]) -> tuple[list[_Game], float]:
    """The games still worth weighing, and the finds owed to firing where the *other* fleets lay.

    Stand-ins allow for leanings that look the same in a mirror. This is for those that do not, such
    as a liking for the bottom left, be it everyone's or one opponent's. It never counts against
    the player. It falls short of a very strong leaning, so a predictable opponent is left out.
    """
    kept: list[_Game] = []
    everyone = same_opponent = 0.0
    for of_ruleset in _grouped(((game.board, game.ships), game) for game in games):
        rarity, varied = _rarity(of_ruleset), []
        for of_opponent in _grouped((game.opponent, game) for game in of_ruleset):
            if not _predictable(of_opponent, rarity):
                varied += of_opponent
                same_opponent += _pull_of_others(of_opponent, rarity)
        everyone += _pull_of_others(varied, rarity)
        kept += varied
    return kept, max(0.0, everyone, same_opponent)


def _grouped(keyed: Iterable[tuple[object, _Game]]) -> Iterable[list[_Game]]:
    groups = defaultdict(list)
    for key, game in keyed:
        groups[key].append(game)
    return groups.values()


def _rarity(games: list[_Game]) -> list[float]:
    """For each square, 1 over the share of fleets with a ship there, taken over its mirror images."""
    ships_on = Counter(square for game in games for square in game.squares)
    return [
        len(games) * len(mirrored) / max(1, sum(ships_on[image] for image in mirrored))
        for mirrored in zip(*symmetries(games[0].board), strict=True)
    ]


def _predictable(games: list[_Game], rarity: list[float]) -> bool:
    if len(games) < 2:
        return False
    ships_on = Counter(square for game in games for square in game.squares)
    shared = sum(ships * (ships - 1) * rarity[square] for square, ships in ships_on.items())
    # A few fleets often overlap by chance.
    return shared / (len(games) - 1) / ships_on.total() > PREDICTABLE_OVERLAP + 2 / len(games)


def _pull_of_others(games: list[_Game], rarity: list[float]) -> float:
    if len(games) < 2:
        return 0.0
    lean, own = [0.0] * len(rarity), 0.0
    for game in games:
        for square in game.squares:
            lean[square] += rarity[square]
            own += rarity[square] * game.pull[square]
    pull = map(sum, zip(*(game.pull for game in games), strict=True))
    every: float = sum(map(mul, lean, pull))
    return (every - own) * _PULL_STEP / (len(games) - 1)
