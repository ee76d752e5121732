// Moving ships about. The server has the last word on a layout; this lets the player hear it at once.

import { SIZE, placeOf, ringOf, squareAt } from "./squares.js";

/** The ship with its start at that column and row, or as near as it can be while it stays on the board. */
export function placed(ship, { column, row }, direction = ship.direction) {
  const [across, down] = direction === "across" ? [1, 0] : [0, 1];
  const fit = (start, along) => Math.max(0, Math.min(start, SIZE - 1 - along * (ship.length - 1)));
  const squares = Array.from({ length: ship.length }, (_, index) =>
    squareAt(fit(column, across) + across * index, fit(row, down) + down * index),
  );
  return { ...ship, start: squares[0], direction, squares };
}

export function turned(ship) {
  return placed(ship, placeOf(ship.start), ship.direction === "across" ? "down" : "across");
}

/** What is wrong with `ship` in place of `fleet[index]`: `{fault: "overlap" or "touch", other}`, or null. */
export function clash(rules, fleet, index, ship = fleet[index]) {
  const others = fleet.filter((_, position) => position !== index);
  const meeting = (squares) => others.find((other) => other.squares.some((one) => squares.includes(one)));
  const overlapped = meeting(ship.squares);
  if (overlapped) return { fault: "overlap", other: overlapped };
  const touched = !rules.touching && meeting(ship.squares.flatMap(ringOf));
  return touched ? { fault: "touch", other: touched } : null;
}

export const isLegal = (rules, fleet) => fleet.every((_, index) => !clash(rules, fleet, index));
