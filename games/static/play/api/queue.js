// The ranked queue. A ticket is paired only while its owner keeps asking about it.

import { call, get } from "./http.js";

const WAIT = 25;

export const readTicket = (signal) => get("/queue", { signal });

/** Waits for an opponent and gives the game's id. If `signal` aborts first, gives null. */
export async function findGame(ruleset, signal) {
  // Never aborted: a request to join that was still on its way could overtake the one to leave.
  const enter = () => call("PUT", "/queue", { body: { ruleset }, repeatable: true });
  let ticket = await enter();
  const earlier = ticket.last_game;
  try {
    while (ticket.status !== "matched") {
      ticket = await get("/queue", { query: { wait: WAIT }, signal });
      if (ticket.last_game !== earlier) return ticket.last_game;
      // The ticket lapsed while we could not reach the server.
      if (ticket.status === "idle") ticket = await enter();
    }
  } catch (error) {
    // Leaving can come too late, and the game must then be played.
    ticket = await call("DELETE", "/queue", { repeatable: signal.aborted });
    if (!signal.aborted && ticket.status !== "matched") throw error;
  }
  return ticket.status === "matched" ? ticket.game : null;
}
