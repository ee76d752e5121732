// Checking, without trusting the server, that a fleet never moved and that every answer was true.

import { playerAt } from "./game.js";
import { placed } from "./layout.js";
import { sha256 } from "./sha256.js";
import { placeOf } from "./squares.js";

/** For an ended game. `commitment` proves most if it was kept from before the first shot. */
export function checkFleet(game, rules, seat, commitment) {
  const { fleet } = playerAt(game, seat);
  const ships = fleet.map(({ name, start, direction }) => `${name}/${start}/${direction}`).sort(byCodePoints);
  const text = `${game.id}:${seat}:${game.salts[seat]}:${ships.join(",")}`;
  const hash = sha256(text);
  const shots = game.shots.filter((shot) => shot.seat !== seat);
  return { text, hash, unmoved: hash === commitment, truthful: answersAreTrue(rules, fleet, shots) };
}

/**
 * As the server sorts. JavaScript's own order differs for letters outside the basic plane.
 * @type {(a: string, b: string) => number}
 */
function byCodePoints(a, b) {
  const [left, right] = [a, b].map((text) => Array.from(text, (letter) => letter.codePointAt(0)));
  const index = left.findIndex((point, place) => point !== right[place]);
  return index < 0 ? left.length - right.length : left[index] - (right[index] ?? -1);
}

function answersAreTrue(rules, revealed, shots) {
  // The hash covers each ship's name and where it starts, and not its length or the list of its squares.
  const lengths = new Map(rules.ships.map(({ name, length }) => [name, length]));
  const fleet = revealed.map((ship) =>
    placed(rules.board, { ...ship, length: lengths.get(ship.name) }, placeOf(ship.start)),
  );
  const struck = new Set();
  return shots.every(({ square, result, ship_name: named }) => {
    struck.add(square);
    const ship = fleet.find(({ squares }) => squares.includes(square));
    if (!ship) return result === "miss";
    if (rules.hits_name_ship && named !== ship.name) return false;
    return result === (ship.squares.every((one) => struck.has(one)) ? "sunk" : "hit");
  });
}
