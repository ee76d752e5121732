// A player's games, in figures and pictures.

import { h } from "../ui/dom.js";
import { count, label, percent } from "../ui/words.js";

export function statistics(stats, isOwn) {
  if (!stats.games) return null;
  const { streaks, mean_shots: shots, hit_rate: hitRate } = stats;
  const figure = (name, value, note) =>
    h("li", { class: "card" }, h("span", null, name), h("strong", null, value), h("small", null, note));
  const played = Object.entries(stats.by_ruleset).filter(([, { games }]) => games);
  const run = streaks.current < 0 ? "lost in a row" : "won in a row";
  return h(
    "section",
    null,
    h("h2", null, "Statistics"),
    h("p", { class: "aside" }, `From ${count(stats.games, isOwn ? "game" : "public game")}.`),
    h(
      "div",
      { class: "card" },
      played.map(([ruleset, record]) => winsAndLosses(label(ruleset), record)),
      latestResults(stats.recent),
    ),
    h(
      "ul",
      { class: "figures" },
      figure("Now", Math.abs(streaks.current), run),
      figure("Best run", streaks.longest_win, `won in a row. Worst: ${streaks.longest_loss} lost`),
      figure("Shots to win", shots?.toFixed(1) ?? "–", "on average"),
      figure("Hit rate", hitRate === null ? "–" : percent(hitRate), "of all shots"),
    ),
  );
}

/** `stats` are the viewer's own, against that player. */
export function headToHead(username, stats) {
  const score = stats.games
    ? [winsAndLosses("You", stats), latestResults(stats.recent)]
    : h("p", null, "You have not finished a game against each other yet.");
  return h("section", { class: "card rivalry" }, h("h2", null, `You against ${username}`), score);
}

function winsAndLosses(name, { wins, losses }) {
  return h(
    "div",
    { class: "record" },
    h("p", null, h("strong", null, name), " ", h("span", null, `${wins} won, ${losses} lost`)),
    h("div", { class: "split", vars: { share: wins / (wins + losses || 1) } }),
  );
}

function latestResults(recent) {
  const mark = (won) =>
    h(
      "li",
      { class: won && "won" },
      h("span", { "aria-hidden": "true" }, won ? "W" : "L"),
      h("span", { class: "unseen" }, won ? "Won" : "Lost"),
    );
  return h(
    "div",
    { class: "record" },
    h("small", null, "Latest results, with the newest last"),
    h("ol", { class: "run" }, recent.map(mark)),
  );
}
