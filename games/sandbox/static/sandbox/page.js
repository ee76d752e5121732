// @ts-check
// What the page's panels share.

import { h } from "../play/ui/dom.js";

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {unknown} error */
export function showTrouble(error) {
  byId("trouble").textContent = error instanceof Error ? error.message : "";
}

/**
 * Does something, shows why if it fails, and has the page look at the game again.
 * @param {() => unknown} action
 */
export async function attempt(action) {
  try {
    showTrouble(null);
    await action();
  } catch (error) {
    showTrouble(error);
  }
  document.dispatchEvent(new Event("acted"));
}

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {object} [attributes]
 */
export const press = (label, action, attributes) =>
  h("button", { type: "button", onclick: () => attempt(action), ...attributes }, label);
