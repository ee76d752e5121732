// What the operator has set: who can sign up, guests, an announcement and maintenance.

import { get } from "./http.js";
import { Watched } from "./watched.js";

export const site = new Watched({ sign_ups: "open", guests: "on", announcement: "", maintenance: "off" });

/** If the server cannot be reached, what it last said stands. */
export async function readSite() {
  const reply = await get("", { repeatable: false }).catch(() => null);
  if (reply?.site && JSON.stringify(reply.site) !== JSON.stringify(site.value)) site.set(reply.site);
}

/** For a request that starts a game. An overload soon passes, but maintenance has the same code and may not. */
export async function isMaintenance(problem) {
  if (problem.code !== "unavailable") return false;
  await readSite();
  return site.value.maintenance === "on";
}
