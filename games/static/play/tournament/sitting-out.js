// Stepping out of a tournament for a while, and coming back with one tap.

import { client } from "../api/client.js";
import { mustPlace } from "../rules/game.js";
import { hasEnded } from "../rules/tournament.js";
import { myGames } from "../shell/seat.js";
import { ask, button } from "../ui/controls.js";
import { h, redrawer, set } from "../ui/dom.js";
import { report } from "../ui/messages.js";
import { following } from "./following.js";

/** @import { Act } from "./following.js" */

const WHY = {
  missed: "You missed a game, so you are sitting out.",
  organiser: "The organiser has sat you out.",
};

/** @param {object} tournament */
export const whySittingOut = ({ sitting_out_because: because }) =>
  `${WHY[because] ?? "You are sitting out."} You keep your place.`;

/**
 * @param {object} tournament
 * @param {Act} act
 */
export const backButton = ({ id }, act) =>
  button("I’m back", () => act((options) => client.joinTournament(id, options)), { class: "primary" });

/**
 * @param {object} tournament
 * @param {Act} act
 * @param {object} [attributes]
 */
export function sitOutButton({ id, rated, format }, act, attributes) {
  const question = {
    question: "Sit out, starting with this game?",
    detail: "You have not begun it, so it is called off, and your opponent gets the point.",
    yes: "Sit out",
    no: "Stay in",
  };

  async function sitOut() {
    const unbegun = myGames.value.some((game) => game.tournament === id && mustPlace(game));
    const callsOff = unbegun && !rated && format !== "arena";
    if (!callsOff || (await ask(question))) await act((options) => client.sitOut(id, options));
  }

  return button("Sit out the next games", sitOut, attributes);
}

/**
 * For the screen of a tournament's game, before its end and after.
 * @param {string} id The tournament's.
 * @param {AbortSignal} signal
 * @returns {HTMLElement}
 */
export function sittingOut(id, signal) {
  const element = h("div", { hidden: true });
  const redraw = redrawer(element);
  const { start, act } = following(id, signal, draw, () => true);

  /** @param {object} tournament */
  async function draw(tournament) {
    const out = tournament.sitting_out;
    set(element, { hidden: hasEnded(tournament) || tournament.withdrawn, class: out && "next-game" });
    redraw(tournament.sitting_out_because, () =>
      out
        ? [h("p", null, whySittingOut(tournament)), backButton(tournament, act)]
        : sitOutButton(tournament, act, { class: "quiet" }),
    );
  }

  start().catch(report);
  return element;
}
