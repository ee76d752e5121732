import { get } from "../api/http.js";
import { challenges } from "../api/inbox.js";
import { join } from "../api/tables.js";
import { pause } from "../api/time.js";
import { answerButtons } from "../shell/banners.js";
import { takeSeat } from "../shell/seat.js";
import { button, linkButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { gameList, gameRow } from "../ui/lists.js";
import { report } from "../ui/messages.js";

const REFRESH_MILLISECONDS = 5000;

export async function lobbyScreen({ signal }) {
  const invitations = h("div");
  challenges.watch((open) => {
    const rows = open.map((game) => gameRow(game, answerButtons(game)));
    fill(
      invitations,
      rows.length > 0 &&
        h("section", null, h("h2", null, "Challenges to you"), h("ul", { class: "games" }, rows)),
    );
  }, signal);

  const joinButton = (game) => button("Join", () => takeSeat(() => join(game.id)), { class: "primary" });
  const tableRow = (game) => gameRow(game, game.you === null ? joinButton(game) : undefined);
  const [tables, battles] = await Promise.all([
    freshList("waiting", "Nobody is waiting. Open a table, and be the one to be found.", signal, tableRow),
    freshList("firing", "The sea is calm: no public game is being played.", signal),
  ]);
  return h(
    "div",
    { class: "page" },
    h(
      "div",
      { class: "heading" },
      h("h1", null, "Lobby"),
      linkButton("Open a table", "#/new?opponent=player", "primary"),
    ),
    invitations,
    h("section", null, h("h2", null, "Open tables"), tables),
    h("section", null, h("h2", null, "Being played now"), battles),
  );
}

/** Public games of one status. The lobby has no stream, so it is read again every few seconds. */
async function freshList(status, whenEmpty, signal, row) {
  const element = h("div");
  let showing;

  async function refresh(patience) {
    const page = await get("/games", { query: { status, limit: 20 }, signal, patience });
    const ids = page.results.map(({ id }) => id).join();
    // Drawing the same list again would only take away the keyboard's place in it.
    if (ids !== showing) fill(element, gameList(page, whenEmpty, signal, row));
    showing = ids;
  }

  async function keepFresh() {
    for (;;) {
      await pause(REFRESH_MILLISECONDS, signal);
      if (!document.hidden) await refresh(Infinity);
    }
  }

  await refresh();
  keepFresh().catch(report);
  return element;
}
