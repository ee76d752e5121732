// The ranked queue. A ticket is paired only while its owner keeps asking about it.

import { call, get, send } from "./http.js";
import { Line } from "./lines.js";
import { isMaintenance } from "./site.js";
import { pause } from "./time.js";

const WAIT = 25;
const POLL_MILLISECONDS = 2000;
const LAPSE_MILLISECONDS = 60_000;

export const readTicket = (signal) => get("/queue", { signal });

/** Waits for an opponent and gives the game's id. If `signal` aborts first, or another tab stops, gives null. */
export async function findGame(ruleset, signal) {
  // Left alone, a ticket can be paired for some seconds more, and the game would be lost unseen.
  const withdraw = () => send("DELETE", "/queue", { keepalive: true }).catch(() => {});
  const line = new Line(true);
  addEventListener("pagehide", withdraw);
  try {
    return await waitInQueue(ruleset, line, signal);
  } finally {
    removeEventListener("pagehide", withdraw);
    line.release();
  }
}

async function waitInQueue(ruleset, line, signal) {
  // Never aborted: a request to join that was still on its way could overtake the one to leave.
  const enter = () => call("PUT", "/queue", { body: { ruleset }, repeatable: true, isFinal: isMaintenance });
  let ticket = await enter();
  const earlier = ticket.last_game;
  try {
    while (ticket.status === "waiting") {
      const heardAt = Date.now();
      if (!line.held) await pause(POLL_MILLISECONDS, signal);
      ticket = await get("/queue", { query: { wait: line.held ? WAIT : 0 }, signal });
      if (ticket.last_game !== earlier) return ticket.last_game;
      // A ticket lapses while we cannot reach the server. One that is idle sooner was withdrawn on purpose.
      if (ticket.status === "idle" && Date.now() - heardAt >= LAPSE_MILLISECONDS) ticket = await enter();
    }
  } catch (error) {
    // Leaving can come too late, and the game must then be played.
    ticket = await call("DELETE", "/queue", { repeatable: signal.aborted });
    if (!signal.aborted && ticket.status !== "matched") throw error;
  }
  return ticket.status === "matched" ? ticket.game : null;
}
