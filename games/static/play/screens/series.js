// A tournament that repeats: one link that leads to the next, and a table that adds them up.

import { client } from "../api/client.js";
import { secondsUntil, serverNow } from "../api/time.js";
import { entrantLink, pointsOf } from "../tournament/words.js";
import { linkButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { empty, gameList, paged, readList, tableOf } from "../ui/lists.js";
import { shareLink } from "../ui/share.js";
import { tournamentRow } from "./tournaments.js";

const ROWS_AT_A_TIME = 50;
const TOURNAMENTS_AT_A_TIME = 10;

/**
 * It leads to the one that is being played, if the viewer is in it or still can be.
 * @param {{parts: string[], signal: AbortSignal}} visit
 */
export async function seriesScreen({ parts: [id], signal }) {
  const { name, running, next } = await client.series(id, { signal });
  const now = running && (await client.tournament(running, { signal }));
  const isOn = now && (now.entered || now.takes_entries) && !(next && (await isLeftOver(now, next, signal)));
  const wanted = isOn ? running : (next ?? running);
  location.replace(wanted ? `#/tournaments/${wanted}` : `#/series/${id}/table`);
  return h("h1", null, name);
}

/**
 * Whether it stands still, as one that was reopened or never finished does, with the next nearer in time.
 * @param {import("/client.js").Tournament} running
 * @param {string} nextId
 * @param {AbortSignal} signal
 */
async function isLeftOver(running, nextId, signal) {
  if (!running.paused && !running.awaits_next_round) return false;
  const { starts_at: due } = await client.tournament(nextId, { signal });
  return secondsUntil(due) < (Date.parse(serverNow()) - Date.parse(running.started_at)) / 1000;
}

/** @param {{parts: string[], signal: AbortSignal}} visit */
export async function seriesTableScreen({ parts: [id], signal }) {
  const [series, standings, tournaments] = await Promise.all([
    client.series(id, { signal }),
    readList(client.seriesStandings(id, { limit: ROWS_AT_A_TIME }, { signal })),
    readList(client.seriesTournaments(id, { limit: TOURNAMENTS_AT_A_TIME }, { signal })),
  ]);
  const body = h("tbody");
  const more = paged(body, standings, row, signal);
  const table = tableOf(["#", "Player", "Points", "Entered", "Won"], body, "standings");
  const next = series.next && linkButton("The next one", `#/tournaments/${series.next}`, "primary");
  return h(
    "div",
    { class: "page" },
    h("div", { class: "heading" }, h("h1", null, series.name), next),
    next ? shareLink(`/series/${id}`, "Link to whichever is next") : h("p", null, "This series has stopped."),
    h(
      "section",
      null,
      h("h2", null, "The series so far"),
      standings.results.length ? [table, more] : empty("None has finished yet."),
    ),
    h("section", null, h("h2", null, "Its tournaments"), gameList(tournaments, "", signal, tournamentRow)),
  );
}

/** @param {object} standing */
const row = ({ rank, username, name, points, tournaments, tournaments_won: won }) =>
  h(
    "tr",
    null,
    h("td", null, rank),
    h("th", { scope: "row" }, entrantLink(username, name)),
    h("td", null, h("strong", null, pointsOf(points))),
    h("td", null, tournaments),
    h("td", null, won),
  );
