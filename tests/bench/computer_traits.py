"""Learn what Expert's traits are worth. The default seed is one on which no figure in the docs is measured.

python -m tests.bench.computer_traits classic --rounds 40 --out ai/expert/worths.json

Each round plays uniform fleets, choosing among the good squares at random, and moves the worths
towards the choices that were followed by fewer misses: a natural policy gradient. One choice is worth
hundredths of a shot and a game's luck is nine shots, so the luck is first estimated and taken out.
"""

import json
from argparse import ArgumentParser
from pathlib import Path
from random import Random

import numpy as np
from numba import njit

from ai.expert.estimate import geometry, propagate
from ai.expert.expectations import start_weights
from ai.expert.traits import STAGES, TRAITS, describe, surroundings
from games.engine.rules import RANKED, RULESETS
from games.trials import placers
from tests.ai.charts import TABLE
from tests.support.board import BOARD

AREA, ROWS, COLUMNS = BOARD.area, BOARD.rows, BOARD.columns
KINDS, POSITIONS, WIDTH = TABLE.kinds, len(TABLE), len(TRAITS)
LENGTH, LINE, RUN = (TABLE.records[field].copy() for field in ("length", "line", "run"))
BODY, BODY_AND_RING = TABLE.claims
THROUGH = np.array([[position >> square & 1 for position in TABLE.all] for square in range(AREA)], np.bool_)
# What is kept of each shot: its columns, then where each group of columns starts.
GAME, STAGE, MISSED, AFLOAT, UNFOUND, SURPRISE = range(6)
OUTLOOK, OUTLOOKS = SURPRISE + KINDS, 12
CHOICE = OUTLOOK + OUTLOOKS


@njit(fastmath=True)
def play(grids, around, fleets, start, gap, worths, dice, log):
    """Fill `log` with a row for each shot, and return their number."""
    rows, traits, considered = 0, np.zeros((AREA, WIDTH)), np.zeros(AREA, np.bool_)
    for game, fleet in enumerate(fleets):
        weights, fired, ships = start.copy(), np.zeros(AREA, np.bool_), np.zeros(KINDS, np.int64)
        left, hits = LENGTH[fleet], np.zeros(ROWS + COLUMNS, np.int64)
        for length in left:
            ships[length] += 1
        while left.any():
            unhit, wounded, odds = np.zeros(POSITIONS), np.zeros(POSITIONS), np.zeros(AREA)
            total = propagate(*grids, weights, ships, hits, gap, unhit, wounded)
            stage = describe(*around, unhit, wounded, fired, ships, gap, traits, considered)
            good = np.flatnonzero(considered)
            for square in good:
                for trait in range(WIDTH):
                    odds[square] += traits[square, trait] * worths[stage, trait]
            odds = np.exp(odds[good] - odds[good].max())
            odds /= odds.sum()
            square = good[min(np.searchsorted(odds.cumsum(), dice.random()), len(good) - 1)]

            row = log[rows]
            rows += 1
            row[:] = 0
            row[GAME], row[STAGE], row[MISSED] = game, stage, 1
            for index, other in enumerate(good):
                for trait in range(WIDTH):
                    row[CHOICE + trait] += traits[other, trait] * ((other == square) - odds[index])
            room, doubt = np.zeros(KINDS), 0.0
            for position in range(POSITIONS):
                room[LENGTH[position]] += unhit[position] > 0
                doubt += wounded[position] * (1 - wounded[position])
                if THROUGH[square, position]:
                    row[SURPRISE] -= wounded[position]
                    row[SURPRISE + LENGTH[position]] -= unhit[position]
            row[OUTLOOK : OUTLOOK + KINDS] = room / 100
            row[OUTLOOK], row[OUTLOOK + 6], row[OUTLOOK + 7] = 1, np.sqrt(room[2] / 100), doubt
            row[OUTLOOK + 8], row[OUTLOOK + 9] = stage == 0, np.log(total) / 10
            row[OUTLOOK + 10], row[OUTLOOK + 11] = fired.sum() / 100, doubt * doubt
            for ship, position in enumerate(fleet):
                row[AFLOAT] += (left[ship] > 0) * 5 ** LENGTH[position]
                row[UNFOUND] += (left[ship] == LENGTH[position]) * 5 ** LENGTH[position]

            fired[square] = True
            for ship, position in enumerate(fleet):
                if THROUGH[square, position]:
                    row[MISSED] = 0
                    row[SURPRISE + (left[ship] == LENGTH[position]) * left[ship]] += 1
                    left[ship] -= 1
                    hits[square // COLUMNS] |= 1 << square % COLUMNS
                    hits[ROWS + square % COLUMNS] |= 1 << square // COLUMNS
                    if not left[ship]:
                        ships[LENGTH[position]] -= 1
                        hits &= ~BODY[position]
                        weights *= (BODY_AND_RING if gap else BODY)[position][LINE] & RUN == 0
            for position in range(POSITIONS):
                beside = 0
                for line in range(ROWS):
                    beside |= (BODY_AND_RING[position, line] ^ BODY[position, line]) & hits[line]
                whole = not RUN[position] & ~hits[LINE[position]]
                if (row[MISSED] and THROUGH[square, position]) or whole or (gap and beside):
                    weights[position] = 0
    return rows


def fitted(columns, target, ridge):
    return np.linalg.solve(columns.T @ columns + ridge * np.eye(columns.shape[1]), columns.T @ target)


def predicted(groups, columns, target):
    """By least squares within each group."""
    order, result = np.argsort(groups, kind="stable"), np.zeros(len(target))
    for rows in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1):
        result[rows] = columns[rows] @ fitted(columns[rows], target[rows], 0.1)
    return result


