// The games of one match in a tournament, which is found by its round and one of its players.

import { client } from "../api/client.js";
import { whileVisible } from "../api/time.js";
import { readMatches } from "../api/tournaments.js";
import { deadEnd } from "../shell/router.js";
import { meeting, stateOf } from "../tournament/matches.js";
import { roundName } from "../tournament/words.js";
import { h, redrawer } from "../ui/dom.js";
import { report } from "../ui/messages.js";

const REFRESH_MILLISECONDS = 3000;

export async function matchScreen({ parts: [id, round, player], signal }) {
  const tournament = await client.tournament(id, { signal });
  const body = h("div");
  const redraw = redrawer(body);
  let match;

  async function refresh(retryFor) {
    // A player who deletes their account meanwhile is no longer found, and what was last seen then stays.
    match = (await readMatches(id, { round, player }, { signal, retryFor })).matches[0] ?? match;
    if (match) redraw(match, () => scoreAndGames(match));
  }

  await refresh();
  if (!match) return deadEnd("This tournament has no such match.");
  whileVisible(REFRESH_MILLISECONDS, signal, () => match.status === "running" && refresh(Infinity)).catch(
    report,
  );
  const back = h("a", { href: `#/tournaments/${id}` }, tournament.name);
  return h(
    "div",
    { class: "page" },
    h(
      "div",
      { class: "title" },
      h("h1", null, meeting(match)),
      h("p", null, back, ` · ${roundName(tournament, match.round)}`),
    ),
    body,
  );
}

function scoreAndGames(match) {
  const live = new Set(match.status === "running" ? match.live_games : []);
  const numbered = match.games.map((id, index) => ({ id, number: index + 1 }));
  const link =
    (verb) =>
    ({ id, number }) =>
      h(
        "li",
        null,
        h("a", { class: "button", href: `#/games/${id}`, "aria-label": `${verb} game ${number}` }, number),
      );
  const group = (title, verb, games) =>
    games.length > 0 &&
    h("section", null, h("h2", null, title), h("ul", { class: "numbered" }, games.map(link(verb))));
  return [
    h("p", null, h("span", { class: "tag" }, match.score.join("–")), ` ${stateOf(match)}.`),
    group(
      "Watch a game",
      "Watch",
      numbered.filter(({ id }) => live.has(id)),
    ),
    group(
      "Review a game",
      "Review",
      numbered.filter(({ id }) => !live.has(id)),
    ),
  ];
}
