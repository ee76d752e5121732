// @ts-check
// A game that a scenario has made, and the calls that steer it.

import { Client } from "/client.js";

/** @import { Game } from "/client.js" */
/**
 * @typedef {object} Made What `POST /sandbox/games` gives.
 * @property {string} game
 * @property {number} seed
 * @property {string[]} tokens
 */
/** @typedef {{fault: string, times: number}} Pending */
/**
 * @typedef {object} Entry
 * @property {number} number
 * @property {string} at
 * @property {"request" | "reply" | "event" | "fault"} kind
 * @property {number | null} request
 * @property {string} [method]
 * @property {string} [path]
 * @property {boolean} [socket]
 * @property {any} [body]
 * @property {number} [status]
 * @property {{code: string, detail: string}} [problem]
 * @property {{text: string, page: string}} [advice]
 * @property {string} [fault]
 */
/** @typedef {{entries: Entry[], pending: Pending[], listening: number}} Traffic */

/** @param {string} [token] */
export const clientWith = (token) => new Client(location.origin, token, { retryFor: 0 });

export class Staged {
  #builder;
  #opponent;
  #lastEntry = 0;

  /** @param {Made} made */
  constructor(made) {
    this.made = made;
    this.#builder = clientWith(made.tokens[0]);
    this.#opponent = clientWith(made.tokens[1]);
  }

  /**
   * The game as each seat sees it.
   * @returns {Promise<Game[]>}
   */
  look() {
    const path = `/sandbox/games/${this.made.game}`;
    const looks = [this.#builder, this.#opponent].map((client) => client.request("GET", path));
    return /** @type {Promise<Game[]>} */ (Promise.all(looks));
  }

  /** What has happened since this was last called. */
  async newTraffic() {
    const query = { after: this.#lastEntry };
    const traffic = /** @type {Traffic} */ (
      await this.#builder.request("GET", "/sandbox/traffic", { query })
    );
    this.#lastEntry = traffic.entries.at(-1)?.number ?? this.#lastEntry;
    return traffic;
  }

  /** @param {number} seconds */
  advance(seconds) {
    return this.#builder.request("POST", `/sandbox/games/${this.made.game}/advance`, { body: { seconds } });
  }

  /**
   * @param {string} fault
   * @param {number} times
   */
  cause(fault, times) {
    return this.#builder.request("POST", "/sandbox/faults", { body: { fault, times } });
  }

  /**
   * A move of the opponent's.
   * @param {string} verb
   * @param {object} [body]
   */
  act(verb, body) {
    return this.#opponent.request("POST", `/games/${this.made.game}/${verb}`, { body });
  }

  /** A player is away from when their last stream closes. */
  async goAway() {
    const headers = { Authorization: `Bearer ${this.made.tokens[1]}`, Accept: "text/event-stream" };
    const stream = await fetch(`/api/v1/games/${this.made.game}/events`, { headers });
    await stream.body?.cancel();
  }

  /** Any request to the game will do. */
  comeBack() {
    return this.#opponent.game(this.made.game);
  }
}
