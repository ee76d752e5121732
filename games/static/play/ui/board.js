// A board on the page: ships underneath, and over them a grid of squares that takes clicks and keys.

import { lettersOf, placeOf, rowsOf, squareAt, step } from "../rules/squares.js";
import { h, set } from "./dom.js";
import { shipArt } from "./ship-art.js";
import { spaced } from "./words.js";

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const MARK_WORDS = { clear: "must be empty" };

/**
 * A `.board`: letters and numbers along two sides of `sea`. The style sheets read its size from here.
 * @param {import("../rules/squares.js").Board} board
 * @param {HTMLElement} sea
 * @param {object} [attributes]
 * @returns {HTMLElement}
 */
export function withRulers(board, sea, attributes) {
  const ruler = (side, labels) =>
    h(
      "div",
      { class: `ruler ${side}`, "aria-hidden": "true" },
      labels.map((text) => h("span", null, text)),
    );
  const numbers = Array.from({ length: board.rows }, (_, row) => row + 1);
  return h(
    "div",
    { class: "board", vars: { columns: board.columns, rows: board.rows }, ...attributes },
    ruler("columns", lettersOf(board)),
    ruler("rows", numbers),
    sea,
  );
}

export class BoardView {
  #board;
  #cells = new Map();
  #hulls = new Map();
  #fleet = h("div", { class: "hulls" });
  #cursor = "A1";

  /**
   * @param {import("../rules/squares.js").Board} board
   * @param {string} name
   * @param {(square: string, isSecondClick?: boolean) => void} [onPick] Called for a click, Enter or Space.
   */
  constructor(board, name, onPick) {
    this.#board = board;
    const rows = rowsOf(board).map((squares) =>
      h(
        "div",
        { role: "row" },
        squares.map((square) => this.#cell(square)),
      ),
    );
    this.grid = h("div", { role: "grid", "aria-label": name, "aria-readonly": !onPick && "true" }, rows);
    this.element = withRulers(board, h("div", { class: "sea" }, this.#fleet, this.grid));
    set(this.grid, {
      tabindex: onPick && -1,
      onclick: ({ target, detail }) => target.dataset.square && onPick?.(target.dataset.square, detail > 1),
      onfocusin: ({ target }) => target.dataset.square && this.#moveCursor(target.dataset.square),
      onkeydown: (event) => this.#press(event, onPick),
    });
  }

  #focus(square) {
    this.#cells.get(square).focus();
  }

  /** The column and row under a pointer, which may be off the board. */
  placeAt({ clientX, clientY }) {
    const { left, top, width, height } = this.grid.getBoundingClientRect();
    return {
      column: Math.floor(((clientX - left) / width) * this.#board.columns),
      row: Math.floor(((clientY - top) / height) * this.#board.rows),
    };
  }

  /**
   * A ship may have `sunk`, `selected` and `clashing`, and a `key` by which it glides when it moves.
   * `latest`, `aim` and `best` each single out a square. `plan` lists squares to number, and `fresh` those
   * that were fired at while the viewer was not looking.
   */
  draw({ ships, marks = new Map(), latest, aim, best, plan = [], fresh = [] }) {
    this.#drawShips(ships);
    for (const [square, cell] of this.#cells) {
      const here = ships.filter((ship) => ship.squares.includes(square));
      const mark = here.length > 1 ? "overlap" : marks.get(square);
      const planned = plan.indexOf(square) + 1;
      const words = [
        square,
        ...here.map((ship) => (ship.selected ? "selected " : "") + spaced(ship.name)),
        MARK_WORDS[mark] ?? mark,
        square === latest && "latest shot",
        square === best && "best square",
        planned && `planned shot ${planned}`,
        fresh.includes(square) && "new",
      ];
      set(cell, {
        "aria-label": words.filter(Boolean).join(", "),
        "data-mark": mark,
        "data-ship": here.length > 0,
        "data-latest": square === latest,
        "data-aim": square === aim,
        "data-best": square === best,
        "data-plan": planned > 0 && planned,
        "data-fresh": fresh.includes(square),
      });
    }
  }

  #drawShips(ships) {
    const before = this.#hulls;
    this.#hulls = new Map();
    for (const ship of ships) {
      const key = `${ship.name} ${ship.key ?? ship.start}`;
      const hull = before.get(key) ?? this.#fleet.appendChild(h("div", null, shipArt(ship)));
      const states = ["sunk", "selected", "clashing"].filter((state) => ship[state]);
      set(hull, {
        class: ["ship", ship.direction, ...states].join(" "),
        vars: { ...placeOf(ship.start), length: ship.length },
      });
      before.delete(key);
      this.#hulls.set(key, hull);
    }
    for (const gone of before.values()) gone.remove();
  }

  #cell(square) {
    const tabindex = square === this.#cursor ? 0 : -1;
    const cell = h("div", { role: "gridcell", "data-square": square, "aria-label": square, tabindex });
    this.#cells.set(square, cell);
    return cell;
  }

  /** The grid is one stop for Tab, at the square that last had the focus. */
  #moveCursor(square) {
    this.#cells.get(this.#cursor).tabIndex = -1;
    this.#cells.get(square).tabIndex = 0;
    this.#cursor = square;
  }

  #press(event, onPick) {
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const [board, cursor] = [this.#board, this.#cursor];
    const { row } = placeOf(cursor);
    // While the grid itself has the focus no square is chosen, and the first arrow only shows the cursor.
    const onSquare = event.target !== this.grid;
    if (event.key in ARROWS) this.#focus((onSquare && step(board, cursor, ARROWS[event.key])) || cursor);
    else if (event.key === "Home") this.#focus(squareAt(board, 0, row));
    else if (event.key === "End") this.#focus(squareAt(board, board.columns - 1, row));
    else if (event.key !== "Enter" && event.key !== " ") return;
    else if (onSquare && !event.repeat) onPick?.(cursor);
    event.preventDefault();
  }
}
