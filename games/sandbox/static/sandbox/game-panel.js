// @ts-check
// Both boards, and the controls of the other seat and of time.

import { h, redrawer } from "../play/ui/dom.js";
import { byId, press } from "./page.js";

/** @import { Game } from "/client.js" */
/** @import { Staged } from "./staged.js" */

const OPPONENT = 1;
const SIGNS = /** @type {Record<string, string>} */ ({ o: "•", x: "×", "#": "×" });
const MEANINGS = /** @type {Record<string, string>} */ ({ o: "miss", x: "hit", "#": "sunk", S: "ship" });

const [status, boards, otherSeat, time] = ["status", "boards", "other-seat", "time"].map((id) =>
  redrawer(byId(id)),
);
/** The squares of the opponent's salvo so far. */
let chosen = { turn: "", squares: /** @type {string[]} */ ([]) };

/**
 * @param {Staged} staged
 * @param {Game[]} views By seat.
 */
export function showGame(staged, views) {
  const [game, theirs] = views;
  const turn = `${game.id} ${game.turn?.number}`;
  if (chosen.turn !== turn) chosen = { turn, squares: [] };

  /** @param {string} square */
  function aim(square) {
    if (!game.rules.together) return staged.act("shots", { square });
    const { squares } = chosen;
    chosen.squares = squares.includes(square)
      ? squares.filter((each) => each !== square)
      : [...squares, square];
    if (chosen.squares.length === game.turn?.shots) return staged.act("salvos", { squares: chosen.squares });
  }

  const sentence = describe(game);
  status(sentence, () => sentence);
  const toFire = game.turn?.seat === OPPONENT;
  const seas = views.map((view, seat) => view.players.find((player) => player.seat === seat)?.waters);
  boards([seas, toFire, chosen], () => [
    seas[0] &&
      board(
        toFire ? "Your waters: press a square to fire as the opponent" : "Your waters",
        seas[0],
        toFire && aim,
      ),
    seas[1] && board("The opponent's waters", seas[1], false),
  ]);
  const moves = movesOf(staged, theirs);
  otherSeat([game.id, Object.keys(moves)], () => buttons("The opponent", moves));
  const next = secondsToNextTimer(game);
  time([game.id, next, game.result], () =>
    buttons("Time", {
      ...(!game.result && { "30 s later": () => staged.advance(30) }),
      ...(next !== null && { "Run out the next timer": () => staged.advance(next) }),
      ...(game.status === "waiting" && { "A week later": () => staged.advance(7 * 24 * 3600) }),
    }),
  );
}

/**
 * @param {string} name
 * @param {Record<string, () => unknown>} actions
 */
function buttons(name, actions) {
  const made = Object.entries(actions).map(([label, action]) => press(label, action));
  return made.length ? [h("strong", null, name), made] : [];
}

/**
 * @param {Staged} staged
 * @param {Game} game As the opponent sees it.
 * @returns {Record<string, () => unknown>}
 */
function movesOf(staged, game) {
  const player = game.players.find(({ seat }) => seat === OPPONENT);
  if (game.result)
    return game.players.length === 2 ? { "Offers a rematch": () => staged.act("rematch") } : {};
  if (!player) return { Joins: () => staged.act("join") };
  const mayBeAway = game.status !== "waiting" && game.pace === "live";
  return {
    ...(game.status === "placing" && !player.ready && { "Is ready": () => staged.act("ready") }),
    ...(mayBeAway && !player.away_until && { "Goes away": () => staged.goAway() }),
    ...(player.away_until && { "Comes back": () => staged.comeBack() }),
    Leaves: () => staged.act("leave"),
  };
}

/** @param {Game} game */
function secondsToNextTimer(game) {
  const times = [game.deadline, ...game.players.map((player) => player.away_until)].filter(
    (at) => at !== null,
  );
  return times.length ? (Math.min(...times.map(Date.parse)) - Date.parse(game.server_time)) / 1000 : null;
}

/** @param {Game} game */
function describe(game) {
  if (game.result) {
    const { winner, reason } = game.result;
    return `${winner === null ? "Nobody won" : winner === OPPONENT ? "You lost" : "You won"}: ${reason}.`;
  }
  const whose = game.turn?.seat === OPPONENT ? "The opponent's turn" : "Your turn";
  const shots = game.turn && game.turn.shots > 1 ? `, with ${game.turn.shots} shots` : "";
  const phase = game.turn
    ? whose + shots
    : game.status === "placing"
      ? "Placing"
      : "Waiting for a second player";
  const away = game.players
    .filter((player) => player.away_until)
    .map(({ seat }) => (seat === OPPONENT ? " The opponent is away." : " You are away."));
  const next = secondsToNextTimer(game);
  return `${phase}.${away.join("")}${next === null ? "" : ` Time stands still, ${next} s before the next timer.`}`;
}

/**
 * @param {string} caption
 * @param {string[]} waters
 * @param {false | ((square: string) => unknown)} aim
 */
function board(caption, waters, aim) {
  const letters = Array.from(waters[0], (_, column) => String.fromCharCode(65 + column));
  const rows = waters.map((marks, row) => [
    h("span", null, row + 1),
    Array.from(marks, (mark, column) => {
      const square = letters[column] + (row + 1);
      return press(SIGNS[mark] ?? "", () => aim && aim(square), {
        "aria-label": [square, MEANINGS[mark]].filter(Boolean).join(", "),
        "aria-pressed": aim && chosen.squares.includes(square) && "true",
        "data-mark": mark,
        disabled: !aim || mark in SIGNS,
      });
    }),
  ]);
  const heads = ["", ...letters].map((letter) => h("span", null, letter));
  const grid = h("div", { class: "waters", vars: { columns: heads.length } }, heads, rows);
  return h("figure", null, grid, h("figcaption", null, h("small", null, caption)));
}
