import { client } from "../api/client.js";
import { REASONS } from "../people/report.js";
import { h } from "../ui/dom.js";
import { gameList, playerLink, readList } from "../ui/lists.js";
import { day, label } from "../ui/words.js";

export async function reports(signal) {
  const page = await readList(client.myReports({ limit: 10 }, { signal }));
  return h(
    "section",
    null,
    h("h2", null, "Your reports"),
    gameList(page, "You have reported nobody.", signal, row),
  );
}

function row({ username, name, reason, text, game, status, created_at: sent }) {
  const tag = h("span", { class: status === "acted_on" ? "tag good" : "tag" }, label(status));
  return h(
    "li",
    null,
    h(
      "div",
      null,
      h(
        "p",
        null,
        h("strong", null, username ? playerLink(username, name) : "A guest or a former player"),
        " ",
        tag,
      ),
      text && h("p", null, text),
      h("small", null, `${REASONS[reason] ?? label(reason)} · ${day(sent)}`),
    ),
    game && h("a", { class: "button", href: `#/games/${game}` }, "The game"),
  );
}
