// Waiting in the ranked queue. A ticket is paired only while its owner keeps asking about it.

import { Line } from "./lines.js";
import { pause } from "./time.js";

/** @import { QueueInput } from "../types/models.js" */
/** @import { CallOptions, Link } from "./link.js" */

const WAIT_SECONDS = 25;
const POLL_SECONDS = 2;
const LAPSE_MILLISECONDS = 60_000;

/**
 * The id of the game that the queue leads to. Null if `signal` aborts first, or the ticket is withdrawn elsewhere.
 * @param {Link} link
 * @param {QueueInput} wish
 * @param {CallOptions} options
 * @returns {Promise<string | null>}
 */
export async function awaitMatch(link, wish, options) {
  // Left alone, a ticket can be paired for some seconds more, and the game would be lost unseen.
  const withdraw = () => link.open("DELETE", "/queue", { keepalive: true }).catch(() => {});
  const line = new Line(true);
  globalThis.addEventListener?.("pagehide", withdraw);
  try {
    return await waitInQueue(link, wish, line, options);
  } finally {
    globalThis.removeEventListener?.("pagehide", withdraw);
    line.release();
  }
}

/** @type {(link: Link, wish: QueueInput, line: Line, options: CallOptions) => Promise<string | null>} */
async function waitInQueue(link, wish, line, { signal, retryFor, isFinal }) {
  // Never aborted: a request to join that was still on its way could overtake the one to leave.
  const enter = () => link.send("PUT /queue", { body: wish, repeatable: true, retryFor, isFinal });
  let ticket = await enter();
  const earlier = ticket.last_game;
  try {
    while (ticket.status === "waiting") {
      const heardAt = Date.now();
      if (!line.held) await pause(POLL_SECONDS, signal);
      ticket = await link.send("GET /queue", {
        query: { wait: line.held ? WAIT_SECONDS : 0 },
        signal,
        retryFor,
      });
      // A game that the opponent leaves at once is only ever seen as `last_game`.
      if (ticket.last_game !== earlier) return ticket.last_game;
      // A ticket lapses while we cannot reach the server. One that is idle sooner was withdrawn on purpose.
      if (ticket.status === "idle" && Date.now() - heardAt >= LAPSE_MILLISECONDS) ticket = await enter();
    }
  } catch (error) {
    // Leaving can come too late, and the game must then be played.
    ticket = await link.send("DELETE /queue", { repeatable: Boolean(signal?.aborted) });
    if (!signal?.aborted && ticket.status !== "matched") throw error;
  }
  return ticket.status === "matched" ? ticket.game : null;
}
