// A commitment proves something only to someone who saw it beforehand, so this browser keeps its own copy.

import { forBrowser } from "../api/storage.js";
import { checkFleet } from "../rules/commitment.js";
import { playerAt } from "../rules/game.js";
import { h } from "../ui/dom.js";
import { withNames } from "../ui/names.js";
import { whose } from "../ui/words.js";

const MOST_KEPT = 100;

const kept = () => new Map(forBrowser.get("commitments") ?? []);

export function keepCommitments(game) {
  if (game.shots.length || game.result) return;
  const all = kept();
  const known = all.size;
  for (const { seat, fleet_commitment } of game.players) {
    const key = `${game.id}:${seat}`;
    if (fleet_commitment && !all.has(key)) all.set(key, fleet_commitment);
  }
  if (all.size > known) forBrowser.set("commitments", [...all].slice(-MOST_KEPT));
}

/** The verdict on one seat's fleet, with its working. Null if that fleet was never committed to. */
export function fairPlay(game, rules, seat) {
  const ownCopy = kept().get(`${game.id}:${seat}`);
  const commitment = ownCopy ?? playerAt(game, seat)?.fleet_commitment;
  if (!commitment) return null;
  const { text, hash, unmoved, truthful } = checkFleet(game, rules, seat, commitment);
  const fleet = `${whose(game, seat)} fleet`;

  let verdict = `✓ ${fleet} ${ownCopy ? "never moved" : "matches its commitment"}, and every answer was true.`;
  if (!truthful) verdict = `✗ ${fleet} does not fit the answers that were given to the shots.`;
  if (!unmoved) verdict = `✗ ${fleet} is not the one that was committed to.`;
  const source = ownCopy
    ? "This browser saved the commitment before the first shot, and has now hashed the revealed fleet itself."
    : "This browser has no copy of the commitment from before the first shot, so it took the server’s word for it.";
  const working = { Commitment: commitment, Revealed: text, "Its SHA-256": hash };
  return h(
    "details",
    { class: unmoved && truthful ? "fair-play" : "fair-play failed" },
    h("summary", null, withNames(game, verdict)),
    h("p", null, source),
    h(
      "dl",
      null,
      Object.entries(working).map(([term, value]) => [h("dt", null, term), h("dd", null, value)]),
    ),
  );
}
