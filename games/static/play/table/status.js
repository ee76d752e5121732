// Whose move it is and the time left, in a strip of one size, and then what has just happened.

import { awaitsMe, isMyTurn, isSlow, mustPlace, playerAt, seatsFrom } from "../rules/game.js";
import { countdown } from "../ui/countdown.js";
import { fill, h, set } from "../ui/dom.js";
import { announce } from "../ui/messages.js";
import { withNames } from "../ui/names.js";
import { nameOf, outcomeOf, reasonOf, tellRun } from "../ui/words.js";
import { turnOf } from "./narration.js";

export function status(live, rules, signal) {
  const headline = h("h1", { "data-title": "Game" });
  const detail = h("div", { class: "detail" });
  const clock = countdown(signal, (left) => awaitsMe(live.game) && announce(`${left} seconds left.`));
  const strip = h("div", { class: "status" }, headline, clock.element);

  live.watch(({ game }) => {
    const [title, ...lines] = wordsFor(game);
    const lengths = rules.timers[game.options.timer];
    if (headline.textContent !== title) fill(headline, withNames(game, title));
    fill(
      detail,
      lines.filter(Boolean).map((line) => h("p", null, withNames(game, line))),
    );
    const won = game.you !== null && game.result?.winner === game.you;
    set(strip, { "data-mood": (awaitsMe(game) && "act") || (won && "won") });
    const length = game.turn ? lengths?.shot : lengths?.place;
    clock.runTo(game.status === "waiting" ? null : game.deadline, { length });
  }, signal);
  return { strip, detail };
}

function wordsFor(game) {
  const [near, far] = seatsFrom(game);
  if (game.result) return [outcomeOf(game), reasonOf(game)];
  if (game.status === "waiting") return waitingWords(game);
  if (game.turn) {
    const choose = isSlow(game) ? "Fire at a square, or plan your shots." : "Choose a square to fire at.";
    const opening = isMyTurn(game) ? choose : "Stand by for the first shot.";
    return [turnOf(game), ...(game.shots.length ? [lastRun(game, near), lastRun(game, far)] : [opening])];
  }
  if (game.status === "firing") return ["The fleet is sunk"];
  const readiness = (seat) =>
    `${nameOf(game, seat)} is ${playerAt(game, seat).ready ? "ready" : "still placing"}.`;
  if (game.you === null) return ["Placing the fleets", readiness(near), readiness(far)];
  return [mustPlace(game) ? "Place your fleet" : "Your fleet is ready", readiness(far)];
}

function waitingWords(game) {
  const host = nameOf(game, game.players[0].seat);
  if (game.you === null) return ["A seat is free", `${host} is waiting for ${game.invite ?? "an opponent"}.`];
  if (game.rematch_of) return ["Rematch offered", "It starts when your opponent accepts, and is not rated."];
  if (game.invite) return ["Challenge sent", `The game starts when ${game.invite} accepts.`];
  return ["Your table is open", "The game starts when someone joins."];
}

/** A seat's latest turn, with every shot of it. */
function lastRun(game, seat) {
  const end = game.shots.findLastIndex((shot) => shot.seat === seat);
  if (end < 0) return null;
  const start = game.shots.findLastIndex((shot, index) => index < end && shot.seat !== seat) + 1;
  return tellRun(game, game.shots.slice(start, end + 1));
}
