// The address after `#` names the screen, so the server has one page to serve.

import { Watched } from "../api/watched.js";
import { linkButton } from "../ui/controls.js";
import { fill, h, set } from "../ui/dom.js";
import { sentenceFor } from "../ui/messages.js";

/** The screen on show: `{path, title}`. */
export const shown = new Watched({ path: null, title: null });

const main = document.querySelector("main");
let routes;
let visit;

/**
 * `table` pairs a pattern with a screen: an async function of `{parts, query, signal}` that gives what to
 * show. `signal` aborts when the player moves on.
 */
export function startRouter(table) {
  routes = table;
  addEventListener("hashchange", show);
  return show();
}

export function go(path) {
  if (location.hash === `#${path}`) show();
  else location.hash = path;
}

export async function show() {
  const first = !visit;
  visit?.abort();
  const { signal } = (visit = new AbortController());
  const [path, search] = (location.hash.slice(1) || "/").split("?");
  const [pattern, screen] = routes.find(([candidate]) => candidate.test(path)) ?? [];
  // The old screen stays in view until the new one is ready, but it no longer works.
  set(main, { "aria-busy": "true", inert: true });
  let content;
  try {
    content = screen
      ? await screen({ parts: path.match(pattern).slice(1), query: new URLSearchParams(search), signal })
      : deadEnd("There is no such page.");
  } catch (error) {
    if (!signal.aborted) content = deadEnd(sentenceFor(error));
  }
  if (signal.aborted) return;
  fill(main, content);
  set(main, { "aria-busy": null, inert: null });
  shown.set({ path, title: main.querySelector("h1").dataset.title ?? main.querySelector("h1").textContent });
  if (!first) focusHeading();
}

/** Puts a keyboard or a screen reader at the top of what has just appeared. */
export function focusHeading() {
  const heading = main.querySelector("h1");
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
  scrollTo(0, 0);
}

export function deadEnd(sentence) {
  return h(
    "div",
    { class: "card narrow centred" },
    h("h1", null, "Run aground"),
    h("p", null, sentence),
    linkButton("Back to harbour", "#/", "primary"),
  );
}
