// The matches of one round or of one player, which is how a tournament of any size can be read.

import { readMatches } from "../api/tournaments.js";
import { wentBySeed } from "../rules/tournament.js";
import { button, menu } from "../ui/controls.js";
import { h, redrawer, set } from "../ui/dom.js";
import { keep, keepFilters, recall } from "../ui/history.js";
import { empty } from "../ui/lists.js";
import { report } from "../ui/messages.js";
import { count } from "../ui/words.js";
import { entrantLink, entrantName, nameIn, roundName } from "./words.js";

const AT_A_TIME = 50;

export const isLive = (match) => match.status === "running" && match.live_games.length > 0;

/** Where to see a match: in its only game, or on the page that lists its games. Null if it has none. */
export function addressOf(tournament, { games, round, players }) {
  const someone = players.find(Boolean);
  if (games.length > 1 && someone) return `#/tournaments/${tournament.id}/rounds/${round}/${someone}`;
  return games.length ? `#/games/${games[0]}` : null;
}

/** A link's name, for a list that has many such links. */
export const meeting = (match) => match.players.map((username) => entrantName(username, nameIn(match, username))).join(" against ");

export function stateOf(match) {
  if (match.players.length === 1) return "A bye";
  if (isLive(match)) return `${count(match.live_games.length, "game")} being played`;
  if (match.status !== "finished") return match.status === "running" ? "Waiting for a game" : "Not finished";
  const ruled = match.set_by_organiser ? ", as the organiser ruled" : "";
  if (match.winner_seed === null) return `${match.points[0] ? "Level" : "Nobody won"}${ruled}`;
  const how = match.walkover ? " by a walkover" : wentBySeed(match) ? " as the better seed" : "";
  return `${entrantName(match.winner, nameIn(match, match.winner))} won${how}${ruled}`;
}

export function matchLink(tournament, match, attributes) {
  const href = addressOf(tournament, match);
  const verb = isLive(match) ? "Watch" : match.games.length > 1 ? "Games" : "Review";
  return href && h("a", { href, "aria-label": `${verb}: ${meeting(match)}`, ...attributes }, verb);
}

/** `refresh` reads the whole page again, after a change of what is asked for. */
export function matchesView(refresh) {
  let chosen = recall("filters") ?? {};
  const [rounds, players] = [menu("Round", "round", chosen.round), menu("Player", "player", chosen.player)];
  const list = h("div");
  const redraw = redrawer(list);
  let most = recall("matches") ?? AT_A_TIME;
  const showUpTo = (number) => {
    most = number;
    keep("matches", most);
    chosen = keepFilters(filters);
    return refresh();
  };
  const onchange = () => showUpTo(AT_A_TIME).catch(report);
  const filters = h("form", { class: "menus", onchange }, rounds.element, players.element);
  const element = h("section", null, h("h2", null, "Matches"), filters, list);

  async function load(tournament, standings, options) {
    const numbers = Array.from({ length: tournament.round }, (_, index) => index + 1);
    const named = standings.filter((row) => row.username).map(({ username, name }) => [username, name ?? username]);
    const { compare } = Intl.Collator();
    set(rounds.element, { hidden: tournament.format === "arena" });
    rounds.offer([
      ["", chosen.player ? "All" : "Latest"],
      ...numbers.map((one) => [one, roundName(tournament, one)]),
    ]);
    players.offer([["", "Everyone"], ...named.sort(([, a], [, b]) => compare(a, b))]);
    const { round, player } = Object.fromEntries(new FormData(filters));
    const filter = player ? { player, ...(round && { round }) } : { round: round || tournament.round };
    const order = tournament.format === "arena" ? "newest" : "oldest";
    const { matches, more } = await readMatches(tournament.id, { ...filter, order }, { most, ...options });
    const rows = () => matches.map((match) => matchRow(tournament, match));
    redraw([matches, more], () => [
      matches.length ? h("ul", { class: "games" }, rows()) : empty("No match has been paired."),
      more && button("Show more", () => showUpTo(most + AT_A_TIME)),
    ]);
  }

  return { element, load };
}

/** `actions` stand in for the link to its games. */
export function matchRow(tournament, match, actions) {
  const [first, second] = match.players.map((username) => entrantLink(username, nameIn(match, username)));
  const score = second && h("span", { class: "tag" }, match.score.join("–"));
  return h(
    "li",
    null,
    h(
      "div",
      null,
      h("p", null, h("strong", null, first), second && [" ", score, " ", h("strong", null, second)]),
      h("small", null, `${roundName(tournament, match.round)} · ${stateOf(match)}`),
    ),
    actions ?? matchLink(tournament, match, { class: "button" }),
  );
}
