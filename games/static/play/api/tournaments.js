// Reading a tournament's matches, a part at a time.

import { account } from "./account.js";
import { LARGEST_PAGE, client } from "./client.js";

/** Gives `{matches, more}`. `filter` is the query of `client.matches`. */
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
 * played, if there is one. A round's pairings are read again only after a correction.
 * @returns {(tournament: object, standings: object[], options: object) => Promise<object | undefined>}
 */
export function whoRests() {
  let known = {};
  return async ({ id, format, status, round, correction }, standings, options) => {
    if (status !== "running" || !["swiss", "round_robin"].includes(format)) return undefined;
    if (known.round !== round || known.correction !== correction) {
      known = { round, correction, ...(await readMatches(id, { round }, options)) };
    }
    const opponents = (seed) => known.matches.find(({ seeds }) => seeds.includes(seed))?.seeds.length - 1;
    // In a Swiss they have a match alone, and in a round robin none.
    const rests = ({ seed }) => (format === "swiss" ? opponents(seed) === 0 : !opponents(seed));
    return standings.find((row) => !row.withdrawn && !row.sitting_out && rests(row));
  };
}

/**
 * Gives `read(tournament, options)`, for all its matches from round `first` on. A match lists every one of its
 * games, so a round that has ended is read again only after a correction.
 */
export function roundsFrom(first) {
  let known = [];
  let unsettled = first;
  let lastCorrection;
  return async ({ id, round, correction }, options) => {
    if (correction !== lastCorrection) unsettled = first;
    const rounds = Array.from({ length: round - unsettled + 1 }, (_, index) => ({
      round: unsettled + index,
    }));
    const filters = unsettled === 1 ? [{}] : rounds;
    const fresh = await Promise.all(filters.map((filter) => readMatches(id, filter, options)));
    known = [...known.filter((match) => match.round < unsettled), ...fresh.flatMap(({ matches }) => matches)];
    [unsettled, lastCorrection] = [Math.max(first, round), correction];
    return known;
  };
}
