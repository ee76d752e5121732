// One WebSocket, which carries requests and follows until it breaks or has nothing left to carry.

import { Unreachable } from "./errors.js";
import { refusalOf } from "./http.js";

/** @import { ApiError } from "./errors.js" */
/** @import { Clock } from "./time.js" */

/**
 * @typedef {object} Settings
 * @property {string | null} token
 * @property {Clock} clock
 * @property {number} timeout After half this many seconds of silence it pings, and after all of them it closes.
 * @property {(error: ApiError) => void} onRefusal
 */
/**
 * @typedef {object} Conversation All that has one `id`.
 * @property {{type: string}} opening The message that begins it.
 * @property {(message: any) => void} hear
 * @property {(error: Error) => void} fail
 */

const WELCOME_SECONDS = 5;

/** The socket never opened. Either the server is down, or something on the way lets no socket through. */
export class NoSocket extends Unreachable {}

export class Socket {
  /** Whether the service has welcomed us, and the connection still stands. */
  open = false;
  closed = false;
  /** Whether it has been silent since a request and a ping. It may only be slow, so its follows are kept. */
  stalled = false;
  /** @type {WebSocket | undefined} */
  #wire;
  #settings;
  /** @type {Map<number, Conversation>} */
  #conversations = new Map();
  #lastId = 0;
  /** @type {number | undefined} */
  #watchdog;
  /** @type {number | undefined} */
  #probe;
  #lose = () => this.close(this.open ? undefined : new NoSocket("No socket could be opened."));

  /**
   * @param {new (url: string) => WebSocket} Wire
   * @param {string} url
   * @param {Settings} settings
   */
  constructor(Wire, url, settings) {
    this.#settings = settings;
    this.#watch(WELCOME_SECONDS, this.#lose);
    try {
      this.#wire = new Wire(url);
    } catch {
      // Some browsers throw for a socket that the page's policy forbids.
      this.#watch(0, this.#lose);
      return;
    }
    this.#wire.addEventListener("open", () => {
      if (this.closed) this.#wire?.close();
      else this.#say({ type: "hello", token: settings.token ?? undefined });
    });
    this.#wire.addEventListener("message", ({ data }) => this.#receive(data));
    this.#wire.addEventListener("error", this.#lose);
    this.#wire.addEventListener("close", this.#lose);
    globalThis.addEventListener?.("offline", this.#lose);
  }

  /**
   * The body of the reply.
   * @param {{method: string, path: string, body?: unknown, headers?: Record<string, string>}} request
   * @param {AbortSignal} signal
   * @returns {Promise<any>}
   */
  request(request, signal) {
    this.#probe ??= this.#expectAnswer();
    return this.#converse({ type: "request", ...request }, signal, (reply, finish) => {
      if (reply.type !== "reply") return;
      if (reply.status >= 400) throw this.#refusal(reply);
      finish(reply.body ?? undefined);
    });
  }

  /**
   * Resolves when `onEvent` returns true, for the last event of its log.
   * @param {{path: string, after?: number}} log
   * @param {AbortSignal} signal
   * @param {() => void} onOpen
   * @param {(event: any) => boolean} onEvent
   * @returns {Promise<void>}
   */
  follow(log, signal, onOpen, onEvent) {
    let begun = false;
    return this.#converse({ type: "follow", ...log }, signal, (message, finish) => {
      if (message.type === "event" && onEvent(message.event)) finish();
      if (message.type !== "reply") return;
      // The token may have been replaced a moment ago. If access is really lost, the next try is refused.
      if (begun) throw new Unreachable("The service ended the follow.");
      if (message.status >= 400) throw this.#refusal(message);
      begun = true;
      onOpen();
    });
  }

  /** @param {Error} [error] What those who still wait are told. */
  close(error = new Unreachable("The socket closed.")) {
    if (this.closed) return;
    [this.open, this.closed] = [false, true];
    clearTimeout(this.#watchdog);
    clearTimeout(this.#probe);
    globalThis.removeEventListener?.("offline", this.#lose);
    for (const { fail } of this.#conversations.values()) fail(error);
    // A browser complains in its console of closing a socket that is still connecting, so that waits to open.
    if (this.#wire?.readyState !== 0 || error instanceof NoSocket) this.#wire?.close();
  }

  /**
   * @param {{type: string}} message
   * @param {AbortSignal} signal
   * @param {(message: any, finish: (value?: any) => void) => void} hear It throws to fail.
   * @returns {Promise<any>}
   */
  #converse(message, signal, hear) {
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      /** @type {(settle: (value: any) => void) => (value: any) => void} */
      const ending = (settle) => (value) => {
        settle(value);
        signal.removeEventListener("abort", giveUp);
        this.#conversations.delete(id);
        // An idle socket would keep a Node program from ending.
        if (!this.#conversations.size) this.close();
      };
      const [finish, fail] = [ending(resolve), ending(reject)];
      const giveUp = () => {
        if (this.open && message.type === "follow") this.#say({ type: "unfollow", id });
        fail(new Unreachable("No answer came over the socket."));
      };
      const opening = { ...message, id };
      this.#conversations.set(id, { opening, fail, hear: (heard) => hear(heard, finish) });
      signal.addEventListener("abort", giveUp);
      if (signal.aborted) giveUp();
      else if (this.open) this.#say(opening);
    });
  }

  /** @param {string} data */
  #receive(data) {
    if (this.closed) return;
    let message;
    try {
      message = { ...JSON.parse(data) };
    } catch {
      this.#lose();
      return;
    }
    clearTimeout(this.#probe);
    [this.#probe, this.stalled] = [undefined, false];
    this.#settings.clock.set(message.server_time);
    if (message.type === "welcome") {
      this.open = true;
      for (const { opening } of this.#conversations.values()) this.#say(opening);
    } else if (message.type === "problem" && !this.open) {
      // Only a refused hello is final. A later problem comes with a close, and the next hello tells if it lasts.
      this.close(this.#refusal({ status: message.body?.status, body: message.body }));
    }
    if (this.open) this.#expectMore();
    const conversation = this.#conversations.get(message.id);
    try {
      conversation?.hear(message);
    } catch (error) {
      conversation?.fail(/** @type {Error} */ (error));
    }
  }

  /** A shot's timer is running, so it cannot wait as long as a follow does to learn that the socket is dead. */
  #expectAnswer() {
    const milliseconds = (this.#settings.timeout / 10) * 1000;
    const stall = () => {
      this.stalled = true;
      for (const { opening, fail } of this.#conversations.values()) {
        if (opening.type === "request") fail(new Unreachable("No answer came over the socket."));
      }
    };
    return setTimeout(() => {
      this.#say({ type: "ping" });
      this.#probe = setTimeout(stall, milliseconds);
    }, milliseconds);
  }

  /** The ping has its full time from when it is sent, since a hidden tab's timers can be a minute late. */
  #expectMore() {
    const half = this.#settings.timeout / 2;
    this.#watch(half, () => {
      this.#say({ type: "ping" });
      this.#watch(half, this.#lose);
    });
  }

  /**
   * @param {number} seconds
   * @param {() => void} then
   */
  #watch(seconds, then) {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(then, seconds * 1000);
  }

  /** @param {{status: number, body: unknown, headers?: Record<string, string>}} reply */
  #refusal({ status, body, headers }) {
    const error = refusalOf(status, body, headers?.["retry-after"]);
    if (error) this.#settings.onRefusal(error);
    return error ?? new NoSocket("The socket is not the service's.");
  }

  /** @param {object} message */
  #say(message) {
    if (this.#wire?.readyState === 1) this.#wire.send(JSON.stringify(message));
  }
}
