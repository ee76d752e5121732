import { ApiError } from "/client.js";
import { LARGEST_PAGE, client } from "../api/client.js";
import { setBlocked } from "../api/people.js";
import { WHAT_A_BLOCK_DOES } from "../people/block.js";
import { nameField } from "../people/name-field.js";
import { button, form } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { empty, itemRow, playerLink } from "../ui/lists.js";
import { toast } from "../ui/messages.js";
import { day } from "../ui/words.js";

export async function blocks(signal) {
  const list = h("div", { tabindex: -1 });
  const adding = form(
    { class: "card" },
    nameField("Block a player by name", { name: "blocked" }),
    "Block",
    add,
  );

  async function refresh() {
    const all = await client.blocks({ limit: LARGEST_PAGE }, { signal }).all();
    fill(list, all.length ? h("ul", { class: "games" }, all.map(row)) : empty("You have blocked nobody."));
  }

  function row({ id, username, name = null, created_at: since }) {
    const who = name ?? username ?? "a guest";
    async function unblock() {
      await setBlocked(id, false);
      await refresh();
      list.focus({ preventScroll: true });
      toast(`You have unblocked ${who}.`);
    }
    const undo = button("Unblock", unblock, { "aria-label": `Unblock ${who}` });
    return itemRow(username ? playerLink(username, name) : "A guest", [`Blocked ${day(since)}`], undo);
  }

  async function add({ blocked }) {
    const name = blocked.trim();
    const detail = "There is no player of that name.";
    const unknown = new ApiError({ status: 404, code: "unknown_player", detail });
    // The name becomes part of an address.
    if (!/^[\w-]+$/.test(name)) throw unknown;
    await setBlocked(name, true).catch((error) =>
      Promise.reject(error.code === "not_found" ? unknown : error),
    );
    adding.reset();
    await refresh();
    toast(`You have blocked ${name}.`);
  }

  await refresh();
  return h(
    "section",
    null,
    h("h2", null, "Blocks"),
    h("p", { class: "aside" }, WHAT_A_BLOCK_DOES),
    list,
    adding,
  );
}
