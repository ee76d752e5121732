// A slow game's plan: marking squares in order, and sending them. Nothing counts until it is sent.

import { hasFiredAt, isMyTurn } from "../rules/game.js";
import { hasSalvos, hasSeveralShots, shotsDue } from "../rules/turns.js";
import { button } from "../ui/controls.js";
import { h, redrawer, set } from "../ui/dom.js";
import { announce, report, toast } from "../ui/messages.js";
import { count } from "../ui/words.js";

const MOST_SQUARES = 20;

/**
 * `redrawBoard` is called when the marks change. It is for the caller to call `draw`. A new plan starts with
 * `markedAlready()`, the squares that were marked for this turn.
 */
export function planning(live, redrawBoard, signal, markedAlready = () => []) {
  const actions = h("div", { class: "actions" });
  const note = h("p", { class: "note" });
  const element = h("div", { class: "planning" }, actions, note);
  const redraw = redrawer(actions);
  let draft = null;
  let sending = false;

  // The plan in force goes on firing while its successor is being marked.
  const squares = () => (draft ?? live.game.plan).filter((square) => !hasFiredAt(live.game, square));
  const isDrafting = () => draft !== null && live.game.turn !== null;

  function change(marked, sentence) {
    if (sending) return;
    draft = marked;
    announce(sentence);
    redrawBoard();
  }

  function pick(square) {
    const marked = squares();
    if (marked.includes(square)) {
      change(marked.toSpliced(marked.indexOf(square), 1), `${square} is out of the plan.`);
    } else if (marked.length < MOST_SQUARES) {
      change([...marked, square], `${square} is planned shot ${marked.length + 1}.`);
    } else {
      toast(`A plan holds ${MOST_SQUARES} shots at most.`);
    }
  }

  function undo() {
    if (squares().length) pick(squares().at(-1));
  }

  async function send(wanted) {
    if (sending) return;
    const missing = shortBy(live.game, wanted.length);
    if (missing && isMyTurn(live.game)) {
      toast(`Mark ${count(missing, "more square")} first, to fill this turn’s salvo.`);
      return;
    }
    sending = true;
    try {
      await live.setPlan(wanted);
    } finally {
      sending = false;
    }
    change(null, wanted.length ? "The plan is sent." : "You have no plan now.");
  }

  const begin = button("", () =>
    change([...squares(), ...markedAlready()], "Choose squares in the order to fire at them."),
  );
  const drop = button("Drop the plan", () => send([]));
  const confirm = button("", () => send(squares()), { class: "primary" });
  const tools = [
    button("Undo", undo),
    button("Clear", () => change([], "No square is marked.")),
    button("Cancel", () => change(null, "The plan is as it was.")),
    confirm,
  ];

  function draw() {
    const { game } = live;
    const hadFocus = actions.contains(document.activeElement);
    const controls = isDrafting() ? tools : [begin, game.plan.length > 0 && drop];
    set(element, { hidden: !game.turn });
    begin.textContent = game.plan.length ? "Change the plan" : "Plan shots";
    confirm.textContent = isMyTurn(game) && squares().length ? "Fire plan" : "Save plan";
    note.textContent = advice(game, isDrafting(), squares().length);
    redraw([isDrafting(), controls.filter(Boolean).length], () => controls);
    // The button that was pressed has gone. Marking goes on at the board, and all else from the first button.
    if (hadFocus && !actions.contains(document.activeElement)) {
      const board = element.closest(".stage").querySelector("[data-target] [role='grid']");
      (isDrafting() ? board : begin).focus({ preventScroll: true });
    }
  }

  const reread = () => document.hidden || !live.game.turn || live.readPlan().catch(report);
  document.addEventListener("visibilitychange", reread, { signal });

  /** On the opponent's turn a square cannot be fired at, so choosing one can only mean planning. */
  const takesPicks = () => isDrafting() || (live.game.turn !== null && !isMyTurn(live.game));

  return { element, draw, pick, squares, isDrafting, takesPicks };
}

/**
 * How many more squares a plan of that many needs, to fill the player's next salvo.
 * @type {(game: object, marked: number) => number}
 */
const shortBy = (game, marked) =>
  marked && hasSalvos(game.rules) ? Math.max(0, shotsDue(game, game.you) - marked) : 0;

/** @type {(game: object, drafting: boolean, marked: number) => string} */
function salvoAdvice(game, drafting, marked) {
  const due = shotsDue(game, game.you);
  const size = `Your next salvo takes ${count(due, "square")}`;
  if (!marked && drafting) return `Mark up to ${MOST_SQUARES} squares, in order. ${size}.`;
  if (!marked) return isMyTurn(game) ? "A plan can fire several salvos for you." : `Mark squares now. ${size}.`;
  const state = drafting ? `${count(marked, "square")} marked, not sent yet` : `${count(marked, "shot")} planned`;
  if (marked < due) return `${state}. ${size}, and a plan with too few is dropped.`;
  return `${state}. ${size}. A hit clears what is left after it.`;
}

function advice(game, drafting, marked) {
  if (hasSalvos(game.rules)) return salvoAdvice(game, drafting, marked);
  if (drafting && !marked) return `Mark up to ${MOST_SQUARES} squares, in the order to fire at them.`;
  if (drafting) {
    const start = isMyTurn(game) ? "The first is fired at once." : "The first is fired on your turn.";
    return `${count(marked, "square")} marked, not sent yet. ${start}`;
  }
  const rate = hasSeveralShots(game.rules) ? "as many in a turn as it allows" : "one for each turn";
  if (marked) return `${count(marked, "shot")} planned, ${rate}. A hit clears the rest.`;
  return isMyTurn(game)
    ? "Fire one shot, or plan several to be fired for you."
    : "Mark squares now, and they are fired at when your turns come.";
}
