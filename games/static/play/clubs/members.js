// A club's members, and what its leaders can do to each.

import { isMe } from "../api/account.js";
import { LARGEST_PAGE, client } from "../api/client.js";
import { ask, button, field, formDialog, menu, optionsDialog } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { downloadButton } from "../ui/downloads.js";
import { itemRow, kindTag, playerLink } from "../ui/lists.js";
import { toast } from "../ui/messages.js";
import { count, day } from "../ui/words.js";

/** @import { Card, Club, Member } from "/client.js" */
/** @typedef {{club: Club, refresh: () => unknown, showCards: (cards: Card[]) => unknown}} Page */

const called = ({ name, username }) => name ?? username;

/**
 * @param {Page} page
 * @param {Member[]} members
 * @param {Member[]} removed
 */
export function memberSections(page, members, removed) {
  const { id, role } = page.club;
  const managed = members.filter((member) => member.managed);
  const tools = role === "leader" && [
    managed.length > 0 && button("New cards for all", () => newCards(page, managed)),
    downloadButton("Download CSV", `/clubs/${id}/members.csv`, "members.csv"),
  ];
  return [
    h(
      "section",
      { "aria-label": "Members" },
      h("div", { class: "heading" }, h("h2", null, "Members"), h("div", { class: "actions" }, tools)),
      h(
        "ul",
        { class: "games members" },
        members.map((member) => memberRow(page, member)),
      ),
    ),
    removed.length > 0 &&
      h(
        "section",
        { "aria-label": "Removed" },
        h("h2", null, "Removed"),
        h(
          "ul",
          { class: "games" },
          removed.map((member) => removedRow(page, member)),
        ),
      ),
  ];
}

/** @type {(page: Page, member: Member) => HTMLElement} */
function memberRow(page, member) {
  const { username, name, managed, last_seen_at: seen } = member;
  const leads = page.club.role === "leader";
  const about = (verb) => ({ "aria-label": `${verb} ${called(member)}` });
  const facts = [
    member.role === "leader" && "Leader",
    leads && managed && username,
    member.games ? `Won ${member.wins} of ${count(member.games, "game")}` : "No games yet",
    leads && (seen ? `Last here ${day(seen)}` : managed && "Has not signed in"),
    member.released && "Released",
  ];
  const challenge = { class: "button", href: `#/new?invite=${username}`, ...about("Challenge") };
  const actions = [
    page.club.role && !isMe(username) && h("a", challenge, "Challenge"),
    leads && button("Manage", () => manage(page, member), about("Manage")),
  ];
  return itemRow(
    [playerLink(username, name), " ", kindTag({ kind: member.kind, house: false })],
    facts,
    h("div", { class: "actions" }, actions),
  );
}

/** @type {(page: Page, member: Member) => HTMLElement} */
function removedRow({ club, refresh }, member) {
  const fate = member.managed ? "The account is deleted on" : "Can be restored until";
  const restore = () => client.restoreMember(club.id, member.username).then(refresh);
  const action = button("Restore", restore, { "aria-label": `Restore ${called(member)}` });
  return itemRow(h("bdi", null, called(member)), [`${fate} ${day(member.undo_until)}`], action);
}

/** @type {(page: Page, member: Member) => void} */
function manage(page, member) {
  const { club, refresh } = page;
  const { username, released, role } = member;
  const change = (changes) => client.updateMember(club.id, username, changes).then(refresh);
  const named = field("Name", {
    name: "name",
    value: member.name,
    maxlength: 80,
    dir: "auto",
    autocomplete: "off",
  });
  const ofManaged = [
    ["New card", () => newCards(page, [member])],
    ["Rename", () => formDialog(`Rename ${called(member)}`, named, "Rename", change)],
    ["Move to another club", () => move(page, member, change)],
    released
      ? ["Take the release back", () => client.cancelRelease(club.id, username).then(refresh)]
      : ["Release the account", () => release(page, member)],
  ];
  const ofOthers = [
    role === "leader"
      ? ["Stop them leading", () => change({ role: "member" })]
      : ["Make a leader", () => appoint(member, change)],
  ];
  optionsDialog(called(member), [
    ...(member.managed ? ofManaged : ofOthers),
    ["Remove", () => remove(page, member)],
  ]);
}

/** @type {(page: Page, members: Member[]) => Promise<void>} */
async function newCards({ club, showCards }, members) {
  const [first, ...others] = members;
  const agreed = await ask({
    question: others.length ? `Make ${members.length} new cards?` : `Make a new card for ${called(first)}?`,
    detail: `The old ${others.length ? "cards stop working, and everyone is" : "card stops working, and whoever used it is"} signed out.`,
    yes: others.length ? "Make new cards" : "Make a new card",
    no: "Cancel",
  });
  const cards = [];
  try {
    for (const { username } of agreed ? members : [])
      cards.push(await client.replaceSignInCode(club.id, username));
  } finally {
    // Those that were made before a failure are the only ones that now work.
    if (cards.length) showCards(cards);
  }
}

async function move({ club }, member, change) {
  const own = await client.myClubs({ limit: LARGEST_PAGE }).all();
  const others = own.filter(({ id, role }) => role === "leader" && id !== club.id);
  if (!others.length) return toast("You lead no other club. Make one first.");
  const target = menu("Club", "club");
  target.offer(others.map(({ id, name }) => [id, name]));
  const words = h("p", null, "They keep their games and their card.");
  formDialog(`Move ${called(member)}`, [words, target.element], "Move", change);
}

async function release({ club, refresh }, member) {
  const agreed = await ask({
    question: `Release the account of ${called(member)}?`,
    detail:
      "They can then choose a username and a password. Once they have, the account is theirs: you cannot manage it, and anyone can find and challenge it.",
    yes: "Release",
    no: "Cancel",
  });
  if (agreed) await client.releaseMember(club.id, member.username).then(refresh);
}

async function appoint(member, change) {
  const detail = "They can then do all that you can, such as making new cards and removing other leaders.";
  const question = {
    question: `Make ${called(member)} a leader?`,
    detail,
    yes: "Make a leader",
    no: "Cancel",
  };
  if (await ask(question)) await change({ role: "leader" });
}

async function remove({ club, refresh }, member) {
  const fate = member.managed ? " They are signed out now, and their account is deleted after that." : "";
  const detail = `You can restore them for 30 days.${fate}`;
  if (!(await ask({ question: `Remove ${called(member)}?`, detail, yes: "Remove", no: "Cancel" }))) return;
  await client.removeMember(club.id, member.username);
  await refresh();
}
