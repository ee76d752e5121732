// What staff have done that concerns the player: games that they arranged, and results that they corrected.

import { account } from "../api/account.js";
import { client } from "../api/client.js";
import { news } from "../api/inbox.js";
import { fill, h, set } from "../ui/dom.js";
import { itemRow } from "../ui/lists.js";
import { report, toast } from "../ui/messages.js";
import { label, moment } from "../ui/words.js";
import { show, shown } from "./router.js";

export function startStaffNews() {
  news.watch((event) => event && tell(event).catch(report));
}

/** @param {import("/client.js").AccountEvent} event */
async function tell(event) {
  if (event.type === "game_arranged") {
    toast(
      event.starts_at
        ? `The staff have arranged a game for you, at ${moment(event.starts_at)}.`
        : "The staff have called off a game that they had arranged for you.",
    );
  }
  if (event.type === "game_corrected") {
    // A game's own stream ended with the game.
    if (shown.value.path === `/games/${event.game}`) await show();
    toast("The staff have corrected the result of a game of yours.");
  }
}

/**
 * For the front page. It fills itself in later, so that the page does not wait for it.
 * @param {AbortSignal} signal
 * @returns {HTMLElement}
 */
export function upcomingGames(signal) {
  const title = "Arranged for you";
  const list = h("ul", { class: "games" });
  const advice = h("p", null, "Each starts at its time, whether or not you are here.");
  const element = h("section", { "aria-label": title, hidden: true }, h("h2", null, title), advice, list);
  let reading = Promise.resolve();

  async function read() {
    const { upcoming_games: games } = await client.me({ signal });
    set(element, { hidden: !games.length });
    fill(
      list,
      games.map(({ opponent, opponent_name: name, starts_at: at, ruleset, ranked }) =>
        itemRow(`Against ${name ?? opponent ?? "a former player"}`, [moment(at), label(ruleset), ranked && "Ranked"]),
      ),
    );
  }

  const refresh = () => (reading = reading.then(read).catch(report));
  if (account.value?.username) refresh();
  news.watch((event) => {
    if (event?.type === "game_arranged" || (event?.type === "game_started" && !element.hidden)) refresh();
  }, signal);
  return element;
}
