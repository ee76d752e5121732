import { account, isSignedIn, signIn, signUp } from "../api/account.js";
import { readSite, site } from "../api/site.js";
import { leaveGuestGames } from "../shell/leaving.js";
import { andBack, go } from "../shell/router.js";
import { field, form, linkButton, offerField } from "../ui/controls.js";
import { h, set } from "../ui/dom.js";
import { playerLink } from "../ui/lists.js";

const WHAT_IT_TAKES = {
  open: "A username and a password are all that it takes.",
  invite: "Signing up here takes an invitation from whoever runs this server.",
  closed: "This server is not taking new accounts just now.",
};

/** @returns {Array<HTMLElement | false>} Buttons that lead back here afterwards. */
export const waysIn = () => [
  site.value.sign_ups !== "closed" && linkButton("Sign up", andBack("/sign-up"), "primary"),
  linkButton("Sign in", andBack("/sign-in")),
];

/** In place of what a guest cannot do. Both ways lead back to it. */
export function accountNeeded(title) {
  return h(
    "div",
    { class: "card centred" },
    h("h2", null, title),
    h("p", null, WHAT_IT_TAKES[site.value.sign_ups]),
    h("div", { class: "actions" }, waysIn()),
  );
}

/** In place of either form, which would change accounts without a word. */
function alreadySignedIn(query) {
  const { username, name } = account.value;
  return h(
    "div",
    { class: "card narrow" },
    h("h1", null, "You are signed in"),
    h(
      "p",
      null,
      "You are ",
      playerLink(username, name),
      ". To use another account, sign out on your profile first.",
    ),
    linkButton("Carry on", `#${query.get("next") ?? "/"}`, "primary"),
  );
}

export function signUpScreen({ query, signal }) {
  if (isSignedIn()) return alreadySignedIn(query);
  const code = field(
    "Invitation code",
    { name: "invite_code", value: query.get("invite"), autocomplete: "off" },
    WHAT_IT_TAKES.invite,
  );
  const fields = [
    code,
    field("Username", { name: "username", autocomplete: "username" }, "3 to 24 letters, digits, - or _."),
    field(
      "Password",
      { name: "password", type: "password", autocomplete: "new-password" },
      "At least 8 characters, and hard to guess.",
    ),
  ];
  async function submit({ username, password, invite_code: invitation }) {
    try {
      await signUp(username.trim(), password, invitation?.trim());
    } catch (error) {
      // The rule may have changed since it was last read, and the form must then change with it.
      if (error.code === "sign_ups_closed") await readSite();
      throw error;
    }
    await go(query.get("next") ?? "/");
  }
  const element = form(null, fields, "Sign up", submit);
  const opening = h("p");
  const welcome = `Get a name and a rating.${account.value ? " The games that you played as a guest come with you." : ""}`;
  site.watch(({ sign_ups: signUps }) => {
    opening.textContent = signUps === "closed" ? WHAT_IT_TAKES.closed : welcome;
    set(element, { hidden: signUps === "closed" });
    offerField(code, signUps === "invite");
  }, signal);
  return h(
    "div",
    { class: "card narrow" },
    h("h1", null, "Sign up"),
    opening,
    element,
    h("p", null, "Already have an account? ", h("a", { href: `#/sign-in?${query}` }, "Sign in")),
  );
}

export function signInScreen({ query, signal }) {
  if (isSignedIn()) return alreadySignedIn(query);
  const fields = [
    field("Username", { name: "username", autocomplete: "username", value: query.get("reset") }),
    field("Password", { name: "password", type: "password", autocomplete: "current-password" }),
  ];
  async function submit({ username, password }) {
    if (await signIn({ username: username.trim(), password }, leaveGuestGames)) await go(query.get("next") ?? "/");
  }
  const noGuests = h("p");
  const forgotten = h("p", null, h("a", { href: "#/forgot-password" }, "Forgot your password?"));
  site.watch(({ guests, visitors, mail }) => {
    noGuests.textContent =
      visitors === "off"
        ? "This server is for its members. Sign in to see its players and games."
        : "Playing on this server takes an account.";
    set(noGuests, { hidden: (guests === "on" && visitors !== "off") || Boolean(account.value) });
    set(forgotten, { hidden: !mail });
  }, signal);
  return h(
    "div",
    { class: "card narrow" },
    h("h1", null, "Sign in"),
    query.has("reset") && h("p", null, "Sign in with your new password."),
    noGuests,
    account.value && h("p", null, "Signing in leaves your guest games behind. Signing up keeps them."),
    form(null, fields, "Sign in", submit),
    forgotten,
    h("p", null, "In a class or a club? ", h("a", { href: "#/card" }, "Sign in with your card")),
    h("p", null, "New here? ", h("a", { href: `#/sign-up?${query}` }, "Sign up")),
  );
}
