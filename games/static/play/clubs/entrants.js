// A leader enters the club's managed members in its tournament.

import { client } from "../api/client.js";
import { button, formDialog } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { toast } from "../ui/messages.js";

/** @import { Tournament } from "/client.js" */
/** @import { Act } from "../tournament/following.js" */

/** @type {(tournament: Tournament, act: Act) => HTMLElement | false} */
export function enterMembersButton({ id, club, entrants, takes_entries: open, you_may: may }, act) {
  async function choose() {
    const [members, attendance] = await Promise.all([client.members(club).all(), client.attendance(id).all()]);
    const settled = attendance.filter(({ withdrawal }) => !withdrawal || withdrawal === "removed");
    const outside = members.filter(
      ({ managed, username }) => managed && !settled.some((row) => row.username === username),
    );
    if (!outside.length) return toast("Nobody is left to enter. Members with their own accounts join by themselves.");
    const hasTwin = (member) => members.some((other) => other !== member && other.name === member.name);
    const row = (member) => {
      const box = h("input", { type: "checkbox", name: "usernames", value: member.username, checked: true });
      const which = hasTwin(member) && h("small", null, member.username);
      return h("li", null, h("label", null, box, h("bdi", null, member.name), which));
    };
    const fields = [
      h("p", null, "Untick anyone who is away."),
      h("ul", { class: "understood" }, outside.map(row)),
    ];
    const enter = (_values, data) => {
      const usernames = data.getAll("usernames");
      return usernames.length && act((options) => client.enterMembers(id, usernames, options));
    };
    formDialog("Enter members", fields, "Enter them", enter);
  }

  const offered = Boolean(club) && open && may.includes("edit");
  return offered && button("Enter members", choose, { class: entrants < 2 && "primary" });
}
