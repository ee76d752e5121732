import { playerAt } from "./game.js";
import { cornersOf, ringOf } from "./squares.js";
import { hasSeveralShots, runOf, shipsIn } from "./turns.js";

/**
 * What the viewer knows of one seat's waters.
 *
 * `marks` maps a square to "miss", "hit" or "sunk", or to "clear" if it has not been fired at but no ship
 * can be there. `ships` are those that the viewer may see, each with `sunk`. `named` maps a square to the
 * name that its hit gave, while that ship is afloat. `latest` has the last shot, or all of a turn of several.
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
  const wounds = shots.filter((shot) => shot.ship_name && marks.get(shot.square) === "hit");
  const latest = shots.length && hasSeveralShots(rules) ? runOf(game, shots.at(-1)) : shots.slice(-1);

  return {
    marks,
    named: new Map(wounds.map((shot) => [shot.square, shot.ship_name])),
    wrecks,
    ships: (fleet ?? wrecks).map((ship) => ({ ...ship, sunk: wreckage.includes(ship.start) })),
    afloat: shipsIn(rules) - wrecks.length,
    latest: latest.map(({ square }) => square),
  };
}
