// Finding a player, and those whom the viewer follows.

import { account } from "../api/account.js";
import { client } from "../api/client.js";
import { pause } from "../api/time.js";
import { personRow } from "../people/rows.js";
import { choice, field } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { keepFilters, restoreFilters } from "../ui/history.js";
import { empty, gameList, readList } from "../ui/lists.js";
import { report } from "../ui/messages.js";

const AT_A_TIME = 20;
const TYPING_MILLISECONDS = 150;
const KINDS = [
  ["", "All"],
  ["human", "People"],
  ["bot", "Bots"],
];
const PRESENCE = [
  ["", "Anyone"],
  ["true", "Online now"],
];

export async function playersScreen({ query, signal }) {
  const found = h("div");
  const filters = h(
    "form",
    {
      class: "filters",
      oninput: () => search(TYPING_MILLISECONDS).catch(report),
      onsubmit: (event) => event.preventDefault(),
    },
    field("Name", {
      name: "q",
      type: "search",
      maxlength: 24,
      autocomplete: "off",
      required: false,
    }),
    choice("Players", "kind", KINDS, query.get("kind") === "bot" ? "bot" : ""),
    choice("Presence", "online", PRESENCE, ""),
  );
  restoreFilters(filters);
  let searching;

  async function search(delay) {
    searching?.abort();
    searching = new AbortController();
    const current = AbortSignal.any([signal, searching.signal]);
    current.throwIfAborted();
    const asked = Object.entries(keepFilters(filters)).map(([name, value]) => [name, value.trim()]);
    await pause(delay, current);
    const filter = Object.fromEntries(asked.filter(([, value]) => value));
    if (/[^\w-]/.test(filter.q ?? "")) return fill(found, empty("A name has only letters, digits, - and _."));
    const page = await readList(client.players({ ...filter, limit: AT_A_TIME }, { signal: current }));
    fill(found, gameList(page, "Nobody matches.", signal, personRow));
  }

  const [followed] = await Promise.all([
    account.value && readList(client.follows({ limit: AT_A_TIME }, { signal })),
    search(0),
  ]);
  return h(
    "div",
    { class: "page" },
    h("h1", null, "Players"),
    filters,
    found,
    followed &&
      h(
        "section",
        null,
        h("h2", null, "You follow"),
        gameList(followed, "Nobody yet. Each profile has a Follow button.", signal, personRow),
      ),
  );
}
