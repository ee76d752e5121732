// Finding other players, following them, and being left in peace.

import { LARGEST_PAGE, ONCE, client } from "./client.js";
import { Watched } from "./watched.js";

/** How many times this tab has blocked or unblocked someone. */
export const blockChanges = new Watched(0);

export const findPlayers = (query, options) => client.players(query, options).page();

export const setFollowing = (username, wanted) =>
  wanted ? client.follow(username) : client.unfollow(username);

/** `name` is a username, a block's id, or the id of one of the viewer's games, for its other player. */
export async function setBlocked(name, wanted) {
  await (wanted ? client.block(name) : client.unblock(name));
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
    client.game(id, {}, { signal }),
    client.blocks({ limit: LARGEST_PAGE }, { signal }).all(),
  ]);
  const { username, kind } = players[1 - you];
  return username ? blocks.some((block) => block.username === username) : kind !== "guest";
}

export const sendReport = (body) => client.report(body, ONCE);
