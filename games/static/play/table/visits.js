// A slow game is played in visits: what has happened since the last one, and where to go after this one.

import { forBrowser } from "../api/storage.js";
import { Watched } from "../api/watched.js";
import { awaitsMe, isPlaying, isSlow, seatsFrom } from "../rules/game.js";
import { myGames } from "../shell/seat.js";
import { linkButton } from "../ui/controls.js";
import { fill, h, redrawer, set } from "../ui/dom.js";
import { withNames } from "../ui/names.js";
import { tellRun } from "../ui/words.js";

// A game that ends unseen is never struck off, so the oldest are dropped.
const MOST_REMEMBERED = 200;

const seatName = (game) => `${game.id}.${game.you}`;

function remember(game) {
  const others = (forBrowser.get("visits") ?? []).filter(([seat]) => seat !== seatName(game));
  const own = game.result ? [] : [[seatName(game), game.shots.length]];
  forBrowser.set("visits", [...own, ...others].slice(0, MOST_REMEMBERED));
}

/** The shots that were fired since this browser last showed the game. The next shot empties the list. */
export function missedShots(live, signal) {
  const missed = new Watched([]);
  if (!isSlow(live.game) || live.game.you === null) return missed;

  function arrive() {
    if (document.hidden) return;
    const { game } = live;
    const seen = new Map(forBrowser.get("visits") ?? []).get(seatName(game)) ?? game.shots.length;
    // A glance at another tab must not wipe out what is still being read.
    if (isPlaying(game) && seen < game.shots.length) missed.set(game.shots.slice(seen));
    remember(game);
  }

  arrive();
  document.addEventListener("visibilitychange", arrive, { signal });
  live.watch(({ game, event }) => {
    if (event?.type !== "shot_fired" && event?.type !== "game_ended") return;
    if (missed.value.length) missed.set([]);
    if (!document.hidden) remember(game);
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
