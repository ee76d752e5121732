// Over HTTP/1.1 a browser has six connections to a host, for all its tabs together. Streams and held requests
// share four of them, so that a move always gets through. Each tab writes its claims where the others read them.
// A socket needs no line, and outside a browser there are lines for all.

import { randomKey } from "./http.js";

/** @typedef {{id: string, since: number, rank: number}} Claim */

const LINES = 4;
// A tab that crashes cannot take its claims back. The timers of a hidden one may run only once a minute.
const LEASE_MILLISECONDS = 90_000;
const RENEW_MILLISECONDS = 20_000;
const PREFIX = "seabattle.lines.";

/** @type {Tab | undefined} */
let thisTab;

/** A claim on a connection, until `release`. Whoever has none must make do with short requests. */
export class Line {
  id = randomKey();
  since = Date.now();
  /** @type {AbortController | null} */
  #holding = new AbortController();

  /** @param {boolean} vital Such a claim goes before all others, and a later one never takes its line. */
  constructor(vital) {
    this.vital = vital;
    if (typeof document === "undefined") return;
    thisTab ??= new Tab();
    thisTab.lines.add(this);
    thisTab.publish();
  }

  /** Null while the claim has no line. Otherwise a signal, which aborts when the line is taken away. */
  get held() {
    return this.#holding?.signal ?? null;
  }

  /** @param {boolean} granted */
  grant(granted) {
    if (!granted) this.#holding?.abort();
    this.#holding = granted ? (this.#holding ?? new AbortController()) : null;
  }

  release() {
    thisTab?.lines.delete(this);
    thisTab?.publish();
  }
}

class Tab {
  /** @type {Set<Line>} */
  lines = new Set();
  #name = PREFIX + randomKey();
  // A page that is closing is hidden as well, and must not renew what it has just taken back.
  #closed = false;

  constructor() {
    setInterval(() => this.publish(), RENEW_MILLISECONDS);
    document.addEventListener("visibilitychange", () => this.publish());
    addEventListener("storage", () => this.#shareOut());
    for (const type of ["pageshow", "pagehide"]) {
      addEventListener(type, () => {
        this.#closed = type === "pagehide";
        this.publish();
      });
    }
  }

  publish() {
    const lease = { until: Date.now() + LEASE_MILLISECONDS, claims: this.#claims() };
    try {
      if (this.lines.size && !this.#closed) localStorage.setItem(this.#name, JSON.stringify(lease));
      else localStorage.removeItem(this.#name);
    } catch {
      // Where storage is refused, each tab counts only its own.
    }
    this.#shareOut();
  }

  /** @returns {Claim[]} */
  #claims() {
    const rank = document.hidden ? 2 : 1;
    return [...this.lines].map(({ id, since, vital }) => ({ id, since, rank: vital ? 0 : rank }));
  }

  /** @returns {Claim[]} */
  #othersClaims() {
    try {
      const others = Object.keys(localStorage).filter(
        (name) => name.startsWith(PREFIX) && name !== this.#name,
      );
      return others.flatMap((name) => {
        const lease = JSON.parse(localStorage.getItem(name) ?? "null");
        if (lease?.until > Date.now()) return lease.claims;
        localStorage.removeItem(name);
        return [];
      });
    } catch {
      return [];
    }
  }

  /** Every tab sorts the same claims in the same way, so they agree with no leader. */
  #shareOut() {
    const winners = [...this.#claims(), ...this.#othersClaims()]
      .toSorted((a, b) => a.rank - b.rank || a.since - b.since || (a.id < b.id ? -1 : 1))
      .slice(0, LINES);
    for (const line of this.lines) line.grant(winners.some(({ id }) => id === line.id));
  }
}
