// The viewer's clubs, the public ones, and making one.

import { isManaged, isSignedIn } from "../api/account.js";
import { LARGEST_PAGE, client } from "../api/client.js";
import { clubFields } from "../clubs/details.js";
import { go } from "../shell/router.js";
import { button, form } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { gameList, itemRow, readList } from "../ui/lists.js";
import { count, day } from "../ui/words.js";
import { accountNeeded } from "./sign-in.js";

export async function clubsScreen({ signal }) {
  const own = (closed) =>
    isSignedIn() ? client.myClubs({ closed, limit: LARGEST_PAGE }, { signal }).all() : [];
  const [mine, closed, open] = await Promise.all([
    own(false),
    own(true),
    readList(client.clubs({ limit: 20 }, { signal })),
  ]);
  const section = (title, content) => h("section", null, h("h2", null, title), content);
  const listed = (title, clubs, row) =>
    clubs.length > 0 && section(title, h("ul", { class: "games" }, clubs.map(row)));
  const create = async (wanted) => go(`/clubs/${(await client.createClub(wanted)).id}`);
  return h(
    "div",
    { class: "page" },
    h("h1", null, "Clubs"),
    h(
      "p",
      null,
      "A club has its own games, leaderboard and tournaments. A teacher can make accounts for a whole class, which nobody outside it can see. ",
      h("a", { href: "/docs/organising/teach-a-class.md" }, "Read how"),
      ", or ",
      h("a", { href: "#/card" }, "sign in with your card"),
      ".",
    ),
    listed("Your clubs", mine, clubRow),
    listed("Closed", closed, closedRow),
    isSignedIn()
      ? !isManaged() &&
          section("Start a club or a class", form({ class: "card" }, clubFields(), "Make the club", create))
      : accountNeeded("Starting a club needs an account"),
    section("Public clubs", gameList(open, "There are none yet.", signal, clubRow)),
  );
}

function clubRow({ id, name, description, members, role }) {
  const link = h("a", { href: `#/clubs/${id}` }, h("bdi", null, name));
  return itemRow(link, [role === "leader" && "You lead it", count(members, "member"), description]);
}

export function closedRow({ id, name, undo_until: until }) {
  const reopen = () => client.restoreClub(id).then(() => go(`/clubs/${id}`));
  const fate = `It is erased on ${day(until)}, with the accounts that it made`;
  return itemRow(h("bdi", null, name), [fate], button("Reopen", reopen, { "aria-label": `Reopen ${name}` }));
}
