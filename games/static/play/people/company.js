// For the front page: who could be played right now.

import { account } from "../api/account.js";
import { LARGEST_PAGE, client } from "../api/client.js";
import { findPlayers } from "../api/people.js";
import { whileVisible } from "../api/time.js";
import { h, redrawer, set } from "../ui/dom.js";
import { report } from "../ui/messages.js";
import { personRow } from "./rows.js";

const REFRESH_MILLISECONDS = 15_000;
const MOST_BOTS = 6;

/** It fills itself in later, so that the page does not wait for it. */
export function company(signal) {
  const element = h("div", { class: "pair", hidden: true });
  const redraw = redrawer(element);

  async function refresh() {
    const options = { signal, retryFor: Infinity };
    const [followed, { results: bots }] = await Promise.all([
      account.value ? client.follows({ limit: LARGEST_PAGE }, options).all() : [],
      findPlayers({ kind: "bot", online: true, challengeable: true, limit: MOST_BOTS }, options),
    ]);
    const friends = followed.filter(({ online }) => online);
    set(element, { hidden: !friends.length && !bots.length });
    redraw([friends, bots], () => [
      section("Online, of those you follow", friends, "Find a player", "#/players"),
      section("Bots to challenge now", bots, "All bots", "#/players?kind=bot"),
    ]);
  }

  refresh()
    .then(() => whileVisible(REFRESH_MILLISECONDS, signal, refresh))
    .catch(report);
  return element;
}

function section(title, people, more, href) {
  const list = h("ul", { class: "games" }, people.map(personRow));
  return (
    people.length > 0 && h("section", null, h("h2", null, title), list, h("p", null, h("a", { href }, more)))
  );
}
