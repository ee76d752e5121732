// Whose move it is and the time left, in a strip of one size, and then what has just happened.

import { timerLengths } from "../api/rulesets.js";
import { awaitsMe, isMyTurn, isSlow, mustPlace, playerAt, seatsFrom } from "../rules/game.js";
import { hasSalvos, hasSeveralShots, runOf } from "../rules/turns.js";
import { watersOf } from "../rules/waters.js";
import { countdown } from "../ui/countdown.js";
import { fill, h, set } from "../ui/dom.js";
import { announce } from "../ui/messages.js";
import { withNames } from "../ui/names.js";
import { invitedOf, nameOf, outcomeOf, reasonOf, tellRun, woundsOf } from "../ui/words.js";
import { pauseInWords, shotsLeft, turnOf } from "./narration.js";

export function status(live, signal) {
  const headline = h("h1", { "data-title": "Game" });
  const detail = h("div", { class: "detail" });
  const clock = countdown(signal, (left) => awaitsMe(live.game) && announce(`${left} seconds left.`));
  const shots = h("span", { class: "tag shots-left" });
  const wounds = h("p", { class: "wounds" });
  const strip = h("div", { class: "status" }, headline, shots, clock.element);

  live.watch(({ game }) => {
    const [title, ...lines] = wordsFor(game);
    const lengths = timerLengths(game.options.timer);
    if (headline.textContent !== title) fill(headline, withNames(game, title));
    fill(
      detail,
      lines.filter(Boolean).map((line) => h("p", null, withNames(game, line))),
    );
    set(shots, { hidden: !game.turn || !hasSeveralShots(game.rules) });
    fill(shots, !shots.hidden && shotsLeft(game));
    fill(wounds, game.turn && game.rules.hits_name_ship && stillAfloat(game));
    const won = game.you !== null && game.result?.winner === game.you && !game.result.nobody_moved;
    set(strip, { "data-mood": (awaitsMe(game) && "act") || (won && "won") });
    const length = game.turn ? lengths?.shot : lengths?.place;
    clock.runTo(game.status === "waiting" ? null : game.deadline, { length });
  }, signal);
  return { strip, detail, wounds };
}

function wordsFor(game) {
  const [near, far] = seatsFrom(game);
  if (game.result) return [outcomeOf(game), reasonOf(game)];
  if (game.status === "waiting") return waitingWords(game);
  if (game.paused) return ["Paused", pauseInWords(game.pause), "No timer is running."];
  if (game.turn) {
    const opening = isMyTurn(game) ? firstAdvice(game) : "Stand by for the first shot.";
    return [turnOf(game), ...(game.shots.length ? [lastRun(game, near), lastRun(game, far)] : [opening])];
  }
  if (game.status === "firing") return ["The fleet is sunk"];
  const readiness = (seat) =>
    `${nameOf(game, seat)} is ${playerAt(game, seat).ready ? "ready" : "still placing"}.`;
  if (game.you === null) return ["Placing the fleets", readiness(near), readiness(far)];
  return [mustPlace(game) ? "Place your fleet" : "Your fleet is ready", readiness(far)];
}

/** @type {(game: object) => string} */
function firstAdvice(game) {
  if (hasSalvos(game.rules)) return "No shot is answered until the whole salvo is fired.";
  return isSlow(game) ? "Fire at a square, or plan your shots." : "Choose a square to fire at.";
}

/**
 * Which ships the viewer's hits belong to, which the board has no room to say.
 * @type {(game: object) => string | false}
 */
function stillAfloat(game) {
  if (game.you === null) return false;
  const { named } = watersOf(game, game.rules, 1 - game.you);
  const hits = game.shots.filter((shot) => shot.seat === game.you && named.has(shot.square));
  return hits.length > 0 && `Hit and still afloat: ${woundsOf(game, hits).join("; ")}.`;
}

function waitingWords(game) {
  const host = nameOf(game, game.players[0].seat);
  if (game.you === null) return ["A seat is free", `${host} is waiting for ${invitedOf(game) ?? "an opponent"}.`];
  if (game.rematch_of) return ["Rematch offered", "It starts when your opponent accepts, and is not rated."];
  if (game.invite) return ["Challenge sent", `The game starts when ${invitedOf(game)} accepts.`];
  return ["Your table is open", "The game starts when someone joins."];
}

/** A seat's latest turn, with every shot of it. */
function lastRun(game, seat) {
  const last = game.shots.findLast((shot) => shot.seat === seat);
  return last && tellRun(game, runOf(game, last));
}
