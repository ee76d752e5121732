import { account, isSignedIn, signIn, signUp } from "../api/account.js";
import { leaveGuestGames } from "../shell/leaving.js";
import { andBack, go } from "../shell/router.js";
import { field, form, linkButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { playerLink } from "../ui/lists.js";

/** In place of what a guest cannot do. Both ways lead back to it. */
export function accountNeeded(title) {
  return h(
    "div",
    { class: "card centred" },
    h("h2", null, title),
    h("p", null, "A username and a password are all that it takes."),
    h(
      "div",
      { class: "actions" },
      linkButton("Sign up", andBack("/sign-up"), "primary"),
      linkButton("Sign in", andBack("/sign-in")),
    ),
  );
}

/** In place of either form, which would change accounts without a word. */
function alreadySignedIn(query) {
  const { username } = account.value;
  return h(
    "div",
    { class: "card narrow" },
    h("h1", null, "You are signed in"),
    h(
      "p",
      null,
      "You are ",
      playerLink(username),
      ". To use another account, sign out on your profile first.",
    ),
    linkButton("Carry on", `#${query.get("next") ?? "/"}`, "primary"),
  );
}

export function signUpScreen({ query }) {
  if (isSignedIn()) return alreadySignedIn(query);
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
    await go(query.get("next") ?? "/");
  }
  return h(
    "div",
    { class: "card narrow" },
    h("h1", null, "Sign up"),
    h(
      "p",
      null,
      `Get a name and a rating.${account.value ? " The games that you played as a guest come with you." : ""}`,
    ),
    form(null, fields, "Sign up", submit),
    h("p", null, "Already have an account? ", h("a", { href: `#/sign-in?${query}` }, "Sign in")),
  );
}

export function signInScreen({ query }) {
  if (isSignedIn()) return alreadySignedIn(query);
  const fields = [
    field("Username", { name: "username", autocomplete: "username" }),
    field("Password", { name: "password", type: "password", autocomplete: "current-password" }),
  ];
  async function submit({ username, password }) {
    if (await signIn(username.trim(), password, leaveGuestGames)) await go(query.get("next") ?? "/");
  }
  return h(
    "div",
    { class: "card narrow" },
    h("h1", null, "Sign in"),
    account.value && h("p", null, "Signing in leaves your guest games behind. Signing up keeps them."),
    form(null, fields, "Sign in", submit),
    h("p", null, "New here? ", h("a", { href: `#/sign-up?${query}` }, "Sign up")),
  );
}
