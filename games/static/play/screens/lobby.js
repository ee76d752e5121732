import { client } from "../api/client.js";
import { challenges } from "../api/inbox.js";
import { join } from "../api/tables.js";
import { whileVisible } from "../api/time.js";
import { answerButtons } from "../shell/banners.js";
import { takeSeat } from "../shell/seat.js";
import { button, linkButton } from "../ui/controls.js";
import { h, redrawer } from "../ui/dom.js";
import { gameList, gameRow, readList } from "../ui/lists.js";
import { report } from "../ui/messages.js";

const REFRESH_MILLISECONDS = 5000;

const idsOf = (games) => games.map(({ id }) => id);

export async function lobbyScreen({ signal }) {
  const invitations = h("div");
  const redraw = redrawer(invitations);
  challenges.watch((open) => {
    const rows = open.map((game) => gameRow(game, answerButtons(game)));
    const section = h("section", null, h("h2", null, "Challenges to you"), h("ul", { class: "games" }, rows));
    redraw(idsOf(open), () => open.length > 0 && section);
  }, signal);

  const joinButton = (game) => button("Join", () => takeSeat(() => join(game.id)), { class: "primary" });
  const tableRow = (game) => gameRow(game, game.you === null ? joinButton(game) : undefined);
  const nobody = "Nobody is waiting. Open a table, and be the one to be found.";
  const noSlowTable = [
    "No time for a whole game? ",
    h("a", { href: "#/new?opponent=player&pace=slow" }, "Offer a slow one"),
    ", with a day or more for each move.",
  ];
  const [tables, slowTables, battles] = await Promise.all([
    freshList({ status: "waiting" }, nobody, signal, tableRow),
    freshList({ status: "waiting", pace: "slow" }, noSlowTable, signal, tableRow),
    freshList({ status: "firing" }, "The sea is calm: no public game is being played.", signal),
  ]);
  return h(
    "div",
    { class: "page" },
    h(
      "div",
      { class: "heading" },
      h("h1", null, "Lobby"),
      h(
        "div",
        { class: "actions" },
        linkButton("Find a player", "#/players"),
        linkButton("Open a table", "#/new?opponent=player", "primary"),
      ),
    ),
    invitations,
    h("section", null, h("h2", null, "Open tables"), tables),
    h("section", null, h("h2", null, "Slow tables"), slowTables),
    h("section", null, h("h2", null, "Being played now"), battles),
  );
}

/** Public games of one kind that someone is at. The lobby has no stream, so it is read every few seconds. */
async function freshList(filters, whenEmpty, signal, row) {
  const element = h("div");
  const redraw = redrawer(element);

  async function refresh(retryFor) {
    const query = { ...filters, abandoned: false, limit: 20 };
    const page = await readList(client.games(query, { signal, retryFor }));
    redraw(idsOf(page.results), () => gameList(page, whenEmpty, signal, row));
  }

  await refresh();
  whileVisible(REFRESH_MILLISECONDS, signal, () => refresh(Infinity)).catch(report);
  return element;
}
