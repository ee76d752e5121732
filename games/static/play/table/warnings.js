// Who is close to a forfeit: after a time-out, or with their connection lost.

import { timerLengths } from "../api/rulesets.js";
import { later } from "../api/time.js";
import { awaits, isSlow, playerAt } from "../rules/game.js";
import { salvoOf } from "../rules/turns.js";
import { countdown } from "../ui/countdown.js";
import { fill, h, set } from "../ui/dom.js";
import { withNames } from "../ui/names.js";
import { nameOf, who } from "../ui/words.js";

const TIMEOUTS_TO_FORFEIT = 2;

export function warnings(live, signal) {
  const timers = timerLengths(live.game.options.timer);
  return h(
    "div",
    { class: "warnings" },
    timers && [0, 1].map((seat) => warningsFor(seat, live, timers, signal)),
  );
}

function warningsFor(seat, live, timers, signal) {
  const late = h("p");
  const [lost, advice] = [h("span"), h("span")];
  const clock = countdown(signal);
  const away = h("p", null, lost, clock.element, " to come back.", advice);

  live.watch(({ game, brokenAt }) => {
    const player = game.result || game.paused || game.status === "waiting" ? null : playerAt(game, seat);
    const mine = seat === game.you;
    // The server cannot tell a player that they are away, so their own page works it out.
    const ownLimit = brokenAt && !isSlow(game) && later(brokenAt.toISOString(), timers.away);
    const awayUntil = player && (mine ? ownLimit : player.away_until);
    const unplayed = game.you === 1 - seat && !game.players.some(({ ready }) => ready);
    // Beside a countdown that allows for it, the time-out is no news.
    set(late, { hidden: !player?.timeouts || Boolean(awayUntil) });
    set(away, { hidden: !awayUntil });
    fill(late, player?.timeouts > 0 && withNames(game, lateness(game, seat)));
    const words = mine
      ? "You lost the connection, and have "
      : `${nameOf(game, seat)} lost the connection, and has `;
    fill(lost, withNames(game, words));
    advice.textContent = unplayed ? " Declare ready, or nobody wins." : "";
    if (awayUntil) clock.runTo(...timeToComeBack(game, seat, awayUntil, timers));
    else clock.runTo(null);
  }, signal);
  return [late, away];
}

/** The turn timer runs on while a player is away, and their time-outs may end the game first. */
function timeToComeBack(game, seat, awayUntil, { shot }) {
  const timeouts = TIMEOUTS_TO_FORFEIT - playerAt(game, seat).timeouts;
  // Their next turn can begin at any moment, and only then does its time start to run.
  if (!awaits(game, seat) || !game.deadline) return [awayUntil, { most: timeouts * shot }];
  const timedOut = later(game.deadline, (timeouts - 1) * shot);
  return [Date.parse(timedOut) < Date.parse(awayUntil) ? timedOut : awayUntil];
}

function lateness(game, seat) {
  const shot = game.shots.findLast((one) => one.seat === seat);
  const several = shot && salvoOf(game, shot).length;
  const fired =
    several > 1 ? `${several} automatic shots were fired` : `an automatic shot was fired at ${shot?.square}`;
  const done = shot ? fired : "the fleet was placed at random";
  return `${who(game, seat)} ran out of time, so ${done}. The next time-out in a row forfeits the game.`;
}
