// Ways to get a seat. Each gives the game.

import { ensureAccount } from "./account.js";
import { call } from "./http.js";

export async function openTable(wish) {
  await ensureAccount();
  // `crypto.randomUUID` is missing on plain HTTP.
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  return call("POST", "/games", { body: wish, headers: { "Idempotency-Key": key }, repeatable: true });
}

export async function join(id) {
  await ensureAccount();
  return call("POST", `/games/${id}/join`, { repeatable: true });
}

export const decline = (id) => call("POST", `/games/${id}/decline`, { repeatable: true });

// Not repeatable: if the offer was declined meanwhile, a repeat would make another.
export const rematch = (id) => call("POST", `/games/${id}/rematch`);
