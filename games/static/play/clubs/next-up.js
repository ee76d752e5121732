// For the top of a member's front page: their club's next game.

import { account, isManaged, isSignedIn } from "../api/account.js";
import { client } from "../api/client.js";
import { playerAt } from "../rules/game.js";
import { myGames } from "../shell/seat.js";
import { linkButton } from "../ui/controls.js";
import { h, redrawer, set } from "../ui/dom.js";
import { gameRow } from "../ui/lists.js";

/**
 * A managed member always has it. For anyone else it is hidden while there is nothing to say.
 * @param {AbortSignal} signal
 */
export async function nextUp(signal) {
  const clubs = isSignedIn() ? await client.myClubs({}, { signal }).all() : [];
  if (!clubs.length) return null;
  const element = h("section", { class: "card next-up", "aria-label": "Next in your club" });
  const redraw = redrawer(element);
  const isTheClubs = (game) => Boolean(game.players.length === 2 && playerAt(game, 1 - game.you).name);

  function draw() {
    const game = myGames.value.find(isTheClubs);
    set(element, { hidden: !game && !isManaged() });
    redraw([game?.id, game?.status, game?.turn?.seat], () => [
      isManaged()
        ? h("h1", null, "Ahoy, ", h("bdi", null, account.value.name))
        : h("h2", null, "Next in your club"),
      game ? h("ul", { class: "games" }, gameRow(game)) : h("p", null, "No game is waiting for you."),
      isManaged() && waysToPlay(clubs[0]),
    ]);
  }

  myGames.watch(draw, signal);
  return element;
}

function waysToPlay({ id, name }) {
  return h(
    "div",
    { class: "actions" },
    linkButton("Challenge a clubmate", "#/new?invite="),
    linkButton("Play the computer", "#/new"),
    linkButton(h("bdi", null, name), `#/clubs/${id}`),
    linkButton("How to play", "#/how-to-play"),
    account.value.released && linkButton("Make this account your own", "#/settings"),
  );
}
