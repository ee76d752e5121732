// A club's games and its leaderboard, kept fresh while they are in view.

import { isMe } from "../api/account.js";
import { client } from "../api/client.js";
import { join } from "../api/tables.js";
import { whileVisible } from "../api/time.js";
import { takeSeat } from "../shell/seat.js";
import { button } from "../ui/controls.js";
import { h, redrawer } from "../ui/dom.js";
import { empty, gameList, gameRow, playerLink, readList, tableOf } from "../ui/lists.js";
import { report } from "../ui/messages.js";

const REFRESH_MILLISECONDS = 10_000;
const GAMES_AT_FIRST = 16;
const COLUMNS = ["Rank", "Member", "Won", "Lost"];

/**
 * @param {string} id
 * @param {AbortSignal} signal
 */
export async function results(id, signal) {
  const [games, table] = [h("div"), h("div")];
  const [redrawGames, redrawTable] = [redrawer(games), redrawer(table)];

  async function refresh(retryFor) {
    const [page, standings] = await Promise.all([
      readList(client.clubGames(id, { limit: GAMES_AT_FIRST }, { signal, retryFor })),
      client.clubLeaderboard(id, {}, { signal, retryFor }).all(),
    ]);
    const played = standings.filter((row) => row.games);
    const facts = page.results.map((game) => [game.id, game.status]);
    redrawGames(facts, () => gameList(page, "No two members have played each other yet.", signal, row));
    redrawTable(played, () =>
      played.length ? tableOf(COLUMNS, played.map(standing)) : empty("The first win starts the table."),
    );
  }

  await refresh();
  whileVisible(REFRESH_MILLISECONDS, signal, () => refresh(Infinity)).catch(report);
  const section = (title, content) => h("section", { "aria-label": title }, h("h2", null, title), content);
  return h("div", { class: "pair" }, section("Games", games), section("Leaderboard", table));
}

function row(game) {
  const open = game.status === "waiting" && game.you === null;
  return gameRow(
    game,
    open ? button("Join", () => takeSeat(() => join(game.id)), { class: "primary" }) : undefined,
  );
}

function standing({ rank, username, name, wins, losses }) {
  const number = (value) => h("td", null, String(value));
  const who = h("th", { scope: "row" }, playerLink(username, name));
  return h("tr", { class: isMe(username) && "mine" }, number(rank), who, number(wins), number(losses));
}
