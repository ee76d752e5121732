// The address after `#` names the screen, so the server has one page to serve.

import { isSignedIn } from "../api/account.js";
import { token } from "../api/client.js";
import { readSite, site } from "../api/site.js";
import { Watched } from "../api/watched.js";
import { closeDialogs, linkButton } from "../ui/controls.js";
import { fill, h, set } from "../ui/dom.js";
import { keep, recall } from "../ui/history.js";
import { sentenceFor } from "../ui/messages.js";

/** The screen on show: `{path, title}`. */
export const shown = new Watched({ path: null, title: null });

const ID_LENGTH = 12;
// These name no player, so a site that is for its members shows them to anyone.
const OPEN_TO_VISITORS = /^\/(how-to-play|card|sign-in|sign-up|forgot-password|reset-password|confirm-email)(\?|$)/;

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
  // The browser would look for the place before the screen is there.
  main.addEventListener("click", ({ target }) => target.closest(".page a") && keep("scroll", scrollY));
  site.watch(() => visit && mustSignIn() && show());
  return show();
}

const mustSignIn = () =>
  site.value.visitors === "off" && !token.value && !OPEN_TO_VISITORS.test(location.hash.slice(1));

/** The old screen stops working at once, so a second press of what led here does nothing. */
export function go(path) {
  if (location.hash !== `#${path}`) history.pushState(null, "", `#${path}`);
  return show();
}

/** A link to signing in or up, which leads back here afterwards. */
export function andBack(path) {
  const here = location.hash.slice(1) || "/";
  const next = here.startsWith("/sign-") ? new URLSearchParams(here.split("?")[1]).get("next") : here;
  return `#${path}?${new URLSearchParams({ next: next ?? "/" })}`;
}

export async function show() {
  const first = !visit;
  visit?.abort();
  closeDialogs();
  const { signal } = (visit = new AbortController());
  // The site may have opened to visitors since it was last read.
  if (!first && mustSignIn()) await readSite();
  if (signal.aborted) return;
  if (mustSignIn()) history.replaceState(null, "", andBack("/sign-in"));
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
    // The site may have closed to visitors since it was last read. If so, that leads on to signing in.
    if (error.code === "not_authenticated") await readSite();
    if (!signal.aborted) content = failedScreen(error);
  }
  if (signal.aborted) return;
  fill(main, content);
  set(main, { "aria-busy": null, inert: null });
  shown.set({ path, title: main.querySelector("h1").dataset.title ?? main.querySelector("h1").textContent });
  if (!first) focusHeading();
  focusBoard();
  if (recall("scroll")) scrollTo(0, recall("scroll"));
  keep("scroll", undefined);
}

/** Puts a keyboard or a screen reader at the top of what has just appeared. */
export function focusHeading({ scroll = true } = {}) {
  const heading = main.querySelector("h1");
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
  if (scroll) scrollTo(0, 0);
}

/** The board in play takes the keys, but no square is chosen yet: a stray Enter must not fire. */
export function focusBoard() {
  main.querySelector("[data-in-play] [role='grid']")?.focus({ preventScroll: true });
}

/**
 * In place of the screen that could not be shown.
 * @param {Error & {code?: string}} error
 * @returns {HTMLElement}
 */
export function failedScreen(error) {
  // To anyone but its members, what is a club's looks like nothing at all.
  if (error.code === "not_found" && !isSignedIn() && /^#\/(tournaments|series|clubs)\//.test(location.hash)) {
    return deadEnd(
      `${sentenceFor(error)} If it is for a class or a club of yours, sign in to see it.`,
      linkButton("Sign in", andBack("/sign-in"), "primary"),
    );
  }
  const [, game] = location.hash.match(/^#\/games\/([\w-]+)/) ?? [];
  if (!game || error.code !== "not_found") return deadEnd(sentenceFor(error));
  if (game.length !== ID_LENGTH) return deadEnd("This link is not complete. Copy the whole of it.");
  // To anyone but its players, a private game looks like none at all.
  const taken =
    "A private game is shown only to its two players. If you were sent this link to play, someone else has taken the seat: ask for a new one.";
  if (isSignedIn()) return deadEnd(taken);
  return deadEnd(
    `${taken} If the game is yours, or you were challenged by name, sign in to see it.`,
    linkButton("Sign in", andBack("/sign-in"), "primary"),
  );
}

export function deadEnd(sentence, wayOut = linkButton("Back to harbour", "#/", "primary")) {
  return h(
    "div",
    { class: "card narrow centred" },
    h("h1", null, "Run aground"),
    h("p", null, sentence),
    wayOut,
  );
}
