// How big a tournament would be. The sums and the limits are the server's, in `games/tournaments/`.

export const MINUTES_A_GAME_OF_PEOPLE = 10;
const GAMES_A_SECOND_OF_BOTS = 2;

export const MOST_ENTRANTS = { round_robin: 128, swiss: 1024, knockout: 1024, arena: 1024 };
export const MOST_GAMES = 50_000;
const MOST_DECIDERS = 3;

export const hasEnded = ({ status }) => status === "finished" || status === "cancelled";

/**
 * @param {object} match
 * @returns {boolean} Whether it ended level, and so went to the better seed.
 */
export const wentBySeed = ({ winner_seed: winner, walkover, set_by_organiser: set, score }) =>
  winner !== null && !walkover && !set && score[0] === score[1];

function roundsFor({ format, rounds }, entrants) {
  const [allPlayAll, toFindAWinner] = [entrants - 1 + (entrants % 2), Math.ceil(Math.log2(entrants))];
  if (format === "arena") return 1;
  if (format === "round_robin") return allPlayAll;
  return format === "swiss" && rounds ? Math.min(rounds, allPlayAll) : toFindAWinner;
}

/**
 * `games` allows for one decider in a knockout match that can end level. `budget` is what the server holds
 * against `MOST_GAMES`. People play a round's matches side by side, while bots go as fast as the server does.
 */
export function sizeOf(settings, entrants) {
  const { format, games_per_match: length } = settings;
  const knockout = format === "knockout";
  const rounds = roundsFor(settings, entrants);
  const matches = knockout ? entrants - 1 : rounds * Math.floor(entrants / 2);
  const longest = knockout && length % 2 === 0 ? length + 1 : length;
  return {
    rounds,
    games: matches * longest,
    exact: !knockout || length === 1,
    budget: matches * (knockout ? length + MOST_DECIDERS : length),
    secondsForPeople: rounds * longest * MINUTES_A_GAME_OF_PEOPLE * 60,
    secondsForBots: (matches * longest) / GAMES_A_SECOND_OF_BOTS,
  };
}
