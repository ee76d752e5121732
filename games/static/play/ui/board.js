// A board on the page: ships underneath, and over them a grid of squares that takes clicks and keys.

import { lettersOf, placeOf, rowsOf, squareAt, step } from "../rules/squares.js";
import { h, set } from "./dom.js";
import { shipArt } from "./ship-art.js";
import { spaced } from "./words.js";
import { Zoom, isLarge } from "./zoom.js";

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
  #latest;
  #zoom = null;
  #pointer;

  /**
   * @param {import("../rules/squares.js").Board} board
   * @param {string} name
   * @param {(square: string, isSecondClick?: boolean, byFinger?: boolean) => void} [onPick] Called for a
   *   click, a tap, Enter or Space.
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
    const cellInUse = () => this.#cells.get(this.#latest ?? this.#cursor);
    if (isLarge(board)) this.#zoom = new Zoom(this.element, cellInUse);
    this.zoomButton = this.#zoom?.button;
    set(this.grid, {
      tabindex: onPick && -1,
      // Not every browser says in a click what made it.
      onpointerdown: ({ pointerType }) => (this.#pointer = pointerType),
      onclick: (event) => this.#click(event, onPick),
      onfocusin: ({ target }) => target.dataset.square && this.#moveCursor(target.dataset.square),
      onkeydown: (event) => this.#press(event, onPick),
    });
  }

  /** @type {(event: MouseEvent, onPick?: Function) => void} */
  #click({ target, detail }, onPick) {
    const { square } = target.dataset;
    const byFinger = detail > 0 && this.#pointer === "touch";
    if (!square || (byFinger && this.#zoom?.takesTap(target))) return;
    onPick?.(square, detail > 1, byFinger);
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
   * `marks` and `named` are as in `watersOf`, and `best` is one square. The rest list squares: `marked` are
   * still to be fired at, `aim` are being fired at, `plan` are numbered, and `fresh` were fired at while the
   * viewer was not looking.
   */
  draw({ ships, marks, named, best, latest = [], marked = [], aim = [], plan = [], fresh = [] }) {
    this.#latest = latest.at(-1);
    this.#drawShips(ships);
    for (const [square, cell] of this.#cells) {
      const here = ships.filter((ship) => ship.squares.includes(square));
      const mark = here.length > 1 ? "overlap" : marks?.get(square);
      const struck = here.length === 0 && named?.has(square) && spaced(named.get(square));
      const planned = plan.indexOf(square) + 1;
      const words = [
        square,
        ...here.map((ship) => (ship.selected ? "selected " : "") + spaced(ship.name)),
        struck,
        MARK_WORDS[mark] ?? mark,
        latest.includes(square) && "latest shot",
        marked.includes(square) && "marked",
        square === best && "best square",
        planned && `planned shot ${planned}`,
        fresh.includes(square) && "new",
      ];
      set(cell, {
        "aria-label": words.filter(Boolean).join(", "),
        title: struck,
        "data-mark": mark,
        "data-ship": here.length > 0,
        "data-latest": latest.includes(square),
        "data-marked": marked.includes(square),
        "data-aim": aim.includes(square),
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
    const { column, row } = placeOf(cursor);
    // While the grid itself has the focus no square is chosen, and the first arrow only shows the cursor.
    const onSquare = event.target !== this.grid;
    if (event.key in ARROWS) this.#focus((onSquare && step(board, cursor, ARROWS[event.key])) || cursor);
    else if (event.key === "Home") this.#focus(squareAt(board, 0, row));
    else if (event.key === "End") this.#focus(squareAt(board, board.columns - 1, row));
    else if (event.key === "PageUp") this.#focus(squareAt(board, column, 0));
    else if (event.key === "PageDown") this.#focus(squareAt(board, column, board.rows - 1));
    else if (event.key !== "Enter" && event.key !== " ") return;
    else if (onSquare && !event.repeat) onPick?.(cursor);
    event.preventDefault();
  }
}
