// Finding other players, following them, and being left in peace.

import { call, get, readAll } from "./http.js";
import { Watched } from "./watched.js";

/** How many times this tab has blocked or unblocked someone. */
export const blockChanges = new Watched(0);

export const findPlayers = (query, options) => get("/players", { query, ...options });

const keep = (path, wanted) => call(wanted ? "PUT" : "DELETE", path, { repeatable: true });

export const setFollowing = (username, wanted) => keep(`/me/follows/${username}`, wanted);

/** `name` is a username, a block's id, or the id of one of the viewer's games, for its other player. */
export async function setBlocked(name, wanted) {
  await keep(`/me/blocks/${name}`, wanted);
  blockChanges.set(blockChanges.value + 1);
}

/**
 * Whether the other player of an ended game of the viewer's has since deleted their account, or been blocked.
 * @param {object} game
 * @param {AbortSignal} signal
 * @returns {Promise<boolean>}
 */
export async function isOutOfReach({ id, you }, signal) {
  const [{ players }, blocks] = await Promise.all([
    get(`/games/${id}`, { signal }),
    readAll("/me/blocks", { signal }),
  ]);
  const { username, kind } = players[1 - you];
  return username ? blocks.some((block) => block.username === username) : kind !== "guest";
}

export const sendReport = (body) => call("POST", "/reports", { body });
