// The page's one client, from the package that the service offers to everyone at /client.js.

import { Client } from "/client.js";
import { forBrowser } from "./storage.js";
import { Watched } from "./watched.js";

export const ROOT = "/api/v1";
export const LARGEST_PAGE = 200;
const PATIENCE_SECONDS = 120;

export const token = new Watched(forBrowser.get("token"));

/** The refusal that signed this page out, if it was for a suspension. */
export const suspension = new Watched(null);

/** How many requests and follows are trying to get through again. */
export const retrying = new Watched(0);

export const client = new Client(location.origin, token.value, {
  retryFor: PATIENCE_SECONDS,
  // Someone who pressed a button too often is told so. A read or a move waits: a game may hang on it.
  isFinal: (error, { method, retryFor }) => error.status === 429 && method !== "GET" && retryFor !== Infinity,
  onToken(secret) {
    if (secret) suspension.set(null);
    token.set(secret);
  },
  // Such a token is refused even on public routes, so keeping it would lock this browser out.
  onTokenRefused(error) {
    suspension.set(error.code === "suspended" ? error : null);
    forgetToken();
  },
  onRetrying: (count) => retrying.set(count),
});

/** For a request whose sender would rather hear of a failure than wait. */
export const ONCE = { retryFor: 0 };

export function forgetToken() {
  client.token = null;
}
