// Squares go by their names, as in the API: "B7" is column 1 and row 6, counting from 0.

export const COLUMNS = [..."ABCDEFGHIJ"];
export const SIZE = COLUMNS.length;

/** Null if that is off the board. */
export function squareAt(column, row) {
  return COLUMNS[column] && row >= 0 && row < SIZE ? `${COLUMNS[column]}${row + 1}` : null;
}

export function placeOf(square) {
  return { column: COLUMNS.indexOf(square[0]), row: Number(square.slice(1)) - 1 };
}

export function step(square, [across, down]) {
  const { column, row } = placeOf(square);
  return squareAt(column + across, row + down);
}

const CORNERS = [
  [-1, -1],
  [1, -1],
  [-1, 1],
  [1, 1],
];
const SIDES = [
  [0, -1],
  [-1, 0],
  [1, 0],
  [0, 1],
];

export const cornersOf = (square) => CORNERS.map((way) => step(square, way)).filter(Boolean);

export const ringOf = (square) => [...CORNERS, ...SIDES].map((way) => step(square, way)).filter(Boolean);
