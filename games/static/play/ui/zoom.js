// A large board can be magnified within its frame, and then scrolls, so that a finger can pick a square.

import { h, set, svg } from "./dom.js";
import { announce } from "./messages.js";

const MOST_SQUARES_ON_A_PHONE = 10;
const FINGER_PIXELS = 24;

/**
 * Whether its squares may be too small for a finger.
 * @type {(board: import("../rules/squares.js").Board) => boolean}
 */
export const isLarge = ({ columns, rows }) => Math.max(columns, rows) > MOST_SQUARES_ON_A_PHONE;

export class Zoom {
  #frame;
  #sign = svg("path");

  /**
   * @param {HTMLElement} frame A `.board`.
   * @param {() => HTMLElement} cellInUse Gives the square that the button magnifies.
   */
  constructor(frame, cellInUse) {
    this.#frame = frame;
    const onclick = () => (this.#isOn ? this.#turn(false) : this.#magnify(cellInUse()));
    const lens = [svg("circle", { cx: 10, cy: 10, r: 7.5 }), svg("path", { d: "M16 16l6 6" }), this.#sign];
    const glass = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, lens);
    this.button = h("button", { type: "button", class: "zoom", onclick }, glass);
    this.#turn(false);
  }

  get #isOn() {
    return this.#frame.hasAttribute("data-zoomed");
  }

  /**
   * A tap on a square that is too small to be sure of only magnifies it.
   * @param {HTMLElement} cell
   * @returns {boolean} Whether the tap was spent on that.
   */
  takesTap(cell) {
    if (this.#isOn || cell.getBoundingClientRect().width >= FINGER_PIXELS) return false;
    this.#magnify(cell);
    announce("The board is zoomed in. Choose the square again.");
    return true;
  }

  /** @param {boolean} on */
  #turn(on) {
    const name = on ? "Zoom out" : "Zoom in";
    set(this.#frame, { "data-zoomed": on });
    set(this.button, { "aria-label": name, title: name });
    set(this.#sign, { d: on ? "M6 10h8" : "M6 10h8M10 6v8" });
  }

  /** @param {HTMLElement} cell It goes to the middle of the frame, with its neighbours all around. */
  #magnify(cell) {
    this.#turn(true);
    const [square, frame] = [cell, this.#frame].map((one) => one.getBoundingClientRect());
    this.#frame.scrollBy(
      square.left + square.width / 2 - (frame.left + frame.width / 2),
      square.top + square.height / 2 - (frame.top + frame.height / 2),
    );
  }
}
