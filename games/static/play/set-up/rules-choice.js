// Choosing the rules of a game or a tournament: a ruleset, or house rules that start from a preset.

import { CUSTOM, rulesets } from "../api/rulesets.js";
import { forBrowser } from "../api/storage.js";
import { PRESETS } from "../rules/presets.js";
import { hasSalvos } from "../rules/turns.js";
import { choice } from "../ui/controls.js";
import { fill, h, set } from "../ui/dom.js";
import { sizeOf } from "../ui/terms.js";
import { roster } from "../ui/waters-panel.js";
import { label } from "../ui/words.js";
import { rulesEditor } from "./rules-editor.js";
import { samplePanel } from "./sample.js";

/** @typedef {{ruleset: string, rules: import("../rules/turns.js").Rules}} HouseRules As the API takes them. */

/** @type {(ruleset: object) => [string, HTMLElement[]]} */
function cardOf(rules) {
  const spacing = rules.touching ? "Ships may touch." : "Ships never touch, even at a corner.";
  const note = `${sizeOf(rules.board)}. ${hasSalvos(rules) ? "Several shots at once." : spacing}`;
  return [rules.name, [h("strong", null, label(rules.name)), h("small", null, note), roster(rules)]];
}

/**
 * @param {object[]} offered Rulesets.
 * @param {?string} chosen If it is not on offer, the first is.
 * @param {...[string, HTMLElement[]]} others More cards.
 * @returns {HTMLElement}
 */
export function rulesetChoice(offered, chosen, ...others) {
  const cards = [...offered.map(cardOf), ...others];
  const [known] = cards.find(([name]) => name === chosen) ?? cards[0];
  return choice("Ruleset", "ruleset", cards, known, { class: "choice cards" });
}

/** @type {(preset: {ruleset: string, rules?: object}) => HouseRules} */
function inFull({ ruleset, rules }) {
  const { board, ships, touching, shots, together, hits_name_ship } = { ...rulesets.get(ruleset), ...rules };
  return { ruleset, rules: { board, ships, touching, shots, together, hits_name_ship } };
}

/** @type {(present: HouseRules) => {ruleset: string, house: ?HouseRules}} */
const asChoice = ({ ruleset, rules }) => ({
  ruleset,
  house: ruleset === CUSTOM ? { ruleset: rulesets.keys().next().value, rules } : null,
});

/**
 * @param {string} shelf The name under which this browser remembers the choice.
 * @param {(isPreset: boolean) => void} onChange A preset brings its own rule for what follows a hit.
 * @param {AbortSignal} signal
 * @param {HouseRules} [present] Those of something that is being changed, in place of the last choice.
 */
export function rulesChoice(shelf, onChange, signal, present) {
  const last = present ? asChoice(present) : (forBrowser.get(shelf) ?? {});
  const about = "How others play, or your own board, ships and turns.";
  const houseCard = [CUSTOM, [h("strong", null, label(CUSTOM)), h("small", null, about)]];
  const cards = rulesetChoice([...rulesets.values()], last.ruleset, houseCard);
  const presets = choice(
    "Start from",
    "preset",
    PRESETS.map(({ title, note }, index) => [index, [title, " ", h("small", null, note)]]),
    null,
    { class: "choice presets", onchange: ({ target }) => adopt(PRESETS[target.value]) },
  );
  const sample = samplePanel(signal);
  const editor = h("div");
  const panel = h("div", { class: "house-rules" });
  const chosen = () => cards.querySelector(":checked").value;
  /** @type {?HouseRules} Until there are any, they start as the ruleset that was chosen before. */
  let house = rulesets.has(last.house?.ruleset) ? inFull(last.house) : null;
  let before = rulesets.keys().next().value;

  function showHouse() {
    const same = (preset) => JSON.stringify(inFull(preset)) === JSON.stringify(house);
    for (const input of presets.elements) input.checked = same(PRESETS[input.value]);
    sample.show(house);
  }

  /** @param {import("../rules/turns.js").Rules} rules */
  function edit(rules) {
    house = { ...house, rules };
    showHouse();
    onChange(false);
  }

  /** @param {{ruleset: string, rules?: object}} wanted */
  function load(wanted) {
    house = inFull(wanted);
    fill(editor, rulesEditor(house.rules, edit));
    showHouse();
  }

  /** @param {import("../rules/presets.js").Preset} preset */
  function adopt(preset) {
    load(preset);
    onChange(true);
  }

  function offer() {
    set(panel, { hidden: chosen() !== CUSTOM });
    if (chosen() !== CUSTOM) before = chosen();
    else if (!panel.hasChildNodes()) {
      fill(panel, presets, editor, sample.element);
      load(house ?? { ruleset: before });
    }
  }

  cards.addEventListener("change", () => {
    offer();
    onChange(false);
  });
  offer();

  /** @type {() => {ruleset: string, rules?: object}} */
  const wish = () => (chosen() === CUSTOM ? house : { ruleset: chosen() });
  return {
    element: [cards, panel],
    /** The `ruleset` and `rules` of a request. */
    wish,
    /** The rules in full, with the options that they offer. */
    ruleset: () => ({ ...rulesets.get(wish().ruleset), ...wish().rules }),
    remember: () => forBrowser.set(shelf, { ...forBrowser.get(shelf), ruleset: chosen(), house }),
  };
}
