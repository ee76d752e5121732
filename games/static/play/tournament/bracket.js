// A knockout's last rounds, side by side. The winners at positions 2n and 2n + 1 meet at n.

import { isMe } from "../api/account.js";
import { roundsFrom } from "../api/tournaments.js";
import { wentBySeed } from "../rules/tournament.js";
import { h, redrawer, set } from "../ui/dom.js";
import { scroller } from "../ui/lists.js";
import { isLive, matchLink } from "./matches.js";
import { entrantName, nameIn, roundName } from "./words.js";

/** Sixteen matches high. Any earlier rounds are found by round or by player. */
export const ROUNDS_IN_A_BRACKET = 5;

export function bracketView({ rounds }) {
  const first = Math.max(1, rounds - ROUNDS_IN_A_BRACKET + 1);
  const frame = scroller("Rounds of the bracket");
  const element = h("section", null, h("h2", null, "Bracket"), frame);
  const redraw = redrawer(frame);
  const read = roundsFrom(first);

  async function load(tournament, standings, options) {
    const matches = await read(tournament, options);
    const numbers = Array.from({ length: rounds - first + 1 }, (_, index) => first + index);
    const out = standings.filter(({ withdrawn }) => withdrawn).map(({ seed }) => seed);
    const columns = () => numbers.map((round) => column(tournament, round, matches, out));
    set(element, { hidden: !matches.length });
    redraw([matches, out, tournament.status], () => h("div", { class: "bracket" }, columns()));
  }

  return { element, load };
}

/** `out` has the seeds of those who have withdrawn. */
function column(tournament, round, matches, out) {
  const at = (number, position) =>
    matches.find((match) => match.round === number && match.position === position);
  const place = (_, position) => {
    const match = at(round, position);
    const feeders = [0, 1].map((side) => at(round - 1, 2 * position + side));
    return h("li", null, match ? tie(tournament, match, out) : tieToCome(tournament, round, feeders, out));
  };
  const places = Array.from({ length: 2 ** (tournament.rounds - round) }, place);
  return h("div", null, h("h3", null, roundName(tournament, round)), h("ol", null, places));
}

const blank = (words) => h("p", null, h("small", null, words));

function side(match, username, { won, score, withdrawn }) {
  return h(
    "p",
    { class: [won && "won", isMe(username) && "mine"].filter(Boolean).join(" ") },
    h("span", { class: "name" }, entrantName(username, nameIn(match, username))),
    won && h("span", { class: "unseen" }, ", who went through,"),
    " ",
    withdrawn && h("small", null, "withdrawn "),
    h("span", null, score),
  );
}

function tie(tournament, match, out) {
  const bye = match.players.length === 1;
  const sides = match.seeds.map((seed, index) =>
    side(match, match.players[index], {
      won: seed === match.winner_seed,
      score: !bye && match.score[index],
      withdrawn: out.includes(seed),
    }),
  );
  return h(
    "div",
    { class: isLive(match) ? "tie live" : "tie" },
    sides,
    bye && blank("A bye"),
    wentBySeed(match) && blank("Level, so the better seed won"),
    blank([
      match.walkover && "Walkover ",
      match.set_by_organiser && "Set by the organiser ",
      matchLink(tournament, match),
    ]),
  );
}

function tieToCome(tournament, round, feeders, out) {
  const unknown = round > tournament.round && tournament.status === "running" ? "To be decided" : "Nobody";
  const sides = feeders.map((match) =>
    match?.winner_seed ? side(match, match.winner, { withdrawn: out.includes(match.winner_seed) }) : blank(unknown),
  );
  return h("div", { class: "tie" }, sides);
}
