// The game that this tab is playing. It is followed from every screen, since a closed stream counts as
// walking away: reading the rules in mid-game must not forfeit it.

import { account } from "../api/account.js";
import { LiveGame, readGame } from "../api/live-game.js";
import { forTab } from "../api/storage.js";
import { Watched } from "../api/watched.js";
import { isPlaying } from "../rules/game.js";
import { keepCommitments } from "../table/fair-play.js";
import { narrate, pace } from "../table/narration.js";
import { ask } from "../ui/controls.js";
import { toast } from "../ui/messages.js";
import { nameOf, outcomeOf, reasonOf } from "../ui/words.js";
import { go, shown } from "./router.js";

/** A `LiveGame` that is not over, or null. It is set again at each of that game's changes. */
export const seated = new Watched(null);

let sitting;

account.watch((now) => now?.id !== sitting?.accountId && seated.value && standUp());

/** A game to show until `signal` aborts. If the viewer is playing in it, it is followed beyond that. */
export async function openGame(id, signal) {
  if (seated.value?.game.id === id) return seated.value;
  const live = new LiveGame(await readGame(id, signal), pace);
  live.watch(({ game, event }) => {
    keepCommitments(game);
    if (event) narrate(game, event);
  });
  if (isPlaying(live.game)) sitAt(live);
  else signal.addEventListener("abort", () => live.close());
  return live;
}

function sitAt(live) {
  const other = seated.value?.game;
  if (other) standUp();
  if (other?.deadline && other.status !== "waiting") {
    toast("Your other game goes on without you. Return to it soon, or you will forfeit it.");
  }
  sitting = { accountId: account.value?.id, watching: new AbortController() };
  forTab.set("game", live.game.id);
  seated.set(live);
  live.watch(({ game, failure }) => {
    if (!game.result && !failure) return seated.set(live);
    standUp();
    const unseen = game.result && shown.value.path !== `/games/${game.id}`;
    if (unseen) toast(`${outcomeOf(game)}. ${reasonOf(game)}`);
  }, sitting.watching.signal);
}

function standUp() {
  sitting.watching.abort();
  seated.value.close();
  forTab.set("game", null);
  seated.set(null);
}

/** After a reload, whichever screen it was on. */
export async function returnToSeat() {
  const id = forTab.get("game");
  forTab.set("game", null);
  if (!id || !account.value) return;
  const looking = new AbortController();
  await openGame(id, looking.signal);
  looking.abort();
}

/** Leaves the game in hand, if there is one and the player agrees. True if they are then free. */
export async function leaveSeat() {
  const live = seated.value;
  if (!live) return true;
  const { game } = live;
  const forfeit = {
    question: "Forfeit this game?",
    detail: `${nameOf(game, 1 - game.you)} will win${game.ranked ? ", and it will count for your rating" : ""}.`,
    yes: "Forfeit",
    no: "Keep playing",
  };
  const close = {
    question: "Close your table?",
    detail: "Nobody has joined it yet, so you lose nothing. Its link will stop working.",
    yes: "Close table",
    no: "Keep waiting",
  };
  if (!(await ask(game.status === "waiting" ? close : forfeit))) return false;
  // Someone may have joined while the question was open, and leaving would now be a loss.
  if (game.status === "waiting" && live.game.status !== "waiting") return leaveSeat();
  await live.leave();
  return true;
}

/** `getGame` opens or joins a game, which is then shown. */
export async function takeSeat(getGame) {
  if (await leaveSeat()) go(`/games/${(await getGame()).id}`);
}
