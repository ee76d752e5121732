// Tournaments: making and entering them, and reading their matches a part at a time.

import { account } from "./account.js";
import { LARGEST_PAGE, client } from "./client.js";
import { isMaintenance } from "./site.js";

export const createTournament = (wish) => client.createTournament(wish);

/** `verb` is `join`, `withdraw`, `start` or `cancel`. A `username` withdraws that entrant, not the viewer. */
export function actOn(id, verb, { username = null } = {}) {
  const options = { isFinal: isMaintenance };
  if (verb === "join") return client.joinTournament(id, options);
  if (verb === "start") return client.startTournament(id, options);
  if (verb === "cancel") return client.cancelTournament(id, options);
  return username ? client.removeEntrant(id, username, options) : client.withdraw(id, options);
}

/** Gives `{matches, more}`. `filter` may have a `round` and a `player`. */
export async function readMatches(id, filter, { most = Infinity, ...options }) {
  const query = { ...filter, limit: Math.min(most, LARGEST_PAGE) };
  const listing = client.matches(id, query, options);
  let page = await listing.page();
  const matches = page.results;
  while (page.next && matches.length < most) {
    page = await listing.page(page);
    matches.push(...page.results);
  }
  return { matches, more: Boolean(page.next) };
}

/** Whether the viewer has lost their match in a knockout that goes on. */
export async function isKnockedOut({ id, format, status, entered }, options) {
  const player = account.value?.username;
  if (format !== "knockout" || status !== "running" || !entered || !player) return false;
  const { matches } = await readMatches(id, { player }, options);
  return matches.some((match) => match.status === "finished" && match.winner !== player);
}

/**
 * Gives `read(tournament, standings, options)`, for the entrant who has no opponent in the round being
 * played, if there is one. A round's pairings never change, so each is read once.
 * @returns {(tournament: object, standings: object[], options: object) => Promise<object | undefined>}
 */
export function whoRests() {
  let known = {};
  return async ({ id, format, status, round }, standings, options) => {
    if (status !== "running" || format === "knockout") return undefined;
    const staying = standings.filter(({ withdrawn }) => !withdrawn);
    if ((format === "swiss" ? staying : standings).length % 2 === 0) return undefined;
    if (known.round !== round) {
      const { matches } = await readMatches(id, { round }, options);
      known = { round, playing: new Set(matches.flatMap(({ seeds }) => (seeds.length > 1 ? seeds : []))) };
    }
    return staying.find(({ seed }) => !known.playing.has(seed));
  };
}

/**
 * Gives `read(tournament, options)`, for all its matches from round `first` on. A match lists every one of its
 * games, so a round that has ended is not read again.
 */
export function roundsFrom(first) {
  let known = [];
  let unsettled = first;
  return async ({ id, round }, options) => {
    const rounds = Array.from({ length: round - unsettled + 1 }, (_, index) => ({
      round: unsettled + index,
    }));
    const filters = unsettled === 1 ? [{}] : rounds;
    const fresh = await Promise.all(filters.map((filter) => readMatches(id, filter, options)));
    known = [...known.filter((match) => match.round < unsettled), ...fresh.flatMap(({ matches }) => matches)];
    unsettled = Math.max(first, round);
    return known;
  };
}
