// The entrants: a list before the start, and then the standings, with how sure each win share is.

import { isMe } from "../api/account.js";
import { button } from "../ui/controls.js";
import { h, redrawer } from "../ui/dom.js";
import { keep, recall } from "../ui/history.js";
import { empty, tableOf } from "../ui/lists.js";
import { label, percent } from "../ui/words.js";
import { ahead, entrantLink, pointsOf } from "./words.js";

const SHOWN_AT_FIRST = 32;

export function standingsView() {
  const element = h("section");
  const redraw = redrawer(element);
  let showAll = recall("all entrants");

  function draw(tournament, standings) {
    const rows = standings.filter(
      ({ rank, username }) => showAll || rank <= SHOWN_AT_FIRST || isMe(username),
    );
    const expand = () => {
      showAll = true;
      keep("all entrants", true);
      draw(tournament, standings);
    };
    redraw([tournament.status, rows, standings.length], () => [
      (tournament.started_at ? ranking : entrants)(rows, tournament),
      rows.length < standings.length && button(`Show all ${standings.length}`, expand),
    ]);
  }

  return { element, draw };
}

/** @param {object} row A standing. */
export function notesOn({ withdrawn, sitting_out: sittingOut, streak }) {
  if (withdrawn || sittingOut) return withdrawn ? "withdrawn" : "sitting out";
  return streak >= 2 && `${streak} wins in a row`;
}

function entrants(rows) {
  const item = (row) =>
    h("li", null, h("strong", null, entrantLink(row.username, row.name)), h("small", null, notesOn(row)));
  return [
    h("h2", null, "Entrants"),
    rows.length ? h("ul", { class: "games" }, rows.map(item)) : empty("Nobody has entered."),
  ];
}

function ranking(rows, tournament) {
  if (!rows.length) return entrants(rows);
  // A knockout goes by how far each has come, and the win share has a column of its own.
  const knockout = tournament.format === "knockout";
  const tieBreaks = Object.keys(rows[0].tie_breaks).filter(
    (name) => !["win_share", "rounds_passed"].includes(name),
  );
  const extra = (value) => h("td", { class: "extra" }, value);
  const line = (row) =>
    h(
      "tr",
      { class: isMe(row.username) && "mine" },
      h("td", null, row.rank),
      h(
        "th",
        { scope: "row" },
        entrantLink(row.username, row.name),
        h("small", null, notesOn(row)),
        row.first_round > 1 && h("small", null, `entered for round ${row.first_round}`),
        tournament.status === "finished" &&
          !knockout &&
          row.ahead_on &&
          h("small", null, ahead(row.ahead_on)),
      ),
      h("td", null, h("strong", null, knockout ? row.tie_breaks.rounds_passed : pointsOf(row.points))),
      tieBreaks.map((name) => extra(row.tie_breaks[name])),
      extra(row.mean_shots?.toFixed(1) ?? "–"),
      h("td", null, winShare(row)),
    );
  const columns = [
    "#",
    "Player",
    knockout ? "Rounds" : "Points",
    ...[...tieBreaks.map(label), "Shots to win"].map((name) => [name, "extra"]),
    "Games won",
  ];
  return [
    h("h2", null, "Standings"),
    tableOf(columns, rows.map(line), "standings"),
    h(
      "p",
      { class: "aside" },
      "Each bar is the 95% interval of a share of games won. Where two bars overlap much, luck may be all that parts them.",
    ),
  ];
}

function winShare({ games, wins, win_share: share, win_share_interval: [low, high] }) {
  if (!games) return "–";
  return [
    h("strong", null, percent(share)),
    h("small", null, ` ${wins}/${games}`),
    h("span", { class: "interval", vars: { low, high, share } }),
    h(
      "small",
      null,
      h("span", { class: "unseen" }, "95% interval: "),
      `${Math.round(low * 100)}–${percent(high)}`,
    ),
  ];
}
