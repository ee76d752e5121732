// How events reach the player: spaced out for the eye, and put into words for a screen reader.

import { pause } from "../api/time.js";
import { isMyTurn, playerAt } from "../rules/game.js";
import { hasSalvos, hasSeveralShots, salvoOf } from "../rules/turns.js";
import { announce } from "../ui/messages.js";
import { count, nameOf, outcomeOf, reasonOf, tellRun, tellShot, who } from "../ui/words.js";

const BEAT_MILLISECONDS = 550;
const LONGEST_PACED_BACKLOG = 8;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** The computer answers at once. A beat before each of its shots, or salvos, lets the one before be seen. */
export async function pace(event, game, backlog) {
  const byComputer = event.type === "shot_fired" && playerAt(game, event.shot.seat).kind === "computer";
  const watched = !document.hidden && !stillness.matches && backlog <= LONGEST_PACED_BACKLOG;
  if (byComputer && watched) await pause(BEAT_MILLISECONDS);
}

export function turnOf(game) {
  return isMyTurn(game) ? "Your turn" : `${nameOf(game, game.turn.seat)}’s turn`;
}

/** @type {(pause: {by: string, note: string}) => string} */
export const pauseInWords = ({ by, note }) =>
  `${by === "staff" ? "Staff have paused this game" : "The tournament is paused"}${note ? `: ${note}` : "."}`;

/** @type {(game: object) => string} */
export const shotsLeft = ({ rules, turn }) => `${count(turn.shots, "shot")}${hasSalvos(rules) ? "" : " left"}`;

/** @type {(game: object) => string} */
const whatNext = (game) => `${turnOf(game)}${hasSeveralShots(game.rules) ? `: ${shotsLeft(game)}` : ""}.`;

/**
 * Someone who cannot see the board is told every square of a salvo.
 * @type {(game: object, shot: object) => string}
 */
function tellSalvo(game, shot) {
  const salvo = salvoOf(game, shot);
  return salvo.length > 1 ? tellRun(game, salvo, Infinity) : tellShot(game, shot);
}

const LINES = {
  player_joined: (game, { player }) => `${who(game, player.seat)} joined.`,
  placing_started: (game) => (game.you === null ? "The players are placing." : "Place your fleet."),
  player_ready: (game, { seat }) =>
    seat === game.you ? "You are ready." : `${nameOf(game, seat)} is ready.`,
  firing_started: (game) => `The battle begins. ${whatNext(game)}`,
  timed_out: (game, { seat, timeouts }) =>
    `${who(game, seat)} ran out of time.${timeouts === 1 ? " Another time-out in a row forfeits." : ""}`,
  shot_fired: (game, { shot }) => tellSalvo(game, shot) + (game.turn ? ` ${whatNext(game)}` : ""),
  player_away: (game, { seat }) => seat !== game.you && `${nameOf(game, seat)} lost the connection.`,
  player_back: (game, { seat }) => seat !== game.you && `${nameOf(game, seat)} is back.`,
  deadline_extended: () => "The timers have been given more time.",
  paused: (game, { pause }) => pauseInWords(pause),
  resumed: (game) => `The game goes on. ${game.turn ? whatNext(game) : ""}`,
  game_ended: (game) => `${outcomeOf(game)}. ${reasonOf(game)}`,
};

export function narrate(game, event) {
  const line = LINES[event.type]?.(game, event);
  if (line) announce(line);
}
