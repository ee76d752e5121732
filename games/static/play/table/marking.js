// Marking squares and then firing at them: a salvo, or one shot by finger on a large board.

import { forTab } from "../api/storage.js";
import { isMyTurn } from "../rules/game.js";
import { hasSalvos } from "../rules/turns.js";
import { button } from "../ui/controls.js";
import { h, set } from "../ui/dom.js";
import { announce } from "../ui/messages.js";
import { count } from "../ui/words.js";

const touchScreen = matchMedia("(any-pointer: coarse)");

/**
 * The marks belong to one turn, and the tab keeps them until it is over, through any refusal or reload.
 * @param {import("/client.js").LiveGame} live
 * @param {() => void} redrawBoard Called when the marks change. It is for the caller to call `draw`.
 * @param {(sentence: string) => void} object Tells the player why something cannot be done.
 */
export function marking(live, redrawBoard, object) {
  const key = `marks.${live.game.id}`;
  const salvos = hasSalvos(live.game.rules);
  const fire = button("", send, { class: "primary" });
  const clear = button("Clear", () => live.state.aim || change([], "No square is marked."));
  const note = h("p", { class: "note" });
  const element = h("div", { class: "marking" }, h("div", { class: "actions" }, fire, salvos && clear), note);

  /** @returns {string[]} */
  function squares() {
    const kept = forTab.get(key);
    return isMyTurn(live.game) && kept?.number === live.game.turn.number ? kept.squares : [];
  }

  const wanted = () => (salvos ? live.game.turn.shots : 1);
  const tally = (marked) => `${marked.length} of ${wanted()} marked.`;

  /** @type {(marked: string[], sentence: string) => void} */
  function change(marked, sentence) {
    if (!isMyTurn(live.game)) return;
    forTab.set(key, { number: live.game.turn.number, squares: marked });
    announce(sentence);
    redrawBoard();
  }

  /** @param {string} square One that has not been fired at, on the player's turn. */
  function pick(square) {
    if (live.state.aim) return;
    const others = squares().filter((one) => one !== square);
    const marked = wanted() === 1 ? [square] : [...others, square];
    if (others.length < squares().length) change(others, `${square} is unmarked. ${tally(others)}`);
    else if (marked.length <= wanted()) change(marked, `${square} is marked. ${tally(marked)}`);
    else object(`All ${wanted()} squares are marked. Fire, or unmark one first.`);
  }

  async function send() {
    if (!isMyTurn(live.game)) return object("It is not your turn yet.");
    const missing = wanted() - squares().length;
    if (missing) return object(`Mark ${count(missing, squares().length ? "more square" : "square")} first.`);
    if (!live.state.aim) await (salvos ? live.fireSalvo(squares()) : live.fire(squares()[0]));
  }

  /** @type {(marked: string[]) => string} */
  function advice(marked) {
    if (!isMyTurn(live.game)) return `Mark your ${salvos ? "salvo" : "square"} when your turn comes.`;
    if (!salvos) return marked.length ? "Tap another square to move the mark." : "Tap a square to mark it.";
    if (marked.length === wanted()) return `${tally(marked)} Ready to fire.`;
    return `${tally(marked)} ${marked.length ? "Choose one again to unmark it." : "Choose your squares."}`;
  }

  /** @param {boolean} givesWay Whether a plan is taking the picks. */
  function draw(givesWay) {
    const { game } = live;
    const marked = squares();
    if (game.result) forTab.remove(key);
    set(element, { hidden: !game.turn || givesWay || !(salvos || touchScreen.matches || marked.length) });
    // Unlike `disabled`, this lets the button keep the focus from one turn to the next.
    set(fire, { "aria-disabled": String(!isMyTurn(game) || marked.length < wanted()) });
    fire.textContent = salvos ? "Fire salvo" : marked.length ? `Fire at ${marked[0]}` : "Fire";
    note.textContent = advice(marked);
  }

  return { element, draw, pick, squares };
}
