// The password, and taking one's data away.

import { account, deleteAccount } from "../api/account.js";
import { client } from "../api/client.js";
import { go } from "../shell/router.js";
import { button, field, form, formDialog } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { downloadButton } from "../ui/downloads.js";
import { toast } from "../ui/messages.js";

const secret = (label, name, autocomplete, hint) =>
  field(label, { name, type: "password", autocomplete }, hint);

/** A change revokes every other token, which `onChange` is then told. */
export function password(onChange) {
  const fields = [
    // A password manager needs the name, to know which entry to change.
    h("input", { hidden: true, autocomplete: "username", value: account.value.username }),
    secret("Current password", "current_password", "current-password"),
    secret(
      "New password",
      "password",
      "new-password",
      "At least 8 characters, and hard to guess. Every other browser, program and app is signed out.",
    ),
  ];
  const element = form({ class: "card" }, fields, "Change password", async (body) => {
    await client.changePassword(body);
    element.reset();
    toast("Your password is changed.");
    await onChange();
  });
  return h("section", null, h("h2", null, "Password"), element);
}

export function ownData() {
  return h(
    "section",
    null,
    h("h2", null, "Your data"),
    h(
      "div",
      { class: "card" },
      h("p", null, "Download all that is held about you, as one JSON object a line, or delete your account."),
      h(
        "div",
        { class: "actions" },
        downloadButton("Download my data", "/me/export", `sea-battle-${account.value.username}.ndjson`),
        button("Delete my account", askToDelete),
      ),
    ),
  );
}

function askToDelete() {
  const fields = [
    h(
      "p",
      null,
      "Your live games are forfeited, and your past games are kept without your name. This cannot be undone.",
    ),
    secret("Your password", "confirmation", "current-password"),
  ];
  formDialog("Delete your account?", fields, "Delete it for good", async ({ confirmation }) => {
    await deleteAccount(confirmation);
    await go("/");
    toast("Your account is deleted.");
  });
}
