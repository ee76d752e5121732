// What the player must know on any screen: a lost connection, a game going on elsewhere, a challenge.

import { retrying } from "../api/http.js";
import { challenges } from "../api/inbox.js";
import { decline, join } from "../api/tables.js";
import { isMyTurn, mustPlace } from "../rules/game.js";
import { button, linkButton } from "../ui/controls.js";
import { fill, h, set } from "../ui/dom.js";
import { nameOf, termsOf } from "../ui/words.js";
import { shown } from "./router.js";
import { seated, takeSeat } from "./seat.js";

const MOST_CHALLENGES = 2;

export function startBanners() {
  const connection = h("p", { class: "toast connection" });
  const elsewhere = h("div");
  const invitations = h("div");
  fill(document.getElementById("banners"), connection, elsewhere, invitations);

  retrying.watch((requests) => {
    set(connection, { hidden: !requests });
    connection.textContent = requests ? "The connection is lost. Trying again…" : "";
  });

  let said;
  function remind() {
    const game = seated.value?.game;
    const away = game && shown.value.path && shown.value.path !== `/games/${game.id}`;
    const words = away ? reminder(game) : null;
    if (words === said) return;
    said = words;
    fill(elsewhere, words && banner(words, linkButton("Back to the game", `#/games/${game.id}`, "primary")));
  }

  let offered;
  function invite() {
    const open = challenges.value.filter(needsBanner).slice(0, MOST_CHALLENGES);
    const ids = open.map(({ id }) => id).join();
    if (ids === offered) return;
    offered = ids;
    fill(
      invitations,
      open.map((game) => banner(invitation(game), answerButtons(game))),
    );
  }

  for (const source of [seated, shown]) source.watch(remind);
  for (const source of [challenges, seated, shown]) source.watch(invite);
}

function needsBanner(challenge) {
  // In mid-game a banner would push the board along under the player's finger.
  if (seated.value && seated.value.game.status !== "waiting") return false;
  const haveButtons = ["/lobby", `/games/${challenge.id}`, `/games/${challenge.rematch_of}`];
  return !haveButtons.includes(shown.value.path);
}

export function answerButtons(game) {
  return h(
    "div",
    { class: "actions" },
    button("Accept", () => takeSeat(() => join(game.id)), { class: "primary" }),
    button("Decline", () => decline(game.id)),
  );
}

const banner = (words, actions) => h("div", { class: "banner" }, h("p", null, words), actions);

function invitation(game) {
  const wish = game.rematch_of ? "wants a rematch" : "challenges you";
  return [
    h("strong", null, `${nameOf(game, game.players[0].seat)} ${wish}.`),
    h("small", null, termsOf(game).join(" · ")),
  ];
}

function reminder(game) {
  if (isMyTurn(game)) return "It is your turn.";
  if (mustPlace(game)) return "Your fleet is waiting to be placed.";
  return game.status === "waiting" ? "Your table is open." : "Your game is still going on.";
}
