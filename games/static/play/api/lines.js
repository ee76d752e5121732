// Over HTTP/1.1 a browser has six connections to a host, for all its tabs together. Streams and held requests
// share four of them, so that a move always gets through. Each tab writes its claims where the others read them.

import { forBrowser, randomKey } from "./storage.js";

const LINES = 4;
// A tab that crashes cannot take its claims back. The timers of a hidden one may run only once a minute.
const LEASE_MILLISECONDS = 90_000;
const RENEW_MILLISECONDS = 20_000;

const PREFIX = "lines.";
const ownName = PREFIX + randomKey();
const own = new Set();

/** A claim on a connection, until `release`. Whoever has none must make do with short requests. */
export class Line {
  id = randomKey();
  since = Date.now();
  #holding = null;

  /** A `vital` claim goes before all others, and a later one never takes its line. */
  constructor(vital) {
    this.vital = vital;
    own.add(this);
    publish();
  }

  /** Null while the claim has no line. Otherwise a signal, which aborts when the line is taken away. */
  get held() {
    return this.#holding?.signal ?? null;
  }

  grant(granted) {
    if (!granted) this.#holding?.abort();
    this.#holding = granted ? (this.#holding ?? new AbortController()) : null;
  }

  release() {
    own.delete(this);
    publish();
  }
}

const ownClaims = () =>
  [...own].map(({ id, since, vital }) => ({ id, since, rank: vital ? 0 : document.hidden ? 2 : 1 }));

function othersClaims() {
  return forBrowser.names(PREFIX).flatMap((name) => {
    const tab = forBrowser.get(name);
    if (tab?.until > Date.now()) return name === ownName ? [] : tab.claims;
    forBrowser.remove(name);
    return [];
  });
}

function publish() {
  if (own.size) forBrowser.set(ownName, { until: Date.now() + LEASE_MILLISECONDS, claims: ownClaims() });
  else forBrowser.remove(ownName);
  shareOut();
}

/** Every tab sorts the same claims in the same way, so they agree with no leader. */
function shareOut() {
  const winners = [...ownClaims(), ...othersClaims()]
    .sort((a, b) => a.rank - b.rank || a.since - b.since || (a.id < b.id ? -1 : 1))
    .slice(0, LINES);
  for (const line of own) line.grant(winners.some(({ id }) => id === line.id));
}

// A page that is closing is hidden as well, and must not renew what it has just taken back.
let closed = false;
const renew = () => closed || publish();

setInterval(renew, RENEW_MILLISECONDS);
document.addEventListener("visibilitychange", renew);
addEventListener("storage", shareOut);
addEventListener("pageshow", () => {
  closed = false;
  renew();
});
addEventListener("pagehide", () => {
  closed = true;
  forBrowser.remove(ownName);
});
