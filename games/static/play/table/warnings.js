// Who is close to a forfeit: after a time-out, or with their connection lost.

import { playerAt } from "../rules/game.js";
import { countdown } from "../ui/countdown.js";
import { h, set } from "../ui/dom.js";
import { nameOf, who } from "../ui/words.js";

export function warnings(live, signal) {
  return h(
    "div",
    { class: "warnings" },
    [0, 1].map((seat) => warningsFor(seat, live, signal)),
  );
}

function warningsFor(seat, live, signal) {
  const late = h("p");
  const name = h("span");
  const clock = countdown(signal);
  const advice = h("span", null, " Declare ready, or the game will not be rated.");
  const away = h("p", null, name, " lost the connection, and has ", clock.element, " to come back.", advice);

  live.watch(({ game }) => {
    const player = game.result ? null : playerAt(game, seat);
    const awayUntil = seat !== game.you && player?.away_until;
    set(late, { hidden: !player?.timeouts });
    set(away, { hidden: !awayUntil });
    const nobodyReady = !game.players.some(({ ready }) => ready);
    set(advice, { hidden: !(game.ranked && game.you !== null && nobodyReady) });
    late.textContent = player?.timeouts ? lateness(game, seat) : "";
    name.textContent = nameOf(game, seat);
    clock.runTo(awayUntil);
  }, signal);
  return [late, away];
}

function lateness(game, seat) {
  const shot = game.shots.findLast((one) => one.seat === seat);
  const done = shot ? `an automatic shot was fired at ${shot.square}` : "the fleet was placed at random";
  return `${who(game, seat)} ran out of time, so ${done}. The next time-out in a row forfeits the game.`;
}
