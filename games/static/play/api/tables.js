// Ways to get a seat, or to give one up. Each gives the game.

import { ensureAccount } from "./account.js";
import { call } from "./http.js";
import { isMaintenance } from "./site.js";
import { randomKey } from "./storage.js";

export async function openTable(wish) {
  await ensureAccount();
  const headers = { "Idempotency-Key": randomKey() };
  return call("POST", "/games", { body: wish, headers, repeatable: true, isFinal: isMaintenance });
}

export async function join(id) {
  await ensureAccount();
  return call("POST", `/games/${id}/join`, { repeatable: true, isFinal: isMaintenance });
}

export const decline = (id) => call("POST", `/games/${id}/decline`, { repeatable: true });

export const leave = (id) => call("POST", `/games/${id}/leave`, { repeatable: true });

/** A game has one rematch. If that has been played too, its own rematch is the one that is wanted. */
export async function rematch(id) {
  // Not repeatable: if the offer was declined meanwhile, a repeat would make another.
  const game = await call("POST", `/games/${id}/rematch`);
  return game.result ? rematch(game.id) : game;
}
