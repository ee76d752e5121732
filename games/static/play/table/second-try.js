// A costly shot to try again, on the board as it stood. The chances are shown afterwards.

import { placeOf, rowsOf } from "../rules/squares.js";
import { salvoOf } from "../rules/turns.js";
import { watersOf } from "../rules/waters.js";
import { BoardView } from "../ui/board.js";
import { h, set } from "../ui/dom.js";
import { percent, who } from "../ui/words.js";

// The chances come rounded.
const AS_GOOD = 0.0015;

/**
 * @param {object} game
 * @param {{number: number, cost: ?number, chances: number[][]}} costly
 * @returns {HTMLElement}
 */
export function secondTry(game, { number, cost, chances }) {
  const shot = game.shots[number - 1];
  const before = game.shots.slice(0, salvoOf(game, shot)[0].number - 1);
  const players = game.players.map((player) => ({ ...player, fleet: null }));
  const waters = watersOf({ ...game, players, shots: before }, game.rules, 1 - shot.seat);
  const fired = new Set(before.filter(({ seat }) => seat === shot.seat).map(({ square }) => square));
  const untried = rowsOf(game.rules.board)
    .flat()
    .filter((square) => !fired.has(square));
  const chanceAt = (square) => chances[placeOf(square).row][placeOf(square).column];
  const best = untried.reduce((one, other) => (chanceAt(other) > chanceAt(one) ? other : one));
  const view = new BoardView(game.rules.board, `The board before shot ${number}`, answer);
  const words = h("p", { role: "status" }, `Shot ${number}. Where would you fire now?`);

  /** @param {string} picked */
  function answer(picked) {
    if (fired.has(picked)) return;
    const found = chanceAt(best) - chanceAt(picked) < AS_GOOD;
    const now = found ? "and no square is better" : `and ${best} has ${percent(chanceAt(best))}`;
    const price = cost === null ? "" : ` and cost ${cost.toFixed(2)} shots`;
    const then = `${who(game, shot.seat)} fired at ${shot.square}, which had ${percent(chanceAt(shot.square))}${price}.`;
    words.textContent = `${picked} has ${percent(chanceAt(picked))}, ${now}. ${then}`;
    view.draw({
      ships: waters.ships,
      marks: new Map([...waters.marks].filter(([square]) => fired.has(square))),
      named: waters.named,
      best: null,
      latest: [picked],
    });
    for (const square of untried) {
      const cell = view.grid.querySelector(`[data-square=${square}]`);
      cell.textContent = Math.round(100 * chanceAt(square)) || "";
      set(cell, {
        "aria-label": `${square}, ${percent(chanceAt(square))}`,
        vars: { heat: chanceAt(square) / chanceAt(best) },
      });
    }
  }

  view.draw({ ...waters, best: null, latest: [] });
  return h("div", { class: "waters" }, view.zoomButton, view.element, words);
}
