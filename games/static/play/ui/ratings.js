import { lineChart } from "./chart.js";
import { h } from "./dom.js";
import { tableOf } from "./lists.js";
import { count, day, label, signed } from "./words.js";

/** A house bot's ratings are `fixed`, and so hold before it has played. */
export function ratingCards(ratings, fixed) {
  const card = ([ruleset, { rating, deviation, provisional, games }]) =>
    h(
      "li",
      { class: "card" },
      h("span", null, label(ruleset)),
      h("strong", null, games || fixed ? rating : "–"),
      h(
        "small",
        null,
        games || fixed
          ? `±${deviation} · ${count(games, "game")}${provisional ? " · provisional" : ""}`
          : "No rated game yet",
      ),
    );
  return h("ul", { class: "figures" }, Object.entries(ratings).map(card));
}

/** A rating after each change, oldest first, inside the band of its deviation. */
export function ratingChart(ruleset, changes) {
  const [first, last] = [changes[0], changes.at(-1)];
  const points = [{ after: first.before, deviation: first.deviation }, ...changes].map(
    ({ after, deviation }) => ({ value: after, low: after - deviation, high: after + deviation }),
  );
  const low = Math.floor(Math.min(...points.map((one) => one.low)) / 100) * 100;
  const high = Math.ceil(Math.max(...points.map((one) => one.high)) / 100) * 100;
  const summary = `${label(ruleset)} rating: from ${first.before} to ${last.after} in ${count(changes.length, "change")}`;
  return h(
    "section",
    { class: "card" },
    h("h2", null, `${label(ruleset)} rating`),
    lineChart({ points, range: [high, low], ends: [day(first.at), day(last.at)], summary }),
    h("details", null, h("summary", null, "As a table"), changesTable(changes)),
  );
}

function changesTable(changes) {
  const row = ({ game, at, before, after, reason }) =>
    h(
      "tr",
      null,
      h("td", null, h("a", { href: `#/games/${game}` }, day(at)), reason !== "game" && ` (${reason})`),
      h("td", null, signed(after - before)),
      h("td", null, after),
    );
  return tableOf(["Game", "Change", "Rating"], changes.toReversed().map(row));
}
