// Both seas, from the first shot to the last.

import { hasFiredAt, isMyTurn, isPlaying, isSlow, seatsFrom } from "../rules/game.js";
import { hasSalvos } from "../rules/turns.js";
import { h, set } from "../ui/dom.js";
import { report, toast } from "../ui/messages.js";
import { legend, watersPanel } from "../ui/waters-panel.js";
import { isLarge } from "../ui/zoom.js";
import { marking } from "./marking.js";
import { planning } from "./planning.js";

/** `missed` watches the shots that were fired while the player was not looking. */
export function battleView(live, rules, signal, missed) {
  const [near, far] = seatsFrom(live.game);
  const playing = isPlaying(live.game);
  const target = watersPanel(live.game, rules, far, playing ? pick : undefined);
  const home = watersPanel(live.game, rules, near);
  set(target.element, { "data-target": true, "data-in-play": playing });
  const marker = playing && (hasSalvos(rules) || isLarge(rules.board)) ? marking(live, draw, object) : null;
  const planner = playing && isSlow(live.game) ? planning(live, draw, signal, marker?.squares) : null;
  let objection;
  let chosen;

  /** @param {string} sentence */
  function object(sentence) {
    objection = toast(sentence);
  }

  function pick(square, isSecondClick, byFinger) {
    const { game } = live;
    if (game.result || (isSecondClick && square === chosen)) return;
    chosen = square;
    if (game.paused) object("The game is paused.");
    else if (hasFiredAt(game, square)) object(`You have already fired at ${square}. Choose another square.`);
    else if (planner?.takesPicks()) planner.pick(square);
    else if (!isMyTurn(game)) object(game.turn ? "It is not your turn yet." : "The battle has not begun yet.");
    else if (marker && (hasSalvos(rules) || byFinger)) marker.pick(square);
    else if (!live.state.aim) live.fire(square).catch(report);
  }

  function draw() {
    const { game, aim } = live.state;
    const freshBy = (seat) => missed.value.filter((shot) => shot.seat === seat).map(({ square }) => square);
    const isPlanning = Boolean(planner?.takesPicks());
    objection?.remove();
    marker?.draw(isPlanning);
    planner?.draw();
    target.draw(game, {
      aim: aim?.squares,
      marked: aim || isPlanning ? [] : marker?.squares(),
      plan: planner?.squares(),
      fresh: freshBy(near),
    });
    home.draw(game, { fresh: freshBy(far) });
    set(target.element, {
      "data-armed": isMyTurn(game) && !aim && !isPlanning,
      "data-drafting": planner?.isDrafting(),
    });
  }

  for (const source of [live, missed]) source.watch(draw, signal);
  const helm = (marker || planner) && h("div", { class: "helm" }, marker?.element, planner?.element);
  return [target.element, helm, home.element, legend(rules, Boolean(planner))];
}
