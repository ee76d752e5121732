// A board's geometry. Squares go by their names, as in the API: "B7" is column 1 and row 6, counting from 0.

/** @typedef {{columns: number, rows: number}} Board The rules' `board`, as the API sends it. */
/** @typedef {{column: number, row: number}} Place */

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/**
 * The board that has this shape.
 * @param {ArrayLike<unknown>[]} rows Each has an entry for every column, as a game's `waters` do.
 * @returns {Board}
 */
export const boardOf = (rows) => ({ columns: rows[0].length, rows: rows.length });

/** @type {(board: Board) => string[]} */
export const lettersOf = (board) => [...LETTERS.slice(0, board.columns)];

/**
 * The squares of each row.
 * @type {(board: Board) => string[][]}
 */
export const rowsOf = (board) =>
  Array.from({ length: board.rows }, (_, row) => lettersOf(board).map((letter) => `${letter}${row + 1}`));

/**
 * Null if that is off the board.
 * @type {(board: Board, column: number, row: number) => string | null}
 */
export function squareAt(board, column, row) {
  const onBoard = column >= 0 && column < board.columns && row >= 0 && row < board.rows;
  return onBoard ? `${LETTERS[column]}${row + 1}` : null;
}

/** @type {(square: string) => Place} */
export function placeOf(square) {
  return { column: LETTERS.indexOf(square[0]), row: Number(square.slice(1)) - 1 };
}

/** @type {(board: Board, square: string, way: number[]) => string | null} */
export function step(board, square, [across, down]) {
  const { column, row } = placeOf(square);
  return squareAt(board, column + across, row + down);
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

/** @type {(board: Board, squares: string[], ways: number[][]) => string[]} */
const around = (board, squares, ways) =>
  squares.flatMap((square) => ways.map((way) => step(board, square, way))).filter(Boolean);

/**
 * The squares that meet any of these at a corner.
 * @type {(board: Board, squares: string[]) => string[]}
 */
export const cornersOf = (board, squares) => around(board, squares, CORNERS);

/**
 * The squares that touch any of these, at a side or a corner.
 * @type {(board: Board, squares: string[]) => string[]}
 */
export const ringOf = (board, squares) => around(board, squares, [...CORNERS, ...SIDES]);
