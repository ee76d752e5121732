// The only ways to give up a game. Each asks first, and its button says what will happen.

import { isManaged, signOut } from "../api/account.js";
import { refreshInbox } from "../api/inbox.js";
import { leave } from "../api/tables.js";
import { isSlow, isTimed } from "../rules/game.js";
import { ask } from "../ui/controls.js";
import { count, nameOf } from "../ui/words.js";
import { go } from "./router.js";
import { myGames } from "./seat.js";

export async function leaveGame(live) {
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
  if (!(await ask(game.status === "waiting" ? close : forfeit)) || live.game.result) return;
  // Someone may have joined while the question was open, and leaving would now be a loss.
  if (game.status === "waiting" && live.game.status !== "waiting") return leaveGame(live);
  await live.leave();
}

async function gamesThat(matter) {
  await refreshInbox();
  return myGames.value.filter(matter);
}

/** Nobody can finish a guest's games once its token is gone. True if the guest has none left on the clock. */
export async function leaveGuestGames() {
  const games = await gamesThat((game) => isTimed(game) || isSlow(game));
  if (!games.length) return true;
  const agreed = await ask({
    question: `Forfeit ${count(games.length, "game")}?`,
    detail: "What you began as a guest cannot be finished once you sign in.",
    yes: "Forfeit",
    no: "Keep playing",
  });
  if (agreed) await Promise.all(games.map(({ id }) => leave(id)));
  return agreed;
}

/** An account's games are left as they are, since it may be playing them on another device. */
async function maySignOut() {
  const { length } = await gamesThat(isTimed);
  if (!length) return true;
  return ask({
    question: "Sign out in mid-game?",
    detail: `You have ${count(length, "timed game")}. The timers keep running while you are signed out.`,
    yes: "Sign out and risk a forfeit",
    no: "Keep playing",
  });
}

export async function leaveAccount() {
  if (!(await maySignOut())) return;
  const next = isManaged() ? "/card" : "/";
  await signOut();
  await go(next);
}
