// What the operator has set: who can sign up, guests, visitors, an announcement, maintenance and mail.

import { ONCE, client } from "./client.js";
import { Watched } from "./watched.js";

export const site = new Watched({
  sign_ups: "open",
  guests: "on",
  visitors: "on",
  announcement: "",
  maintenance: "off",
  mail: false,
});

/** If the server cannot be reached, what it last said stands. */
export async function readSite() {
  const now = await client.site(ONCE).catch(() => null);
  if (now && JSON.stringify(now) !== JSON.stringify(site.value)) site.set(now);
}

/** For a request that starts a game. An overload soon passes, but maintenance has the same code and may not. */
export async function isMaintenance(problem) {
  if (problem.code !== "unavailable") return false;
  await readSite();
  return site.value.maintenance === "on";
}
