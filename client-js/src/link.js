// The connection to one server: its token, its clock, its socket, and which requests are sent again.

import { BadReply, SeaBattleError, Unreachable } from "./errors.js";
import { API, fillPath, linesOf, refusalOf, serverUrl, withQuery } from "./http.js";
import { Socket } from "./socket.js";
import { Clock, TimeLimit, backOff, pause } from "./time.js";

/** @import { Routes } from "../types/models.js" */

/**
 * @template {keyof Routes} R
 * @typedef {NonNullable<Routes[R]["parameters"]["query"]>} Query
 */
/**
 * @template {keyof Routes} R
 * @typedef {Routes[R] extends {requestBody?: {content: {"application/json": infer B}}} ? B : never} Body
 */
/**
 * @template Response
 * @typedef {Response extends {content: {"application/json": infer B}} ? B : void} JsonOf
 */
/**
 * @template {keyof Routes} R
 * @typedef {JsonOf<Routes[R]["responses"][keyof Routes[R]["responses"] & (200 | 201 | 202 | 204)]>} Reply
 */

/**
 * Asked before a request is sent again. True ends the tries, and the error is thrown.
 * @callback IsFinal
 * @param {SeaBattleError} error
 * @param {{method: string, retryFor: number}} request
 * @returns {boolean | Promise<boolean>}
 */
/**
 * @typedef {object} CallOptions
 * @property {AbortSignal} [signal] Gives the call up.
 * @property {number} [retryFor] For how many seconds a request may go on failing.
 * @property {IsFinal} [isFinal]
 */
/**
 * @typedef {object} ClientOptions
 * @property {number} [retryFor] For how many seconds a request may go on failing. By default 60.
 * @property {number} [timeout] After how many seconds a silent request or socket is dead. By default 20.
 * @property {IsFinal} [isFinal]
 * @property {(new (url: string) => any) | null} [WebSocket] In place of the platform's. Null means streams.
 * @property {(token: string | null) => void} [onToken] Told when the token changes.
 * @property {(error: SeaBattleError) => void} [onTokenRefused] Told when the token turns out to be of no use.
 * @property {(count: number) => void} [onRetrying] Told how many calls are trying to get through again.
 */
/**
 * @typedef {object} Sending
 * @property {string[]} [ids] What goes in the route's path.
 * @property {Record<string, string>} [headers]
 * @property {boolean} [repeatable] Whether carrying it out twice does no harm. By default only for a GET.
 * @property {boolean} [anonymous] Without the token, since a revoked one is refused on any route.
 * @property {boolean} [bySocket] Over the socket, if that is open.
 * @property {boolean} [keepalive] Even if the page closes.
 */
/** @typedef {CallOptions & Sending & {query?: any, body?: unknown}} Request */

const LONGEST_WAIT = 30;
const SOCKET_SHUNNED_SECONDS = 30;

export class Link {
  clock = new Clock();
  #options;
  #closing = new AbortController();
  /** @type {Set<TimeLimit>} */
  #running = new Set();
  /** @type {string | null} */
  #token;
  /** @type {Socket | null} */
  #socket = null;
  #noSocketUntil = 0;
  #retrying = 0;
  #hasAnswered = false;

  /**
   * @param {string | URL} url
   * @param {string | null} token
   * @param {ClientOptions} options
   */
  constructor(url, token, options) {
    this.url = serverUrl(url);
    this.retryFor = options.retryFor ?? 60;
    this.timeout = options.timeout ?? 20;
    this.#options = options;
    this.#token = checked(token);
  }

  get token() {
    return this.#token;
  }

