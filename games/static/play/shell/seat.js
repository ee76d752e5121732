// The player's live games. A timed one that this tab has opened, or that the player is away from, is
// followed from every screen. Closing one counts as walking away, and nobody on the site should lose by it.

import { account } from "../api/account.js";
import { client } from "../api/client.js";
import { liveGames, refreshInbox } from "../api/inbox.js";
import { forTab } from "../api/storage.js";
import { Watched } from "../api/watched.js";
import { byUrgency, isPlaying, isSlow, isTimed, playerAt } from "../rules/game.js";
import { keepCommitments } from "../table/fair-play.js";
import { narrate, pace } from "../table/narration.js";
import { toast } from "../ui/messages.js";
import { outcomeOf, reasonOf } from "../ui/words.js";
import { andBack, go, shown } from "./router.js";

const REFRESH_MILLISECONDS = 5000;

/** Every live game of the player's, those that wait for them first. It is set again at each change. */
export const myGames = new Watched([]);

/** @type {Map<string, import("/client.js").LiveGame>} */
const followed = new Map();
let owner;

export const isOnShow = (game) => shown.value.path === `/games/${game.id}`;

export const isFollowed = (game) => followed.has(game.id);

const needsPresence = ({ game }) => isPlaying(game) && isTimed(game);

liveGames.watch(gather);
liveGames.watch(comeBack);
account.watch((now) => {
  if (now?.id !== owner) followed.forEach(standUp);
  owner = now?.id;
});

// The account's log does not tell whose turn it is in a game that is being played elsewhere.
setInterval(() => {
  if (myGames.value.some((game) => isTimed(game) && !followed.has(game.id))) refreshInbox();
}, REFRESH_MILLISECONDS);

function gather() {
  const others = liveGames.value.filter(({ id }) => !followed.has(id));
  myGames.set([...[...followed.values()].map(({ game }) => game), ...others].sort(byUrgency));
}

/**
 * Takes up the games whose own tab has closed. Those that are being played elsewhere are left alone, and so
 * are a bot's, which its program plays.
 * @param {object[]} games
 */
function comeBack(games) {
  if (account.value?.kind === "bot") return;
  const left = games.filter((game) => playerAt(game, game.you)?.away_until && !isFollowed(game));
  if (left.length) sitAgain(left.map(({ id }) => id));
}

/** A game to show until `signal` aborts. If that would leave the viewer away, it is followed beyond that. */
export async function openGame(id, signal) {
  if (followed.has(id)) return followed.get(id);
  const live = await client.live(id, { signal, pace });
  if (followed.has(id)) {
    live.close();
    return followed.get(id);
  }
  live.watch(({ game, event }) => {
    keepCommitments(game);
    if (event && isOnShow(game)) narrate(game, event);
  });
  if (isPlaying(live.game)) sitAt(live);
  if (!needsPresence(live)) signal.addEventListener("abort", () => lookAway(live));
  return live;
}

/** The account's log tells when a slow game starts to wait for the player, but not when it stops. */
function lookAway(live) {
  const { game } = live;
  if (isSlow(game) && isPlaying(game)) {
    const isOlder = (listed) => listed.id === game.id && listed.last_event <= game.last_event;
    liveGames.set(liveGames.value.map((listed) => (isOlder(listed) ? game : listed)));
    refreshInbox();
  }
  standUp(live);
}

function sitAt(live) {
  const { id } = live.game;
  followed.set(id, live);
  remember();
  live.watch(({ game, failure }) => {
    if (followed.get(id) !== live) return;
    if (!game.result && !failure) return gather();
    standUp(live);
    liveGames.set(liveGames.value.filter((other) => other.id !== id));
    if (game.result && !isOnShow(game))
      toast(`A game of yours has ended. ${outcomeOf(game)}. ${reasonOf(game)}`);
  });
}

function standUp(live) {
  live.close();
  if (followed.get(live.game.id) !== live) return;
  followed.delete(live.game.id);
  remember();
  gather();
}

function remember() {
  const timed = [...followed.values()].filter(needsPresence);
  if (!timed.length) return forTab.remove("games");
  forTab.set(
    "games",
    timed.map(({ game }) => game.id),
  );
}

/** After a reload, whichever screen it was on. */
export async function returnToSeats() {
  const ids = account.value ? (forTab.get("games") ?? []) : [];
  remember();
  await sitAgain(ids);
}

/** @param {string[]} ids */
async function sitAgain(ids) {
  const looking = new AbortController();
  // One that is no longer the viewer's to see must not keep them from the rest.
  await Promise.allSettled(ids.map((id) => openGame(id, looking.signal)));
  looking.abort();
}

/** `getGame` opens or joins a game, which is then shown. The player's other games go on. */
export async function takeSeat(getGame) {
  try {
    await go(`/games/${(await getGame()).id}`);
  } catch (error) {
    if (error.code !== "guests_off") throw error;
    await go(andBack("/sign-in").slice(1));
  }
}
