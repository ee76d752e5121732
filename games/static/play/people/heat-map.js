// Where the viewer puts their ships, which an opponent could learn from their public games.

import { client } from "../api/client.js";
import { CUSTOM, rulesetNames } from "../api/rulesets.js";
import { boardOf, squareAt } from "../rules/squares.js";
import { withRulers } from "../ui/board.js";
import { h } from "../ui/dom.js";
import { sizeOf } from "../ui/terms.js";
import { count, label, listed, percent } from "../ui/words.js";

const FAVOURITES = 3;

/** One map for each ruleset that they have played, or nothing. */
export async function heatMaps(signal) {
  const read = async (ruleset) => ({
    ruleset,
    ...(await client.heatmap({ ruleset }, { signal })),
  });
  const maps = (await Promise.all(rulesetNames().map(read))).filter(({ games }) => games);
  if (!maps.length) return null;
  return h(
    "section",
    null,
    h("h2", null, "Where you put your ships"),
    h(
      "p",
      { class: "aside" },
      "Each number is the percentage of your fleets with a ship there. Only you see this.",
    ),
    h("div", { class: "pair" }, maps.map(heatMap)),
  );
}

function heatMap({ ruleset, games, squares }) {
  const board = boardOf(squares);
  const cells = squares.flatMap((counts, row) =>
    counts.map((times, column) => ({ times, square: squareAt(board, column, row) })),
  );
  const favourites = cells.toSorted((a, b) => b.times - a.times).slice(0, FAVOURITES);
  const summary = `Most often on ${listed(favourites.map(({ square, times }) => `${square} (${percent(times / games)})`))}.`;
  // Of the games under house rules, the server maps those on one board alone.
  const title = ruleset === CUSTOM ? `${label(ruleset)} on ${sizeOf(board)}` : label(ruleset);
  const cell = ({ times }) =>
    h(
      "span",
      { vars: { heat: times / (favourites[0].times || 1) } },
      times > 0 && Math.round((100 * times) / games),
    );
  return h(
    "div",
    { class: "card" },
    h("h3", null, `${title}, in ${count(games, "game")}`),
    withRulers(board, h("div", { class: "heat" }, cells.map(cell)), {
      class: "board heat-map",
      role: "img",
      "aria-label": `A map of your ships. ${summary}`,
    }),
    h("small", { "aria-hidden": "true" }, summary),
  );
}
