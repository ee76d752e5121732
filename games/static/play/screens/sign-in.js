import { account, isSignedIn, signIn, signUp } from "../api/account.js";
import { go } from "../shell/router.js";
import { leaveSeat } from "../shell/seat.js";
import { field, form } from "../ui/controls.js";
import { h } from "../ui/dom.js";

export function signUpScreen({ query }) {
  const fields = [
    field("Username", { name: "username", autocomplete: "username" }, "3 to 24 letters, digits, - or _."),
    field(
      "Password",
      { name: "password", type: "password", autocomplete: "new-password" },
      "At least 8 characters.",
    ),
  ];
  async function submit({ username, password }) {
    await signUp(username.trim(), password);
    go(query.get("next") ?? "/");
  }
  const guest = account.value && !isSignedIn();
  return h(
    "div",
    { class: "card narrow" },
    h("h1", null, "Sign up"),
    h(
      "p",
      null,
      `Get a name and a rating.${guest ? " The games that you played as a guest come with you." : ""}`,
    ),
    form(null, fields, "Sign up", submit),
    h("p", null, "Already have an account? ", h("a", { href: `#/sign-in?${query}` }, "Sign in")),
  );
}

export function signInScreen({ query }) {
  const fields = [
    field("Username", { name: "username", autocomplete: "username" }),
    field("Password", { name: "password", type: "password", autocomplete: "current-password" }),
  ];
  async function submit({ username, password }) {
    // A game in hand belongs to the old token, and could not be finished.
    if (await signIn(username.trim(), password, leaveSeat)) go(query.get("next") ?? "/");
  }
  return h(
    "div",
    { class: "card narrow" },
    h("h1", null, "Sign in"),
    account.value &&
      !isSignedIn() &&
      h("p", null, "Signing in leaves your guest games behind. Signing up keeps them."),
    form(null, fields, "Sign in", submit),
    h("p", null, "New here? ", h("a", { href: `#/sign-up?${query}` }, "Sign up")),
  );
}