  set token(token) {
    if (checked(token) === this.#token) return;
    this.#token = checked(token);
    // A socket speaks for the token that it was opened with.
    this.#socket?.close();
    this.#options.onToken?.(this.#token);
  }

  close() {
    this.#closing.abort();
    for (const task of this.#running) task.end();
    this.#socket?.close();
  }

  /**
   * Something that lasts until `signal` aborts or the client closes, unless its own `end` comes first.
   * @param {AbortSignal} [signal]
   */
  begin(signal) {
    const task = new TimeLimit(Infinity, signal);
    this.#running.add(task);
    task.signal.addEventListener("abort", () => this.#running.delete(task));
    if (this.#closing.signal.aborted || task.signal.aborted) task.end();
    return task;
  }

  /**
   * A route's reply, with the types that the schema gives it.
   * @template {keyof Routes} R
   * @param {R} route
   * @param {CallOptions & Sending & {query?: Query<R>, body?: Body<R>}} [request]
   * @returns {Promise<Reply<R>>}
   */
  async send(route, request = {}) {
    const [method, template] = route.split(" ");
    return this.sendTo(method, fillPath(template, request.ids ?? []), request);
  }

  /**
   * The JSON of the reply, or undefined if it has none.
   * @param {string} method
   * @param {string} path
   * @param {Request} request
   * @returns {Promise<any>}
   */
  sendTo(method, path, request) {
    const seconds = this.timeout + Math.min(request.query?.wait ?? 0, LONGEST_WAIT);
    return this.#retry(method, request, async (signal) => {
      const limit = new TimeLimit(seconds, signal);
      try {
        const reply = await this.#exchange(method, path, { ...request, signal: limit.signal });
        this.#hasAnswered = true;
        this.clock.set(reply?.server_time ?? reply?.game?.server_time);
        return reply;
      } finally {
        limit.end();
      }
    });
  }

  /**
   * A whole download, which may take any time.
   * @param {string} path
   * @param {Request} request
   * @returns {Promise<Blob>}
   */
  download(path, request) {
    return this.#retry("GET", request, async (signal) => {
      const response = await this.open("GET", path, { ...request, signal });
      return response.blob().catch(this.#unreachable);
    });
  }

  /**
   * The JSON on each line of a download. Once it has begun it is not tried again, which would repeat lines.
   * @template {keyof Routes} R
   * @param {R} route
   * @param {CallOptions & Sending & {query?: Query<R>}} request
   * @returns {AsyncGenerator<any, void>}
   */
  async *lines(route, request) {
    const path = fillPath(route.split(" ")[1], request.ids ?? []);
    const task = this.begin(request.signal);
    try {
      const open = () => this.open("GET", path, { ...request, signal: task.signal });
      for await (const line of linesOf(await this.#retry("GET", request, open))) yield this.parse(line);
    } catch (error) {
      this.#throwIfGivenUp(request.signal);
      throw error;
    } finally {
      task.end();
    }
  }

  /**
   * One try over HTTP. Gives a success, whose body is still to be read.
   * @param {string} method
   * @param {string} path
   * @param {Request} request
   * @returns {Promise<Response>}
   */
  async open(method, path, { query, body, headers, signal, keepalive, anonymous }) {
    const token = anonymous ? null : this.#token;
    const response = await fetch(this.url + API + withQuery(path === "/" ? "" : path, query), {
      method,
      signal,
      keepalive,
      cache: "no-store",
      // The API never redirects, and following a redirect would turn a POST into a GET.
      redirect: "manual",
      body: JSON.stringify(body),
      headers: {
        ...(body !== undefined && { "Content-Type": "application/json" }),
        ...(token && { Authorization: `Bearer ${token}` }),
        ...headers,
      },
    }).catch(this.#unreachable);
    if (response.ok) return response;
    const told = await response.json().catch(() => null);
    const error = refusalOf(response.status, told, response.headers.get("Retry-After"));
    this.#noteRefusal(error, token);
    throw error ?? this.strangeReply(`answered ${response.status || "with a redirect"}`);
  }

  /**
   * @param {string} text
   * @returns {any}
   */
  parse(text) {
    try {
      return JSON.parse(text);
    } catch {
      throw this.strangeReply("did not answer with JSON");
    }
  }

  /**
   * If the service has answered at this address before, something is only in the way, such as a hotel's wifi.
   * @param {string} what
   */
  strangeReply(what) {
    const message = `${this.url} ${what}.`;
    return this.#hasAnswered ? new Unreachable(message) : new BadReply(`${message} Check the address.`);
  }

  /** The socket, which may still be opening, or null if there is none to be had. */
  socket() {
    const { WebSocket = globalThis.WebSocket } = this.#options;
    if (this.#socket && !this.#socket.closed) return this.#socket;
    if (!WebSocket || Date.now() < this.#noSocketUntil) return null;
    const token = this.#token;
    this.#socket = new Socket(WebSocket, `${this.url.replace("http", "ws")}${API}/socket`, {
      token,
      clock: this.clock,
      timeout: this.timeout,
      onRefusal: (error) => this.#noteRefusal(error, token),
    });
    return this.#socket;
  }

  /** For when HTTP has got through and a socket has not. */
  shunSocket() {
    this.#noSocketUntil = Date.now() + SOCKET_SHUNNED_SECONDS * 1000;
  }

  /** @param {1 | -1} change */
  countRetrying(change) {
    this.#retrying += change;
    this.#options.onRetrying?.(this.#retrying);
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {Request & {signal: AbortSignal}} request
   */
  async #exchange(method, path, request) {
    const { query, body, headers, signal, bySocket } = request;
    if (bySocket && this.#socket?.open && !this.#socket.stalled) {
      return this.#socket.request({ method, path: withQuery(path, query), body, headers }, signal);
    }
    const text = await (await this.open(method, path, request)).text().catch(this.#unreachable);
    return text ? this.parse(text) : undefined;
  }

  /**
   * @template T
   * @param {string} method
   * @param {Request} request
   * @param {(signal: AbortSignal) => Promise<T>} attempt
   * @returns {Promise<T>}
   */
  async #retry(
    method,
    { signal, retryFor = this.retryFor, repeatable = method === "GET", isFinal },
    attempt,
  ) {
    const task = this.begin(signal);
    let [failures, giveUpAt] = [0, Infinity];
    try {
      for (;;) {
        this.#throwIfGivenUp(signal);
        try {
          return await attempt(task.signal);
        } catch (error) {
          this.#throwIfGivenUp(signal);
          if (!(error instanceof SeaBattleError && error.temporary)) throw error;
          const changedNothing = error.status === 408 || error.status === 429;
          const rest = Math.max(error.retryAfter, backOff(failures + 1));
          giveUpAt = Math.min(giveUpAt, Date.now() + retryFor * 1000);
          if (!(repeatable || changedNothing) || Date.now() + rest * 1000 > giveUpAt) throw error;
          for (const ask of [this.#options.isFinal, isFinal]) {
            if (await ask?.(error, { method, retryFor })) throw error;
          }
          if (++failures === 1) this.countRetrying(1);
          await pause(rest, task.signal);
        }
      }
    } finally {
      task.end();
      if (failures) this.countRetrying(-1);
    }
  }

  /** @param {AbortSignal} [signal] */
  #throwIfGivenUp(signal) {
    signal?.throwIfAborted();
    this.#closing.signal.throwIfAborted();
  }

  /**
   * @param {SeaBattleError | null} error
   * @param {string | null} sentWith
   */
  #noteRefusal(error, sentWith) {
    const useless = error?.code === "not_authenticated" || error?.code === "suspended";
    if (useless && sentWith && sentWith === this.#token) this.#options.onTokenRefused?.(error);
  }

  /** @type {(cause: unknown) => never} */
  #unreachable = (cause) => {
    throw new Unreachable(`No answer from ${this.url}.`, { cause });
  };
}

/** @param {string | null} token */
function checked(token) {
  const word = token?.trim() || null;
  if (word && !/^[!-~]+$/.test(word))
    throw new TypeError("That is not a token: a token is one word of ASCII.");
  return word;
}
