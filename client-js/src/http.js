// Addresses, and reading what comes back over HTTP.

import * as errors from "./errors.js";

export const API = "/api/v1";
/** Asks for a shot to be answered without its game. */
export const MINIMAL = { Prefer: "return=minimal" };

const REFUSALS = new Map(
  Object.values(errors).flatMap((kind) => ("code" in kind ? [[kind.code, kind]] : [])),
);

/**
 * The service's root, from its address with or without the API's path. `host:port` means HTTP.
 * @param {string | URL} typed
 */
export function serverUrl(typed) {
  const text = String(typed ?? "").trim();
  const whole = text.includes("://") ? text : `http://${text}`;
  if (!/^https?:\/\/[^/]/i.test(whole)) {
    throw new TypeError(`"${text}" is not a server's address. Give one like http://127.0.0.1:8000.`);
  }
  const { origin, pathname } = new URL(whole);
  return origin + pathname.replace(/(\/api\/v1)?\/*$/, "");
}

/**
 * Puts `ids` in the places that a route has for them, where none can change which route it is.
 * @param {string} template Such as `/games/{game_id}`.
 * @param {string[]} ids
 */
export function fillPath(template, ids) {
  const left = [...ids];
  return template.replaceAll(/\{(\w+)\}/g, (_, name) => {
    const id = left.shift();
    if (typeof id !== "string" || /^[.\s]*$/.test(id)) {
      throw new TypeError(`${JSON.stringify(id)} is not a ${name.replace("_", " ")}.`);
    }
    return encodeURIComponent(id.trim());
  });
}

/**
 * What is null or left out is for the server to choose.
 * @param {string} path
 * @param {object} [query]
 */
export function withQuery(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null);
  const search = new URLSearchParams(
    given.map(([name, value]) => [name, value instanceof Date ? value.toISOString() : String(value)]),
  );
  return given.length ? `${path}${path.includes("?") ? "&" : "?"}${search}` : path;
}

/**
 * The error for a reply that is not a success, or null if neither the service nor its proxy would give it.
 * @param {number} status
 * @param {any} body
 * @param {string | null} [retryAfter] The header.
 * @returns {errors.ApiError | null}
 */
export function refusalOf(status, body, retryAfter) {
  const told = typeof body?.code === "string" ? body : fromProxy(status);
  if (!told) return null;
  const problem = { retry_after: secondsIn(retryAfter ?? ""), ...told, status };
  return new (REFUSALS.get(told.code) ?? errors.ApiError)(problem);
}

/** @param {number} status */
function fromProxy(status) {
  const code = { 408: "request_timeout", 429: "rate_limited" }[status] ?? (status >= 500 && "unavailable");
  return code && { code, detail: `The service is not available just now (${status}).` };
}

/** @param {string} retryAfter A number of seconds, or a date. */
function secondsIn(retryAfter) {
  const seconds = /^[\d.]*$/.test(retryAfter)
    ? Number(retryAfter)
    : (Date.parse(retryAfter) - Date.now()) / 1000;
  return seconds > 0 ? Math.ceil(seconds) : 0;
}

/**
 * Each whole line of a body, as it arrives.
 * @param {Response} response
 * @returns {AsyncGenerator<string, void>}
 */
export async function* linesOf(response) {
  if (!response.body) return;
  const [reader, decoder] = [response.body.getReader(), new TextDecoder()];
  let unfinished = "";
  for (;;) {
    const { done, value } = await reader.read().catch((cause) => {
      throw new errors.Unreachable("The connection broke.", { cause });
    });
    if (done) return;
    const lines = (unfinished + decoder.decode(value, { stream: true })).split("\n");
    unfinished = lines.pop() ?? "";
    yield* lines;
  }
}

/** For `Idempotency-Key`, and the like. `crypto.randomUUID` is missing from pages on plain HTTP. */
export const randomKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
