// One club's page, and adding members to it.

import { client } from "../api/client.js";
import { site } from "../api/site.js";
import { cardSheet } from "../clubs/cards.js";
import { housekeeping, joining } from "../clubs/details.js";
import { memberSections } from "../clubs/members.js";
import { namesForm } from "../clubs/names-form.js";
import { results } from "../clubs/results.js";
import { deadEnd, focusHeading, go, show } from "../shell/router.js";
import { linkButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { keep } from "../ui/history.js";
import { gameList, readList } from "../ui/lists.js";
import { count, listed } from "../ui/words.js";
import { closedRow } from "./clubs.js";
import { tournamentRow } from "./tournaments.js";

const TOURNAMENTS_AT_FIRST = 5;

const title = (club) => h("h1", null, h("bdi", null, club.name));

export async function clubScreen({ parts: [id], query, signal }) {
  const code = query.get("code");
  const club = await client.club(id, { signal }).catch((error) => {
    if (error.code !== "not_found" || !code) throw error;
  });
  // A private club says nothing of itself until the code has been accepted.
  if (!club)
    return h("div", { class: "page" }, h("h1", null, "You are invited to a club"), joining(id, code, true));
  if (club.closed_at)
    return h("div", { class: "page" }, title(club), h("ul", { class: "games" }, closedRow(club)));

  const leads = club.role === "leader";
  const [members, removed, played, cups] = await Promise.all([
    client.members(id, {}, { signal }).all(),
    leads ? client.members(id, { removed: true }, { signal }).all() : [],
    results(id, signal),
    club.role && readList(client.tournaments({ club: id, limit: TOURNAMENTS_AT_FIRST }, { signal })),
  ]);
  const element = h("div");
  const refresh = () => {
    keep("scroll", scrollY);
    return show();
  };
  const showCards = (cards) => showSheet(element, club, cards, signal);
  const actions = [
    leads && linkButton("Add members", `#/clubs/${id}/add`, members.length > 1 ? "" : "primary"),
    leads && members.length > 1 && linkButton("New tournament", `#/tournaments/new?club=${id}`),
  ];
  const facts = `${club.visibility === "public" ? "A public" : "A private"} club of ${count(club.members, "member")}, led by ${listed(club.leaders)}.`;
  const page = h(
    "div",
    { class: "page" },
    h("div", { class: "heading" }, title(club), h("div", { class: "actions" }, actions)),
    h("p", null, club.description && [h("bdi", null, club.description), h("br")], facts),
    !club.role && joining(id, code, club.needs_code),
    cups?.results.length > 0 &&
      h("section", null, h("h2", null, "Tournaments"), gameList(cups, "", signal, tournamentRow)),
    members.length > 1 && played,
    memberSections({ club, refresh, showCards }, members, removed),
    housekeeping(club, refresh),
  );
  fill(element, page);
  return element;
}

export async function addMembersScreen({ parts: [id], signal }) {
  const [club, members] = await Promise.all([
    client.club(id, { signal }),
    client.members(id, {}, { signal }).all(),
  ]);
  if (club.role !== "leader") return deadEnd("Only a leader of the club can add members.");
  if (site.value.sign_ups === "closed")
    return deadEnd("This server is not taking new accounts just now. Ask whoever runs it.");
  const element = h("div");
  const make = async (wanted) => showSheet(element, club, await client.addMembers(id, wanted), signal);
  const others = members.filter(({ managed, role }) => !managed && role !== "leader").length;
  const seenBy = others > 0 && ` ${count(others, "member")} with an account of their own will see them too.`;
  const page = h(
    "div",
    { class: "page" },
    h("h1", null, "Add members"),
    h(
      "p",
      null,
      "Each gets an account in ",
      h("a", { href: `#/clubs/${id}` }, h("bdi", null, club.name)),
      ", and a card to sign in with. Nobody outside the club can see them.",
      seenBy,
    ),
    await namesForm(
      make,
      members.map(({ name }) => name),
    ),
  );
  fill(element, page);
  return element;
}

function showSheet(element, club, cards, signal) {
  fill(
    element,
    cardSheet(club, cards, () => go(`/clubs/${club.id}`), signal),
  );
  focusHeading();
}
