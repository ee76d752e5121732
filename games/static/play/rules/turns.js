// Turns of several shots. A salvo is the shots that were called before any of them was answered.

/** @typedef {{name: string, length: number, count: number}} ShipKind */
/**
 * @typedef {object} Rules A game's `rules`, as the API sends them.
 * @property {import("./squares.js").Board} board
 * @property {ShipKind[]} ships
 * @property {boolean} touching
 * @property {number | "afloat"} shots
 * @property {boolean} together
 * @property {boolean} hits_name_ship
 */

/** @type {(rules: Rules) => boolean} */
export const hasSeveralShots = (rules) => rules.shots !== 1;

/** @type {(rules: Rules) => boolean} */
export const hasSalvos = (rules) => rules.together && hasSeveralShots(rules);

/**
 * Under any rules, the shots that are left when time runs out are fired as one salvo.
 * @type {(rules: Rules, shot: object) => boolean}
 */
const isOfSalvo = (rules, shot) => hasSeveralShots(rules) && (rules.together || shot.automatic);

/**
 * The shots of the turn that this one belongs to.
 * @param {{shots: object[]}} game
 * @param {object} shot
 * @returns {object[]}
 */
export function runOf({ shots }, shot) {
  const theirs = shots.filter(({ seat }) => seat !== shot.seat);
  const before = theirs.findLast(({ number }) => number < shot.number);
  const after = theirs.find(({ number }) => number > shot.number);
  return shots.slice(before?.number ?? 0, after && after.number - 1);
}

/**
 * The salvo that this shot belongs to, which may be the shot alone.
 * @type {(game: object, shot: object) => object[]}
 */
export const salvoOf = (game, shot) =>
  isOfSalvo(game.rules, shot) ? runOf(game, shot).filter((one) => isOfSalvo(game.rules, one)) : [shot];

/**
 * How many shots that seat's next turn will have, unless it loses a ship first.
 * @param {object} game
 * @param {number} seat
 * @returns {number}
 */
export function shotsDue({ rules, shots, turn }, seat) {
  if (turn?.seat === seat) return turn.shots;
  const lost = shots.filter((shot) => shot.seat !== seat && shot.ship).length;
  const unfired = rules.board.columns * rules.board.rows - shots.filter((shot) => shot.seat === seat).length;
  return Math.min(rules.shots === "afloat" ? shipsIn(rules) - lost : rules.shots, unfired);
}

/** @type {(rules: Rules) => number} */
export const shipsIn = (rules) => rules.ships.reduce((sum, kind) => sum + kind.count, 0);
