// For a managed member whom their leader has released: making the account their own.

import { account, signUp } from "../api/account.js";
import { go } from "../shell/router.js";
import { field, form } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { toast } from "../ui/messages.js";

export function takeOver() {
  if (!account.value.released) {
    return h(
      "p",
      { class: "card" },
      "Your club manages this account. Its leader can change your name, give you a new card, or release the account to you.",
    );
  }
  const fields = [
    h(
      "p",
      null,
      "You keep your games, and your card stops working. Anyone can then find your username, so do not use your real name.",
    ),
    field("Username", { name: "username", autocomplete: "username" }, "3 to 24 letters, digits, - or _."),
    field(
      "Password",
      { name: "password", type: "password", autocomplete: "new-password" },
      "At least 8 characters, and hard to guess.",
    ),
  ];
  const element = form({ class: "card" }, fields, "Make it mine", async ({ username, password }) => {
    await signUp(username.trim(), password);
    await go("/");
    toast("The account is yours. Sign in with your password from now on.");
  });
  return h("section", null, h("h2", null, "Make this account your own"), element);
}
