// Both seas, from the first shot to the last.

import { isMyTurn, isPlaying, seatsFrom } from "../rules/game.js";
import { h, set } from "../ui/dom.js";
import { report, toast } from "../ui/messages.js";
import { legend, watersPanel } from "../ui/waters-panel.js";

export function battleView(live, rules, signal) {
  const [near, far] = seatsFrom(live.game);
  const target = watersPanel(live.game, rules, far, isPlaying(live.game) ? fire : undefined);
  const home = watersPanel(live.game, rules, near);
  set(target.element, { "data-target": true, "data-in-play": isPlaying(live.game) });
  let objection;
  let chosen;

  function fire(square, isSecondClick) {
    const { game } = live;
    if (game.result || (isSecondClick && square === chosen)) return;
    chosen = square;
    if (game.shots.some((shot) => shot.seat === game.you && shot.square === square)) {
      objection = toast(`You have already fired at ${square}. Choose another square.`);
    } else if (isMyTurn(game)) {
      live.fire(square).catch(report);
    } else {
      objection = toast(game.turn ? "It is not your turn yet." : "The battle has not begun yet.");
    }
  }

  live.watch(({ game, aim }) => {
    objection?.remove();
    target.draw(game, { aim: aim?.square });
    home.draw(game);
    set(target.element, { "data-armed": isMyTurn(game) && !aim });
  }, signal);

  return [target.element, home.element, legend(rules)];
}
