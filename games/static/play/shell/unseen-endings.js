// Games that ended with the player not there: slow ones, and those that they forfeited on the clock.

import { account } from "../api/account.js";
import { client } from "../api/client.js";
import { news } from "../api/inbox.js";
import { forBrowser } from "../api/storage.js";
import { secondsUntil } from "../api/time.js";
import { isSlow } from "../rules/game.js";
import { button } from "../ui/controls.js";
import { fill, h, set } from "../ui/dom.js";
import { gameRow } from "../ui/lists.js";
import { report, toast } from "../ui/messages.js";
import { reasonOf } from "../ui/words.js";
import { focusHeading } from "./router.js";

const NEWS_FOR_SECONDS = 14 * 86_400;
const MOST_REMEMBERED = 200;
/** @type {Parameters<typeof client.myGames>[0][]} */
const LISTS = [
  { status: "finished", pace: "slow", limit: 50 },
  { status: "aborted", pace: "slow", limit: 10 },
  { status: "finished", pace: "live", limit: 10 },
];

let hasToldOfForfeit = false;

const seatName = (game) => `${game.id}.${game.you}`;
const seen = () => forBrowser.get("endings") ?? [];

function isNews(game) {
  const { winner, reason } = game.result;
  if (game.you === null || seen().includes(seatName(game))) return false;
  if (game.ended_at && secondsUntil(game.ended_at) < -NEWS_FOR_SECONDS) return false;
  const lost = winner === 1 - game.you;
  if (!isSlow(game)) return lost && ["timeout", "disconnected"].includes(reason);
  return reason !== "cancelled" && !(lost && reason === "left");
}

/** @param {...object} games Ended games, which the player has now been shown. */
export function markSeen(...games) {
  const fresh = games.filter(isNews).map(seatName);
  if (fresh.length) forBrowser.set("endings", [...fresh, ...seen()].slice(0, MOST_REMEMBERED));
}

/**
 * For the front page. It fills itself in later, so that the page does not wait for it.
 * @param {AbortSignal} signal
 * @returns {HTMLElement}
 */
export function unseenEndings(signal) {
  const title = "Ended while you were away";
  const list = h("ul", { class: "games" });
  const heading = h("div", { class: "heading" }, h("h2", null, title), button("Clear", clear));
  const element = h("section", { "aria-label": title, hidden: true }, heading, list);
  let games = [];
  let reading = Promise.resolve();

  function draw() {
    games = games.filter(isNews);
    set(element, { hidden: !games.length });
    fill(
      list,
      games.map((game) => gameRow(game, undefined, reasonOf(game))),
    );
  }

  function clear() {
    markSeen(...games);
    draw();
    focusHeading({ scroll: false });
  }

  async function read() {
    const pages = await Promise.all(LISTS.map((query) => client.myGames(query, { signal }).page()));
    games = pages.flatMap(({ results }) => results).sort((a, b) => b.ended_at.localeCompare(a.ended_at));
    draw();
    // The list may be below the fold, and a forfeit can cost a rating.
    const forfeit = games.find((game) => !isSlow(game));
    if (forfeit && !hasToldOfForfeit) toast(`You forfeited a game while you were away. ${reasonOf(forfeit)}`);
    hasToldOfForfeit ||= Boolean(forfeit);
  }

  const refresh = () => (reading = reading.then(read).catch(report));
  if (account.value) refresh();
  news.watch((event) => event?.type === "game_ended" && isOfAPerson() && refresh(), signal);
  return element;
}

/** A bot may end several games a second. */
const isOfAPerson = () => account.value?.kind !== "bot";
