/** The server's clock, which deadlines are on. This device's may be minutes out. */
export class Clock {
  #offset = 0;

  /** @param {unknown} serverTime A reply's `server_time`, if it has one. */
  set(serverTime) {
    if (typeof serverTime === "string") this.#offset = Date.parse(serverTime) - Date.now();
  }

  /**
   * An event shows that the server's time has come this far. A sandbox's can jump.
   * @param {string} time
   */
  reached(time) {
    if (this.secondsUntil(time) > 0) this.set(time);
  }

  now() {
    return new Date(Date.now() + this.#offset);
  }

  /** @param {string} time */
  secondsUntil(time) {
    return (Date.parse(time) - this.now().getTime()) / 1000;
  }
}

/**
 * A signal that aborts when one of `signals` does, or when its time is up. `AbortSignal.any` would do, but in
 * Node it leaks, and lets an `AbortSignal.timeout` be collected before it fires.
 */
export class TimeLimit {
  #controller = new AbortController();
  #abort = () => this.#controller.abort();
  #signals;
  /** @type {number | undefined} */
  #timer;
  signal = this.#controller.signal;

  /**
   * @param {number} seconds
   * @param {(AbortSignal | undefined)[]} signals
   */
  constructor(seconds, ...signals) {
    this.#signals = signals;
    for (const signal of signals) signal?.addEventListener("abort", this.#abort);
    if (signals.some((signal) => signal?.aborted)) this.#abort();
    this.restart(seconds);
  }

  /** @param {number} seconds */
  restart(seconds) {
    clearTimeout(this.#timer);
    if (seconds !== Infinity) this.#timer = setTimeout(this.#abort, seconds * 1000);
  }

  /** Ends whatever still runs under it, and lets go of its timer and its signals. */
  end() {
    clearTimeout(this.#timer);
    for (const signal of this.#signals) signal?.removeEventListener("abort", this.#abort);
    this.#abort();
  }
}

/**
 * Resolves after the time, or as soon as `signal` aborts.
 * @param {number} seconds
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
export async function pause(seconds, signal) {
  if (seconds <= 0 || signal?.aborted) return;
  const limit = new TimeLimit(seconds, signal);
  await new Promise((resolve) => limit.signal.addEventListener("abort", resolve));
  limit.end();
}

/**
 * Seconds before the next try. It stays well under the shortest shot timer, and its jitter spreads out the
 * clients of a restarted server.
 * @param {number} failures
 */
export const backOff = (failures) => Math.min(0.25 * 2 ** failures, 3) * (0.5 + Math.random() / 2);
