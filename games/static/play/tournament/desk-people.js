// The people at the organiser's desk: who is here, who is holding up the round, and who helps to run it.

import { client } from "../api/client.js";
import { nameField } from "../people/name-field.js";
import { ask, button, formDialog } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { empty, itemRow } from "../ui/lists.js";
import { count } from "../ui/words.js";
import { entrantLink, entrantName } from "./words.js";

/** @import { Act } from "./following.js" */

const SITTING_OUT = {
  missed: "Missed a game, and sits out",
  asked: "Chose to sit out",
  organiser: "Sat out by an organiser",
};
const OUT = { removed: "Removed", account_closed: "Their account has closed", left_club: "Has left the club" };

/** @param {object} row Of the attendance. */
const isHere = ({ online, away, withdrawal, sitting_out: out }) => online && !away && !withdrawal && !out;

/** @param {object} row */
function whereIs({ withdrawal, sitting_out: out, away, online, game }) {
  if (withdrawal) return OUT[withdrawal] ?? "Withdrew";
  if (out) return SITTING_OUT[out] ?? "Sits out";
  if (away) return "Lost the connection";
  if (!online) return "Not seen lately";
  return game ? "Playing" : "Here";
}

/**
 * Those whom a game waits for and who seem to have gone, or whose game staff hold. Anyone who is only thinking is left out.
 * @param {object[]} attendance
 */
export function holdingUp(attendance) {
  const late = attendance.filter(
    (row) => row.game && (row.paused_by_staff || row.away || row.timeouts || (row.awaited && !row.online)),
  );
  const item = (row) => {
    const watch = h("a", { class: "button", href: `#/games/${row.game}` }, "Watch");
    watch.ariaLabel = `Watch ${entrantName(row.username, row.name)}`;
    const facts = [!isHere(row) && whereIs(row), row.timeouts > 0 && "Let the timer run out"];
    if (row.paused_by_staff) facts.push("Staff have paused the game");
    return itemRow(entrantLink(row.username, row.name), facts, watch);
  };
  return late.length > 0 && [h("h2", null, "Holding up play"), h("ul", { class: "games" }, late.map(item))];
}

/**
 * Whoever is missing comes first.
 * @param {object} tournament
 * @param {object[]} attendance
 * @param {Act} act
 */
export function whoIsHere(tournament, attendance, act) {
  const rows = attendance.toSorted((a, b) => Number(isHere(a)) - Number(isHere(b)));
  const item = (row) => {
    const buttons = row.username && tournament.you_may.includes("remove") && buttonsFor(tournament, row, act);
    return itemRow(entrantLink(row.username, row.name), [whereIs(row)], h("div", { class: "actions" }, buttons));
  };
  return [
    h("h2", null, "Who is here"),
    rows.length > 0 && h("p", null, `${rows.filter(isHere).length} of ${count(rows.length, "entrant")}.`),
    rows.length ? h("ul", { class: "games" }, rows.map(item)) : empty("Nobody has entered."),
  ];
}

/**
 * @param {object} tournament
 * @param {object} row
 * @param {Act} act
 */
function buttonsFor({ id, status }, { username, name = username, withdrawal, sitting_out: out }, act) {
  const offer = (verb, action) => button(verb, action, { "aria-label": `${verb} ${name}` });
  const call = (method) => () => act((options) => client[method](id, username, options));
  const question = {
    question: `Remove ${name}?`,
    detail: "They lose any game that is under way, and stay out until you reinstate them.",
    yes: "Remove",
    no: "Keep them",
  };
  if (withdrawal === "removed") return offer("Reinstate", call("reinstateEntrant"));
  return [
    !withdrawal && out && out !== "asked" && offer("Bring back", call("bringEntrantBack")),
    !withdrawal && !out && offer("Sit out", call("sitEntrantOut")),
    offer("Remove", async () => (status === "open" || (await ask(question))) && call("removeEntrant")()),
  ];
}

/**
 * @param {object} tournament
 * @param {Act} act
 */
export function organisers({ id, organiser, co_organisers: others, you_may: may }, act) {
  const appoints = may.includes("appoint");
  const item = (username) => {
    const dismiss = () => act((options) => client.removeOrganiser(id, username, options));
    const name = { "aria-label": `Take away ${username}` };
    return itemRow(entrantLink(username), ["Co-organiser"], appoints && button("Take away", dismiss, name));
  };
  const add = () =>
    formDialog(
      "Add a co-organiser",
      nameField("Username", { name: "username" }),
      "Add them",
      ({ username }) => act((options) => client.addOrganiser(id, username.trim(), options)),
    );
  return [
    h("h2", null, "Organisers"),
    h("ul", { class: "games" }, itemRow(entrantLink(organiser), ["Organiser"]), others.map(item)),
    appoints && h("div", { class: "actions" }, button("Add a co-organiser", add)),
  ];
}
