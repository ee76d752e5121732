// A club's name and settings, and joining, leaving and closing it.

import { account, isManaged, isSignedIn } from "../api/account.js";
import { client } from "../api/client.js";
import { accountNeeded } from "../screens/sign-in.js";
import { go } from "../shell/router.js";
import { ask, button, choice, field, form, formDialog } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { toast } from "../ui/messages.js";
import { shareLink } from "../ui/share.js";

/** @import { Club } from "/client.js" */

const VISIBILITIES = [
  ["private", "Only its members"],
  ["public", "Anyone"],
];

/** @param {Partial<Club>} [club] */
export function clubFields({ name, description, visibility = "private" } = {}) {
  const words = { autocapitalize: "sentences", autocomplete: "off", dir: "auto" };
  return [
    field("Name", { name: "name", value: name, maxlength: 80, ...words }),
    field(
      "Description",
      { name: "description", value: description, maxlength: 500, required: false, ...words },
      "Optional.",
    ),
    choice("Who can find it", "visibility", VISIBILITIES, visibility),
  ];
}

/** For someone who is not a member. `code` is from their link, if it had one. */
export function joining(id, code, needsCode) {
  if (!isSignedIn()) return accountNeeded("Joining a club needs an account");
  if (isManaged()) return h("p", null, "Your own club manages your account, so you cannot join another.");
  const typed = field(
    "The club’s code",
    { name: "code", value: code, required: needsCode, autocomplete: "off" },
    "A leader can give it to you.",
  );
  typed.hidden = !needsCode;
  const words = h(
    "p",
    null,
    `Its members will see that ${account.value.username} has joined, and its leaders when you were last here.`,
  );
  return form({ class: "card" }, [words, typed], "Join the club", async (values) => {
    // A public club asks for its code of someone whom it has removed.
    await client.joinClub(id, values.code).finally(() => (typed.hidden = false));
    history.replaceState(null, "", `#/clubs/${id}`);
    await go(`/clubs/${id}`);
  });
}

/** @type {(club: Club, refresh: () => unknown) => HTMLElement | false} */
export function housekeeping(club, refresh) {
  const { id, name, role, code } = club;
  if (!role || isManaged()) return false;
  const confirmed = (question, action) => async () => (await ask({ ...question, no: "Cancel" })) && action();
  const leave = confirmed(
    {
      question: `Leave ${name}?`,
      detail: "You leave its tournaments too. Coming back may take its code.",
      yes: "Leave",
    },
    () => client.leaveClub(id).then(() => go("/clubs")),
  );
  if (role !== "leader") return h("div", { class: "actions" }, button("Leave the club", leave));
  const close = confirmed(
    {
      question: `Close ${name}?`,
      detail:
        "The members whose accounts it made are signed out, and its tournaments are cancelled. You can reopen it for 30 days. Then those accounts are deleted.",
      yes: "Close the club",
    },
    () => client.closeClub(id).then(() => go("/clubs")),
  );
  const replace = confirmed(
    {
      question: "Replace the link?",
      detail: "The old one stops working. Those who have joined stay.",
      yes: "Replace",
    },
    () =>
      client
        .replaceClubCode(id)
        .then(refresh)
        .then(() => toast("The link is replaced.")),
  );
  const edit = () =>
    formDialog("Edit the club", clubFields(club), "Save", (changes) =>
      client.updateClub(id, changes).then(refresh),
    );
  return h(
    "section",
    null,
    h("h2", null, "Invite people who have accounts"),
    h(
      "div",
      { class: "card" },
      h("p", null, "Whoever joins by this link sees every member’s name, and can play them."),
      shareLink(`/clubs/${id}?code=${code}`, "Link to join the club"),
      h(
        "div",
        { class: "actions" },
        button("Replace the link", replace),
        button("Edit the club", edit),
        button("Leave the club", leave),
        button("Close the club", close),
      ),
    ),
  );
}
