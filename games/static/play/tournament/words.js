// A tournament in plain words.

import { isSlow } from "../rules/game.js";
import { MINUTES_A_GAME_OF_PEOPLE, MOST_ENTRANTS, MOST_GAMES, sizeOf } from "../rules/tournament.js";
import { h } from "../ui/dom.js";
import { playerLink } from "../ui/lists.js";
import { rulePhrases } from "../ui/terms.js";
import { count, duration, label } from "../ui/words.js";

export const KINDS = { human: "People", bot: "Bots", any: "People and bots" };

/** @type {(username: ?string, name?: ?string) => string} `name` is a managed member's. */
export const entrantName = (username, name) => name ?? username ?? "Former player";

/** @type {(username: ?string, name?: ?string) => HTMLElement | string} */
export const entrantLink = (username, name) => (username ? playerLink(username, name) : entrantName(username));

/** @type {(match: object, username: ?string) => ?string | undefined} A managed member's, from a match of theirs. */
export const nameIn = ({ players, names }, username) => names?.[players.indexOf(username)];

const CANCELLATIONS = {
  organiser: " by its organiser",
  staff: " by the staff",
  too_few_entrants: ": it had fewer than two entrants when it was due to start",
  organiser_gone: ": its organiser’s account has gone",
  club_closed: ": its club was closed",
  never_started: ": nobody started it within 90 days",
};

/** @param {object} tournament One that was cancelled. */
export function whyCancelled({ cancellation, started_at: started }) {
  const kept = started ? " The results so far are kept." : "";
  return `This tournament was cancelled${CANCELLATIONS[cancellation] ?? ""}.${kept}`;
}

/** @param {object} tournament One that is paused. */
export function whyPaused({ pause: { by, note } }) {
  const who = { organiser: "The organiser has paused it", staff: "The staff have paused it" }[by];
  return who ? `${who}${note ? `: “${note}”` : "."}` : note;
}

const TIE_BREAKS = {
  withdrawn: "by staying in",
  win_share: "on the share of games won",
  buchholz: "on Buchholz, the opponents’ points",
  sonneborn_berger: "on Sonneborn–Berger, the beaten opponents’ points",
  mean_shots: "on fewer shots to win",
  seed: "as the better seed",
};

/** @param {string} tieBreak A standing's `ahead_on`. */
export const ahead = (tieBreak) => `ahead ${TIE_BREAKS[tieBreak] ?? `on ${label(tieBreak)}`}`;

export function roundName({ format, rounds }, round) {
  if (format === "arena") return "Arena";
  const lastRounds = format === "knockout" ? ["Final", "Semi-finals", "Quarter-finals"] : [];
  return lastRounds[rounds - round] ?? `Round ${round}`;
}

/** 2.5 as "2½". */
export const pointsOf = (points) => (points % 1 === 0.5 ? `${Math.floor(points) || ""}½` : String(points));

export function stageTag({ status, format, paused, round, rounds }) {
  const stage = format === "arena" ? "Under way" : `Round ${round} of ${rounds}`;
  if (paused) return h("span", { class: "tag due" }, "Paused");
  if (status === "running") return h("span", { class: "tag due" }, stage);
  return h("span", { class: status === "open" ? "tag good" : "tag" }, label(status));
}

export function factsOf(tournament) {
  const { format, minutes, repeat, kind, entrants, visibility, rated } = tournament;
  const when = [minutes && count(minutes, "minute"), repeat && label(repeat)];
  const facts = [label(format), ...when, ...rulePhrases(tournament), KINDS[kind], count(entrants, "entrant")];
  return [...facts, rated && "Rated", tournament.club ? "For the club" : visibility === "private" && "Private"].filter(Boolean).join(" · ");
}

/** How many games that many entrants would play, and for how long. */
export function forecast(settings, entrants) {
  const most = MOST_ENTRANTS[settings.format];
  if (entrants > most) return `This format takes at most ${count(most, "entrant")}.`;
  if (settings.format === "arena") {
    return `Entrants come and go, and play as many games as they can. A game of people takes about ${MINUTES_A_GAME_OF_PEOPLE} minutes.`;
  }
  const size = sizeOf(settings, entrants);
  if (size.budget > MOST_GAMES) {
    const games = `${count(entrants, "entrant")} could need ${count(size.budget, "game")}`;
    return `${games}, and the limit is ${count(MOST_GAMES, "game")}. Entries would close before that many.`;
  }
  const [people, bots] = [size.secondsForPeople, size.secondsForBots].map(duration);
  const time = { human: people, bot: bots, any: `${people} with people, or ${bots} with only bots` };
  const games = `${size.exact ? "" : "up to "}${count(size.games, "game")} in ${count(size.rounds, "round")}`;
  const length = isSlow(settings)
    ? "A slow game can take weeks, so keep the rounds few."
    : `That takes roughly ${time[settings.kind]}.`;
  return `${count(entrants, "entrant")} play ${games}. ${length}`;
}
