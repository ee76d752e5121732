import { h } from "../ui/dom.js";
import { label } from "../ui/words.js";

const PLACES = ["First", "Second", "Third"];

/**
 * A player's places in ended seasons, each with a link to its table.
 * @param {{season: string, season_name: string, ruleset: string, kind: string, rank: number}[]} won
 */
export function trophies(won) {
  const card = ({ season, season_name, ruleset, kind, rank }) =>
    h(
      "li",
      { class: "card" },
      h("a", { href: `#/leaderboard?${new URLSearchParams({ season, ruleset, kind })}` }, season_name),
      h("strong", null, PLACES[rank - 1]),
      h("small", null, `${label(ruleset)}, among ${kind === "bot" ? "bots" : "humans"}`),
    );
  return won.length > 0 && h("section", null, h("h2", null, "Trophies"), h("ul", { class: "figures" }, won.map(card)));
}
