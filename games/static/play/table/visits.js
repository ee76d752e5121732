// A slow game is played in visits: what has happened since the last one, and where to go after this one.

import { Watched } from "../api/watched.js";
import { awaitsMe, isPlaying, isSlow, seatsFrom } from "../rules/game.js";
import { salvoOf } from "../rules/turns.js";
import { myGames } from "../shell/seat.js";
import { linkButton } from "../ui/controls.js";
import { fill, h, redrawer, set } from "../ui/dom.js";
import { withNames } from "../ui/names.js";
import { tellRun } from "../ui/words.js";

/**
 * The shots that were fired since the player last fired one in person. The log tells which that was, on
 * any device: a planned shot has the time of the one that it answers.
 * @param {object} game
 * @returns {object[]}
 */
function sinceOwnShot(game) {
  const { shots, you } = game;
  const inPerson = (shot, index) => shot.seat === you && !shot.automatic && shot.at !== shots[index - 1]?.at;
  const last = shots.findLast(inPerson);
  return shots.slice(last ? salvoOf(game, last).at(-1).number : 0);
}

/** The shots since the player's last visit. There are none if they have been watching ever since. */
export function missedShots(live, signal) {
  const missed = new Watched([]);
  if (!isSlow(live.game) || !isPlaying(live.game)) return missed;
  missed.set(sinceOwnShot(live.game));
  let wasAway = document.hidden || missed.value.length > 0;

  document.addEventListener("visibilitychange", () => (wasAway = true), { signal });
  live.watch(({ game, event, brokenAt }) => {
    wasAway ||= Boolean(brokenAt);
    if (event?.type !== "shot_fired" && event?.type !== "game_ended") return;
    const shots = game.result ? [] : sinceOwnShot(game);
    if (!shots.length) wasAway = document.hidden;
    missed.set(wasAway ? shots : []);
  }, signal);
  return missed;
}

export function recap(live, missed, signal) {
  const element = h("div", { class: "recap" });
  missed.watch((shots) => {
    const { game } = live;
    const lines = seatsFrom(game)
      .map((seat) => shots.filter((shot) => shot.seat === seat))
      .filter((run) => run.length)
      .map((run) => h("p", null, withNames(game, tellRun(game, run))));
    fill(element, lines.length > 0 && [h("strong", null, "Since your last visit"), lines]);
  }, signal);
  return element;
}

/** Once this slow game needs nothing more of the player, a link to the most pressing one that does. */
export function nextWaiting(live, signal) {
  if (!isSlow(live.game) || live.game.you === null) return null;
  const element = h("div", { class: "onward" });
  const redraw = redrawer(element);

  function draw() {
    const waiting = myGames.value.filter((game) => isSlow(game) && awaitsMe(game) && game.id !== live.game.id);
    const [next] = awaitsMe(live.game) ? [] : waiting;
    const label = `Next game (${waiting.length} waiting)`;
    set(element, { hidden: !next });
    redraw([next?.id, label], () => next && linkButton(label, `#/games/${next.id}`));
  }

  for (const source of [live, myGames]) source.watch(draw, signal);
  return element;
}
