// Moving ships about. The server has the last word on a layout; this lets the player hear it at once.

import { placeOf, ringOf, squareAt } from "./squares.js";

/** @typedef {import("./squares.js").Board} Board */

/**
 * The ship with its start at that column and row, or as near as it can be while it stays on the board.
 * @param {Board} board
 */
export function placed(board, ship, { column, row }, direction = ship.direction) {
  const [across, down] = direction === "across" ? [1, 0] : [0, 1];
  const fit = (start, side, along) => Math.max(0, Math.min(start, side - 1 - along * (ship.length - 1)));
  const [left, top] = [fit(column, board.columns, across), fit(row, board.rows, down)];
  const squares = Array.from({ length: ship.length }, (_, index) =>
    squareAt(board, left + across * index, top + down * index),
  );
  return { ...ship, start: squares[0], direction, squares };
}

/**
 * A long ship on a narrow board can lie only one way.
 * @type {(board: Board, ship: {length: number}) => boolean}
 */
export const fitsBothWays = (board, ship) => ship.length <= Math.min(board.columns, board.rows);

/** @param {Board} board */
export function turned(board, ship) {
  return placed(board, ship, placeOf(ship.start), ship.direction === "across" ? "down" : "across");
}

/** What is wrong with `ship` in place of `fleet[index]`: `{fault: "overlap" or "touch", other}`, or null. */
export function clash(rules, fleet, index, ship = fleet[index]) {
  const others = fleet.filter((_, position) => position !== index);
  const meeting = (squares) => others.find((other) => other.squares.some((one) => squares.includes(one)));
  const overlapped = meeting(ship.squares);
  if (overlapped) return { fault: "overlap", other: overlapped };
  const touched = !rules.touching && meeting(ringOf(rules.board, ship.squares));
  return touched ? { fault: "touch", other: touched } : null;
}

export const isLegal = (rules, fleet) => fleet.every((_, index) => !clash(rules, fleet, index));
