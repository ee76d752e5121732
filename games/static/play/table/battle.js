// Both seas, from the first shot to the last.

import { hasFiredAt, isMyTurn, isPlaying, isSlow, seatsFrom } from "../rules/game.js";
import { set } from "../ui/dom.js";
import { report, toast } from "../ui/messages.js";
import { legend, watersPanel } from "../ui/waters-panel.js";
import { planning } from "./planning.js";

/** `missed` watches the shots that were fired while the player was not looking. */
export function battleView(live, rules, signal, missed) {
  const [near, far] = seatsFrom(live.game);
  const target = watersPanel(live.game, rules, far, isPlaying(live.game) ? pick : undefined);
  const home = watersPanel(live.game, rules, near);
  set(target.element, { "data-target": true, "data-in-play": isPlaying(live.game) });
  const planner = isSlow(live.game) && isPlaying(live.game) ? planning(live, draw, signal) : null;
  let objection;
  let chosen;

  function pick(square, isSecondClick) {
    const { game } = live;
    if (game.result || (isSecondClick && square === chosen)) return;
    chosen = square;
    if (hasFiredAt(game, square)) {
      objection = toast(`You have already fired at ${square}. Choose another square.`);
    } else if (planner?.takesPicks()) {
      planner.pick(square);
    } else if (isMyTurn(game)) {
      live.fire(square).catch(report);
    } else {
      objection = toast(game.turn ? "It is not your turn yet." : "The battle has not begun yet.");
    }
  }

  function draw() {
    const { game, aim } = live.value;
    const freshBy = (seat) => missed.value.filter((shot) => shot.seat === seat).map(({ square }) => square);
    objection?.remove();
    planner?.draw();
    target.draw(game, { aim: aim?.square, plan: planner?.squares(), fresh: freshBy(near) });
    home.draw(game, { fresh: freshBy(far) });
    set(target.element, {
      "data-armed": isMyTurn(game) && !aim && !planner?.takesPicks(),
      "data-drafting": planner?.isDrafting(),
    });
  }

  for (const source of [live, missed]) source.watch(draw, signal);
  return [target.element, planner?.element, home.element, legend(rules, Boolean(planner))];
}
