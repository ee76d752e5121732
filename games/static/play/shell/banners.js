// What the player must know on any screen: a lost connection, a game going on elsewhere, a challenge.

import { isManaged } from "../api/account.js";
import { retrying } from "../api/client.js";
import { challenges } from "../api/inbox.js";
import { decline, join } from "../api/tables.js";
import { blockButton } from "../people/block.js";
import { awaitsMe, isMyTurn, isSlow, isTimed, mustPlace } from "../rules/game.js";
import { button, linkButton } from "../ui/controls.js";
import { fill, h, redrawer, set } from "../ui/dom.js";
import { termsOf } from "../ui/terms.js";
import { count, nameOf } from "../ui/words.js";
import { shown } from "./router.js";
import { isOnShow, myGames, takeSeat } from "./seat.js";
import { siteNotes } from "./site-notes.js";

const MOST_CHALLENGES = 2;

export function startBanners() {
  const connection = h("p", { class: "toast connection" });
  const [reminders, invitations] = [h("div"), h("div")];
  fill(document.getElementById("banners"), connection, siteNotes(), reminders, invitations);

  retrying.watch((requests) => {
    set(connection, { hidden: !requests });
    connection.textContent = requests ? "The connection is lost. Trying again…" : "";
  });

  // Above a board, a banner would push it along under the player's finger. The styles show this in its place.
  const brief = document.getElementById("brief");
  const [remind, invite, abridge] = [reminders, invitations, brief].map(redrawer);

  function draw() {
    if (!shown.value.path) return;
    const games = myGames.value.filter((game) => isTimed(game) && !isOnShow(game) && !isLedTo(game));
    // A slow challenge can stand for days, and must not hide one whose sender is waiting now.
    const offers = challenges.value
      .filter(needsBanner)
      .sort((a, b) => isSlow(a) - isSlow(b))
      .slice(0, MOST_CHALLENGES);
    const [first, ...others] = games;
    remind(first && [first.id, reminder(first), others.length], () => first && gameBanner(first, others));
    invite(
      offers.map(({ id }) => id),
      () => offers.map((game) => banner(invitation(game), termsOf(game), answerButtons(game))),
    );
    const link = briefly(
      games,
      offers.filter((game) => !isSlow(game)),
    );
    abridge(link, () => link && linkButton(...link));
  }

  for (const source of [myGames, challenges, shown]) source.watch(draw);
}

/** A tournament's page leads to its own games, and a managed member's front page to their club's. */
const isLedTo = ({ tournament }) =>
  shown.value.path === `/tournaments/${tournament}` || (tournament && isManaged() && shown.value.path === "/");

function needsBanner(challenge) {
  const haveButtons = ["/lobby", `/games/${challenge.id}`, `/games/${challenge.rematch_of}`];
  return !haveButtons.includes(shown.value.path);
}

export function answerButtons(game) {
  return h(
    "div",
    { class: "actions" },
    button("Accept", () => takeSeat(() => join(game.id)), { class: "primary" }),
    button("Decline", () => decline(game.id)),
    blockButton(game),
  );
}

function banner(sentence, facts, actions) {
  const words = h("p", null, h("strong", null, sentence), h("small", null, facts.join(" · ")));
  return h("div", { class: "banner" }, words, actions);
}

function gameBanner(game, others) {
  const facts = game.status === "waiting" ? termsOf(game) : [`Against ${nameOf(game, 1 - game.you)}`];
  const links = [
    linkButton("Go to the game", `#/games/${game.id}`, awaitsMe(game) ? "primary" : ""),
    others.length > 0 && linkButton(count(others.length, "other"), "#/"),
  ];
  return banner(reminder(game), facts, h("div", { class: "actions" }, links));
}

function invitation(game) {
  return `${nameOf(game, game.players[0].seat)} ${game.rematch_of ? "wants a rematch" : "challenges you"}.`;
}

function reminder(game) {
  if (isMyTurn(game)) return "It is your turn.";
  if (mustPlace(game)) return "Your game has begun. Place your fleet.";
  return game.status === "waiting" ? "Your table is open." : "Your game is still going on.";
}

/** The most pressing of the banners, as a link's label, address and kind. */
function briefly([game, ...rest], [offer]) {
  if (game && awaitsMe(game)) {
    const label = isMyTurn(game) ? "Your turn elsewhere" : "Another game began";
    return [label, `#/games/${game.id}`, "primary"];
  }
  if (offer) return ["You are challenged", `#/games/${offer.id}`];
  return game && [count(rest.length + 1, "other game"), rest.length ? "#/" : `#/games/${game.id}`];
}
