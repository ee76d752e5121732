// Leading an entrant to their next game. It is shown only where no game is being played: on the tournament's
// page, and at the end of one of its games.

import { account } from "../api/account.js";
import { later, serverNow } from "../api/time.js";
import { isSlow, mustPlace } from "../rules/game.js";
import { go } from "../shell/router.js";
import { isFollowed, myGames } from "../shell/seat.js";
import { button, linkButton } from "../ui/controls.js";
import { countdown } from "../ui/countdown.js";
import { fill, h, set } from "../ui/dom.js";
import { announce } from "../ui/messages.js";
import { withNames } from "../ui/names.js";
import { nameOf } from "../ui/words.js";

// The game has begun and its placing timer is running, so this is short.
const SECONDS_TO_GET_READY = 8;

/** `justEnded` is the id of a game that the account's list may still have as live. */
export function nextGame(tournamentId, signal, justEnded) {
  const element = h("div", { class: "next-game", hidden: true });
  // A bot's program plays its games, while its owner looks on.
  if (account.value?.kind !== "human") return element;
  let offered;
  let offering;
  myGames.watch((games) => {
    const game = games.find(({ id, tournament }) => tournament === tournamentId && id !== justEnded);
    if (game?.id === offered) return;
    offered = game?.id;
    offering?.abort();
    offering = new AbortController();
    set(element, { hidden: !game });
    fill(element, game && offer(game, AbortSignal.any([signal, offering.signal])));
  }, signal);
  return element;
}

function offer(game, signal) {
  const path = `/games/${game.id}`;
  const against = `Your game against ${nameOf(game, 1 - game.you)}`;
  const words = h("p");
  const stay = button("Stay here", () => {
    hold();
    goNow.focus();
  });
  const goNow = linkButton("Go now", `#${path}`, "primary");
  const parts = [words, h("div", { class: "actions" }, goNow, stay)];
  let leaving;

  function hold() {
    clearTimeout(leaving);
    stay.remove();
    fill(words, withNames(game, `${against} is under way, and its timer is running.`));
  }

  // Someone who has been to the game, here or elsewhere, came away on purpose. A slow game can wait.
  if (isFollowed(game) || !mustPlace(game) || isSlow(game)) {
    hold();
    return parts;
  }
  const clock = countdown(signal);
  clock.runTo(later(serverNow(), SECONDS_TO_GET_READY));
  fill(words, withNames(game, `${against} opens in `), clock.element);
  announce(`${against} opens in ${SECONDS_TO_GET_READY} seconds.`);
  // An open question, such as whether to withdraw, must not end up over a board.
  const leave = () => (document.querySelector("dialog[open]") ? hold() : go(path));
  leaving = setTimeout(leave, SECONDS_TO_GET_READY * 1000);
  signal.addEventListener("abort", () => clearTimeout(leaving));
  return parts;
}
