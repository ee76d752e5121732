// Following a log of events: over the socket, or else as a stream, or else by asking every few seconds.

import { RateLimited, SeaBattleError, Unreachable } from "./errors.js";
import { linesOf, withQuery } from "./http.js";
import { Line } from "./lines.js";
import { NoSocket } from "./socket.js";
import { TimeLimit, backOff, pause } from "./time.js";

/** @import { Link } from "./link.js" */

/**
 * @typedef {object} Log
 * @property {string} path
 * @property {number} [after]
 * @property {boolean} [ends] Whether `game_ended` is its last event.
 * @property {boolean} [presence] False keeps a player's follow from counting as their connection.
 * @property {boolean} [vital] Whether it goes first for a browser's few connections.
 * @property {AbortSignal} [signal]
 */
/**
 * @typedef {object} Listener
 * @property {(event: any) => void} onEvent
 * @property {(since: Date | null) => void} [onBreak] Told since when the server is out of reach, and then null.
 */

// A stream writes at least every 10 seconds, so a longer silence is a connection that died unannounced.
const SILENCE_SECONDS = 15;
const POLL_SECONDS = 2;

export class Follower {
  #link;
  #log;
  #listener;
  #after;
  #ended = false;
  #failures = 0;
  #socketFailed = false;
  /** @type {Date | null} */
  #brokenAt = null;
  /** @type {Line | null} */
  #line = null;

  /**
   * @param {Link} link
   * @param {Log} log
   * @param {Listener} listener
   */
  constructor(link, log, listener) {
    this.#link = link;
    this.#log = { ...log, path: withQuery(log.path, { presence: log.presence === false ? false : null }) };
    this.#listener = listener;
    this.#after = log.after;
  }

  /**
   * Passes on each event once and in order, reconnecting as often as it takes. Resolves when the log ends or its
   * `signal` aborts. Rejects at a refusal that waiting cannot mend.
   */
  async run() {
    const task = this.#link.begin(this.#log.signal);
    try {
      while (!task.signal.aborted && !this.#ended) {
        try {
          await this.#connect(task.signal);
        } catch (error) {
          if (task.signal.aborted) return;
          if (!(error instanceof SeaBattleError && error.temporary)) throw error;
          this.#failed();
          await pause(Math.max(error.retryAfter, backOff(this.#failures)), task.signal);
        }
      }
    } finally {
      task.end();
      this.#line?.release();
      this.#recovered();
    }
  }

  /** @param {AbortSignal} signal */
  async #connect(signal) {
    this.#socketFailed = false;
    const socket = this.#link.socket();
    if (socket) {
      const opened = () => {
        this.#line?.release();
        this.#line = null;
        this.#recovered();
      };
      try {
        await socket.follow({ path: this.#log.path, after: this.#after }, signal, opened, this.#deliver);
        this.#ended = true;
        return;
      } catch (error) {
        this.#socketFailed = error instanceof NoSocket;
        const full = error instanceof RateLimited && error.limit === "follows_per_socket";
        if (!this.#socketFailed && !full) throw error;
      }
    }
    const { held } = (this.#line ??= new Line(this.#log.vital ?? false));
    await (held ? this.#stream(signal, held) : this.#poll(signal));
  }

  /**
   * Server-Sent Events through `fetch`, because `EventSource` cannot send a token.
   * @param {AbortSignal} signal
   * @param {AbortSignal} held Aborts when the connection is needed for something else.
   */
  async #stream(signal, held) {
    const limit = new TimeLimit(SILENCE_SECONDS, signal, held);
    try {
      const response = await this.#link.open("GET", this.#log.path, {
        query: { after: this.#after },
        headers: { Accept: "text/event-stream" },
        signal: limit.signal,
      });
      this.#ended = response.status === 204;
      if (this.#ended) return;
      if (!response.headers.get("Content-Type")?.startsWith("text/event-stream")) {
        throw this.#link.strangeReply("did not answer with a stream of events");
      }
      this.#gotThrough();
      for await (const line of linesOf(response)) {
        limit.restart(SILENCE_SECONDS);
        // The service writes each event's JSON on one line.
        if (line.startsWith("data:") && this.#deliver(this.#link.parse(line.slice("data:".length)))) return;
      }
      throw new Unreachable("The stream ended.");
    } catch (error) {
      if (!held.aborted) throw error;
    } finally {
      limit.end();
    }
  }

  /**
   * Asking keeps a player from being away too, but the service cannot tell when they stop.
   * @param {AbortSignal} signal
   */
  async #poll(signal) {
    const request = { query: { after: this.#after }, signal, retryFor: 0 };
    const { events } = await this.#link.sendTo("GET", this.#log.path, request);
    this.#gotThrough();
    if (!events.some(this.#deliver)) await pause(POLL_SECONDS, signal);
  }

  /** @type {(event: {id: number, type: string}) => boolean} True if it was the last. */
  #deliver = (event) => {
    if (event.id <= (this.#after ?? 0)) return false;
    this.#after = event.id;
    this.#ended = Boolean(this.#log.ends) && event.type === "game_ended";
    this.#listener.onEvent(event);
    return this.#ended;
  };

  #gotThrough() {
    if (this.#socketFailed) this.#link.shunSocket();
    this.#recovered();
  }

  /** The first failure is not worth a warning: connections also end for everyday reasons. */
  #failed() {
    if (++this.#failures === 1) this.#brokenAt = this.#link.clock.now();
    if (this.#failures !== 2) return;
    this.#link.countRetrying(1);
    this.#listener.onBreak?.(this.#brokenAt);
  }

  #recovered() {
    const warned = this.#failures > 1;
    this.#failures = 0;
    if (!warned) return;
    this.#link.countRetrying(-1);
    this.#listener.onBreak?.(null);
  }
}

/**
 * A log's events, for `for await`. Leaving the loop stops the following.
 * @param {Link} link
 * @param {Log} log
 * @returns {AsyncGenerator<any, void>}
 */
export async function* eventsOf(link, log) {
  const task = link.begin(log.signal);
  /** @type {unknown[]} */
  const waiting = [];
  /** @type {((value?: unknown) => void) | undefined} */
  let wake;
  let over = false;
  const onEvent = (/** @type {unknown} */ event) => {
    waiting.push(event);
    wake?.();
  };
  const following = new Follower(link, { ...log, signal: task.signal }, { onEvent }).run();
  const finish = () => {
    over = true;
    wake?.();
  };
  following.then(finish, finish);
  try {
    while (!task.signal.aborted) {
      if (waiting.length) yield waiting.shift();
      else if (over) return await following;
      else await new Promise((resolve) => (wake = resolve));
    }
  } finally {
    task.end();
  }
}