def regrets(log):
    """For each shot, the misses from then on beyond those expected, less the luck of the later shots."""
    last = np.append(np.diff(log[:, GAME]) > 0, True)
    ends = np.flatnonzero(last)[log[:, GAME].astype(int)]

    def later(values):
        running = values.cumsum()
        return running[ends] - running

    to_come = log[:, MISSED] + later(log[:, MISSED])
    outlook, surprise = log[:, OUTLOOK:CHOICE], log[:, SURPRISE:OUTLOOK]
    expected = predicted(log[:, UNFOUND], outlook, to_come)
    change = log[:, MISSED] + np.where(last, 0, np.roll(expected, -1)) - expected
    # Each surprise averages 0 whatever was chosen before, so taking any multiple out favours no choice.
    # The chances are estimates, though, and learning would seek out their errors if those were left in.
    drift = [predicted(log[:, STAGE], outlook, column) for column in surprise.T]
    surprise = surprise - np.transpose(drift)
    surprises = np.hstack([surprise * outlook[:, [column]] for column in (0, 1, 2, 8)])
    luck = predicted(log[:, AFLOAT], surprises, change)
    return to_come - expected - later(luck), luck.sum()


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("ruleset", choices=RANKED)
    parser.add_argument("--rounds", type=int, default=40)
    parser.add_argument("--games", type=int, default=5000, help="in a round")
    parser.add_argument("--step", type=float, default=15)
    parser.add_argument("--seed", type=int, default=3000)
    parser.add_argument("--out", type=Path, required=True, help="learning goes on from what this file has")
    parser.add_argument("--people", action="store_true", help="fleets modelled on people's, and known to be")
    options = parser.parse_args()
    rules, rng = RULESETS[options.ruleset].rules, Random(options.seed)
    key, dice = "touching" if rules.may_touch else "apart", np.random.default_rng(options.seed)
    kept = json.loads(options.out.read_text()) if options.out.exists() else {}
    start = kept.get(key, {trait: [12.0 * (trait == "chance")] * len(STAGES) for trait in TRAITS})
    weights, place = np.ones(POSITIONS), placers.by_habit(rules, "people" if options.people else "uniform")
    if options.people:
        key, start, weights = "people", kept.get("people", start), start_weights(TABLE, human=True)
    worths = np.array([start[trait] for trait in TRAITS]).T.copy()
    space = np.zeros((options.games * AREA, CHOICE + WIDTH))
    gap = int(not rules.may_touch)
    board = tuple(geometry(TABLE, gap)), surroundings(TABLE)
    for number in range(options.rounds):
        fleets = [[TABLE.numbers[ship] for ship in place(game, rng)] for game in range(options.games)]
        log = space[: play(*board, np.array(fleets), weights, gap, worths, dice, space)]
        regret, luck = regrets(log)
        for stage in range(len(STAGES)):
            rows = log[:, STAGE] == stage
            worths[stage] -= options.step * fitted(log[rows, CHOICE:], regret[rows], options.games / 500)
        print(
            f"{number}: {len(log) / options.games:.2f} shots, "
            f"{(len(log) - luck) / options.games:.2f} without luck, noise {regret.std():.2f}",
            flush=True,
        )
        kept[key] = dict(zip(TRAITS, worths.T.round(2).tolist(), strict=True))
        options.out.write_text(as_json(kept))


def as_json(kept):
    """A line for each trait."""
    tables = (
        f'  "{key}": {{\n' + ",\n".join(f'    "{trait}": {row}' for trait, row in table.items()) + "\n  }"
        for key, table in kept.items()
    )
    return "{\n" + ",\n".join(tables) + "\n}\n"


if __name__ == "__main__":
    main()
