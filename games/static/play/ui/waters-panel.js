// One seat's side of the battle: a heading that counts its ships, its board, and its fleet in miniature.

import { hasSalvos } from "../rules/turns.js";
import { watersOf } from "../rules/waters.js";
import { BoardView } from "./board.js";
import { fill, h } from "./dom.js";
import { withNames } from "./names.js";
import { shipArt } from "./ship-art.js";
import { count, shipLabel, whose } from "./words.js";

const MOST_KINDS_UNFOLDED = 5;
const MOST_SQUARES_UNFOLDED = 30;
const roomy = matchMedia("(width >= 62rem)");

export function watersPanel(game, rules, seat, onPick) {
  const name = `${whose(game, seat)} waters`;
  const view = new BoardView(rules.board, name, onPick);
  const afloat = h("span", { class: "afloat" });
  const fleet = h("div");
  const element = h(
    "section",
    { class: seat === game.you ? "waters own" : "waters" },
    h("h2", null, h("span", { class: "owner" }, withNames(game, name)), " ", afloat),
    view.zoomButton,
    view.element,
    isLong(rules) ? h("details", { open: roomy.matches }, h("summary", null, "The fleet"), fleet) : fleet,
  );
  let wrecks;

  function draw(now, pointers) {
    const waters = watersOf(now, rules, seat);
    view.draw({ ...waters, ...pointers });
    if (waters.wrecks.length === wrecks) return;
    wrecks = waters.wrecks.length;
    afloat.textContent = `${count(waters.afloat, "ship")} afloat`;
    fill(fleet, roster(rules, waters.wrecks));
  }

  return { element, draw };
}

/**
 * On a phone, such a fleet in miniature would push the buttons under the board out of sight.
 * @type {(rules: import("../rules/turns.js").Rules) => boolean}
 */
const isLong = ({ ships }) =>
  ships.length > MOST_KINDS_UNFOLDED ||
  ships.reduce((sum, kind) => sum + kind.count * kind.length, 0) > MOST_SQUARES_UNFOLDED;

export function roster(rules, wrecks = []) {
  const kinds = rules.ships.map((kind) => {
    const lost = wrecks.filter(({ name }) => name === kind.name).length;
    const ships = Array.from({ length: kind.count }, (_, index) =>
      h("span", { class: index < lost && "sunk" }, shipArt(kind)),
    );
    return h(
      "li",
      null,
      h("span", { class: "models" }, ships),
      h(lost === kind.count ? "s" : "span", null, shipLabel(kind.name)),
      h("span", { class: "unseen" }, `, length ${kind.length}: ${kind.count - lost} of ${kind.count} afloat`),
    );
  });
  return h("ul", { class: "roster" }, kinds);
}

export function legend(rules, withPlans = false) {
  const entries = [
    ["ship", "■", "ship"],
    ["hit", "×", "hit"],
    ["miss", "·", "miss"],
    ["sunk", "✕", "sunk"],
    ["latest", "", "latest shot"],
    !rules.touching && ["clear", "", "must be empty"],
    hasSalvos(rules) && ["marked", "+", "marked"],
    withPlans && ["plan", "1", "planned shot"],
  ];
  const entry = ([kind, sign, meaning]) =>
    h("li", null, h("span", { "data-key": kind, "aria-hidden": "true" }, sign), ` ${meaning}`);
  return h("ul", { class: "legend", "aria-label": "Legend" }, entries.filter(Boolean).map(entry));
}
