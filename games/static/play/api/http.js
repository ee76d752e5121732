// Every request to the API starts here.

import { forBrowser } from "./storage.js";
import { backOff, pause, setClock } from "./time.js";
import { Watched } from "./watched.js";

export const ROOT = "/api/v1";
export const LARGEST_PAGE = 200;
const ANSWER_SECONDS = 20;
const PATIENCE_SECONDS = 120;

export const token = new Watched(forBrowser.get("token"));

/** How many requests and streams are trying to get through again. */
export const retrying = new Watched(0);

/** An error reply (RFC 9457). With no reply at all, `status` is 0. */
export class Problem extends Error {
  constructor({ status = 0, code = "unreachable", detail = code, errors = [], retry_after = 0 } = {}) {
    super(detail);
    Object.assign(this, { status, code, errors, retryAfter: retry_after });
  }

  /** Whether waiting may mend it. */
  get passing() {
    return [0, 408, 429].includes(this.status) || this.status >= 500;
  }
}

/** One try. Gives the `Response` if it is a success, and otherwise throws a `Problem`. */
export async function send(method, path, { body, headers, signal, keepalive, anonymous }) {
  const sentWith = anonymous ? null : token.value;
  const response = await fetch(ROOT + path, {
    method,
    signal,
    keepalive,
    cache: "no-store",
    body: body && JSON.stringify(body),
    headers: {
      ...(body && { "Content-Type": "application/json" }),
      ...(sentWith && { Authorization: `Bearer ${sentWith}` }),
      ...headers,
    },
  });
  if (response.ok) return response;
  // A proxy's error page is not JSON, and says how long to wait in the header alone.
  const told = await response.json().catch(() => ({}));
  const wait = Number(response.headers.get("Retry-After")) || 0;
  const problem = new Problem({ retry_after: wait, ...told, status: response.status });
  // Such a token is refused even on public routes, so keeping it would lock this browser out.
  const useless = ["not_authenticated", "suspended"].includes(problem.code);
  if (useless && sentWith && sentWith === token.value) token.set(null);
  throw problem;
}

/**
 * Gives the reply's JSON, or null if it has none.
 *
 * A `repeatable` request is sent again while the server cannot be reached. It may have been carried out
 * already, so only requests that the API makes safe to retry may say so. `patience` is for how many seconds,
 * and `isFinal(problem)` can end the tries sooner.
 */
export async function call(method, path, options = {}) {
  const { signal, repeatable = method === "GET", patience = PATIENCE_SECONDS, isFinal } = options;
  const giveUpAt = Date.now() + patience * 1000;
  let failures = 0;
  try {
    for (;;) {
      try {
        return await exchange(method, path, options);
      } catch (error) {
        signal?.throwIfAborted();
        const problem = error instanceof Problem ? error : new Problem();
        // Someone who pressed a button too often is told so. A read or a move waits: a game may hang on it.
        const tooOften = problem.status === 429 && method !== "GET" && patience !== Infinity;
        const outOfTime = Date.now() + problem.retryAfter * 1000 > giveUpAt;
        if (!repeatable || !problem.passing || tooOften || outOfTime) throw problem;
        if (await isFinal?.(problem)) throw problem;
        if (++failures === 1) retrying.set(retrying.value + 1);
        await pause(Math.max(problem.retryAfter * 1000, backOff(failures)), signal);
      }
    }
  } finally {
    if (failures) retrying.set(retrying.value - 1);
  }
}

async function exchange(method, path, { body, headers, signal, query, anonymous }) {
  const timeout = AbortSignal.timeout((ANSWER_SECONDS + (query?.wait ?? 0)) * 1000);
  const response = await send(method, query ? `${path}?${new URLSearchParams(query)}` : path, {
    body,
    headers,
    anonymous,
    signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
  });
  const text = await response.text();
  const reply = text ? JSON.parse(text) : null;
  const serverTime = reply?.server_time ?? reply?.game?.server_time;
  if (serverTime) setClock(serverTime);
  return reply;
}

export const get = (path, options) => call("GET", path, options);

/** The page after this one in a list. Behind a proxy, the host in `next` may not be the one that we see. */
export function nextPage(page, signal, patience) {
  const { pathname, search } = new URL(page.next);
  return get(pathname.slice(ROOT.length) + search, { signal, patience });
}

/** Every row of a list that the server keeps short. */
export async function readAll(path, options) {
  let page = await get(path, { query: { limit: LARGEST_PAGE }, ...options });
  const rows = page.results;
  while (page.next) rows.push(...(page = await nextPage(page, options.signal)).results);
  return rows;
}

/** A download, as a `Blob`. It may take any time, and is tried once. */
export async function readFile(path) {
  try {
    return await (await send("GET", path, {})).blob();
  } catch (error) {
    throw error instanceof Problem ? error : new Problem();
  }
}
