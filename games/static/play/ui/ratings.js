import { h, svg } from "./dom.js";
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
  const points = [{ after: first.before, deviation: first.deviation }, ...changes];
  const low = Math.floor(Math.min(...points.map((one) => one.after - one.deviation)) / 100) * 100;
  const high = Math.ceil(Math.max(...points.map((one) => one.after + one.deviation)) / 100) * 100;
  const line = (spread) =>
    points.map(({ after, deviation }, index) => {
      const height = (after + spread * deviation - low) / (high - low);
      return `${(100 * index) / changes.length},${100 * (1 - height)}`;
    });
  const summary = `${label(ruleset)} rating: from ${first.before} to ${last.after} in ${count(changes.length, "change")}`;
  // The drawing stretches to any width, so its labels stay outside it, as text.
  const drawing = svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": summary },
    svg("path", { class: "rule", d: "M0 0H100M0 50H100M0 100H100" }),
    svg("polygon", { class: "band", points: [...line(1), ...line(-1).reverse()].join(" ") }),
    svg("polyline", { class: "line", points: line(0).join(" ") }),
    svg("path", {
      class: "dots",
      d: line(0)
        .slice(changes.length > 30 ? -1 : 1)
        .map((point) => `M${point}h0`)
        .join(""),
    }),
  );
  const axis = (side, texts) =>
    h(
      "div",
      { class: side, "aria-hidden": "true" },
      texts.map((text) => h("span", null, text)),
    );
  return h(
    "section",
    { class: "card" },
    h("h2", null, `${label(ruleset)} rating`),
    h(
      "div",
      { class: "chart" },
      axis("scale", [high, (high + low) / 2, low]),
      drawing,
      axis("dates", [day(first.at), day(last.at)]),
    ),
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
