import { playerAt } from "./game.js";
import { cornersOf, ringOf } from "./squares.js";

/**
 * What the viewer knows of one seat's waters.
 *
 * `marks` maps a square to "miss", "hit" or "sunk", or to "clear" if it has not been fired at but no ship
 * can be there. `ships` are those that the viewer may see, each with `sunk`.
 */
export function watersOf(game, rules, seat) {
  const shots = game.shots.filter((shot) => shot.seat !== seat);
  const wrecks = shots.map((shot) => shot.ship).filter(Boolean);
  const wreckage = wrecks.flatMap((ship) => ship.squares);
  const fleet = playerAt(game, seat)?.fleet;

  const marks = new Map();
  if (!rules.touching && !fleet) {
    // Ships are straight, so what lies at the corner of any hit could only be another ship, touching.
    const hits = shots.filter((shot) => shot.result !== "miss").map((shot) => shot.square);
    for (const square of [...ringOf(rules.board, wreckage), ...cornersOf(rules.board, hits)])
      marks.set(square, "clear");
  }
  for (const shot of shots) marks.set(shot.square, shot.result);
  for (const square of wreckage) marks.set(square, "sunk");

  return {
    marks,
    wrecks,
    ships: (fleet ?? wrecks).map((ship) => ({ ...ship, sunk: wreckage.includes(ship.start) })),
    afloat: rules.ships.reduce((sum, kind) => sum + kind.count, 0) - wrecks.length,
    latest: shots.at(-1)?.square,
  };
}
