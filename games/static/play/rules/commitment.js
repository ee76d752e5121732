// Checking, without trusting the server, that a fleet never moved and that every answer was true.

import { playerAt } from "./game.js";
import { placed } from "./layout.js";
import { sha256 } from "./sha256.js";
import { placeOf } from "./squares.js";

/** For an ended game. `commitment` proves most if it was kept from before the first shot. */
export function checkFleet(game, rules, seat, commitment) {
  const { fleet } = playerAt(game, seat);
  const ships = fleet.map(({ name, start, direction }) => `${name}/${start}/${direction}`).sort();
  const text = `${game.id}:${seat}:${game.salts[seat]}:${ships.join(",")}`;
  const hash = sha256(text);
  const shots = game.shots.filter((shot) => shot.seat !== seat);
  return { text, hash, unmoved: hash === commitment, truthful: answersAreTrue(rules.board, fleet, shots) };
}

function answersAreTrue(board, revealed, shots) {
  // The hash covers where each ship starts, and not the list of its squares.
  const fleet = revealed.map((ship) => placed(board, ship, placeOf(ship.start)));
  const struck = new Set();
  return shots.every(({ square, result }) => {
    struck.add(square);
    const ship = fleet.find(({ squares }) => squares.includes(square));
    if (!ship) return result === "miss";
    return result === (ship.squares.every((one) => struck.has(one)) ? "sunk" : "hit");
  });
}
