// A round robin at a glance: each entrant's score against each other.

import { isMe } from "../api/account.js";
import { roundsFrom } from "../api/tournaments.js";
import { h, redrawer } from "../ui/dom.js";
import { scroller, tableOf } from "../ui/lists.js";
import { addressOf, isLive } from "./matches.js";
import { entrantName } from "./words.js";

/** More would be thousands of matches, to read and to draw. They are found by round or by player. */
export const MOST_IN_A_CROSS_TABLE = 32;

export function crossTableView() {
  const frame = scroller("Scores of each against each");
  const redraw = redrawer(frame);
  const read = roundsFrom(1);
  const key =
    "Games won and lost by the row’s player, against the player of that rank. A dot marks a live match.";

  async function load(tournament, standings, options) {
    const matches = await read(tournament, options);
    const facts = matches.map((match) => [
      match.score,
      match.points,
      match.status,
      match.games.length,
      isLive(match),
    ]);
    redraw([facts, standings.map(({ seed }) => seed)], () => crossTable(tournament, standings, matches));
  }

  return {
    element: h("section", null, h("h2", null, "Cross-table"), frame, h("p", { class: "aside" }, key)),
    load,
  };
}

function crossTable(tournament, standings, matches) {
  const between = new Map(
    matches.flatMap((match) => [match.seeds, match.seeds.toReversed()].map((seeds) => [seeds.join(), match])),
  );

  function cell(row, column) {
    const match = between.get([row.seed, column.seed].join());
    if (!match) return h("td", { class: row === column && "self" });
    const side = match.seeds.indexOf(row.seed);
    const won = match.points[side] === 1;
    const unplayed = match.walkover || match.set_by_organiser;
    const given = unplayed && (won ? "won" : match.points[side] ? "level" : "lost");
    const score = given || `${match.score[side]}–${match.score[1 - side]}`;
    const href = addressOf(tournament, match);
    const name = `${entrantName(row.username, row.name)} ${score} against ${entrantName(column.username, column.name)}`;
    const link = href && h("a", { href, "aria-label": isLive(match) ? `${name}, live` : name }, score);
    return h("td", { class: (won && "won") || (isLive(match) && "live") }, link ?? score);
  }

  const line = (row) =>
    h(
      "tr",
      { class: isMe(row.username) && "mine" },
      h(
        "th",
        { scope: "row" },
        h("small", null, row.rank),
        " ",
        h("span", { class: "name" }, entrantName(row.username, row.name)),
      ),
      standings.map((column) => cell(row, column)),
    );
  return tableOf(["Player", ...standings.map(({ rank }) => rank)], standings.map(line), "cross-table");
}
