// Ways to get a seat, or to give one up. Each gives the game.

import { ensureAccount } from "./account.js";
import { client } from "./client.js";
import { isMaintenance } from "./site.js";

export async function openTable(wish) {
  await ensureAccount();
  return client.createGame(wish, { isFinal: isMaintenance });
}

export async function join(id) {
  await ensureAccount();
  return client.join(id, { isFinal: isMaintenance });
}

export const decline = (id) => client.decline(id);

export const leave = (id) => client.leave(id);

/** Waits in the ranked queue. If `signal` aborts first, or another tab stops, gives null. */
export const findGame = (ruleset, signal) =>
  client.findRankedGame({ ruleset }, { signal, isFinal: isMaintenance });

/** A game has one rematch. If that has been played too, its own rematch is the one that is wanted. */
export async function rematch(id) {
  const game = await client.rematch(id);
  return game.result ? rematch(game.id) : game;
}
