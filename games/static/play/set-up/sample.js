// What house rules come to: a random layout and the rules in words, or why they cannot be played.

import { sampleLayout } from "../api/rulesets.js";
import { pause } from "../api/time.js";
import { BoardView } from "../ui/board.js";
import { fill, h, set } from "../ui/dom.js";
import { sentenceFor } from "../ui/messages.js";
import { ruleList, sizeOf } from "../ui/terms.js";
import { roster } from "../ui/waters-panel.js";

// Someone who is typing a name is not asking for a layout with each letter.
const SETTLE_MILLISECONDS = 250;

/** @param {AbortSignal} signal */
export function samplePanel(signal) {
  const fault = h("p", { class: "fault", role: "alert" });
  const drawing = h("div");
  const element = h("div", { class: "sample" }, fault, drawing);
  let asking;

  /** @param {import("./rules-choice.js").HouseRules} house */
  async function show(house) {
    asking?.abort();
    asking = new AbortController();
    const wanted = AbortSignal.any([signal, asking.signal]);
    set(drawing, { "aria-busy": "true" });
    try {
      await pause(SETTLE_MILLISECONDS, wanted);
      const sample = await sampleLayout(house, wanted);
      fault.textContent = "";
      fill(drawing, picture(sample));
    } catch (error) {
      if (wanted.aborted) return;
      fault.textContent = sentenceFor(error);
      fill(drawing);
    }
    set(drawing, { "aria-busy": null });
  }

  return { element, show };
}

/** @type {(sample: {rules: object, fleet: object[]}) => HTMLElement[]} */
function picture({ rules, fleet }) {
  const view = new BoardView(rules.board, "A sample layout");
  view.draw({ ships: fleet });
  view.grid.remove();
  set(view.element, { role: "img", "aria-label": `A sample layout on a board of ${sizeOf(rules.board)}` });
  return [h("strong", null, "A sample layout"), view.element, roster(rules), ruleList(rules)];
}
