// The operator's announcement, and word of maintenance.

import { readSite, site } from "../api/site.js";
import { whileVisible } from "../api/time.js";
import { h, redrawer } from "../ui/dom.js";
import { shown } from "./router.js";

const REFRESH_MILLISECONDS = 10_000;
const MAINTENANCE = "The server is under maintenance, so no game can start. Games under way play on.";

export function followSite() {
  whileVisible(REFRESH_MILLISECONDS, undefined, readSite);
  shown.watch(({ path }) => path && readSite());
  document.addEventListener("visibilitychange", () => document.hidden || readSite());
}

/** A game has its own beside the board, since those at the top would push the board down. */
export function siteNotes(signal) {
  const element = h("div", { class: "site-notes", "aria-live": "polite" });
  const redraw = redrawer(element);
  site.watch(({ announcement, maintenance }) => {
    const notes = [announcement, maintenance === "on" && MAINTENANCE].filter(Boolean);
    redraw(notes, () => notes.map((note) => h("p", null, note)));
  }, signal);
  return element;
}
