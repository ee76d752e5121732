// Signing in with a card: by its code, or by the link in its picture.

import { account, isManaged, isSignedIn, signIn, signOut } from "../api/account.js";
import { leaveGuestGames } from "../shell/leaving.js";
import { go } from "../shell/router.js";
import { field, form } from "../ui/controls.js";
import { h } from "../ui/dom.js";

export function cardScreen({ query }) {
  const code = query.get("code");
  // Back must not bring the code to whoever sits here next.
  history.replaceState(null, "", "#/card");
  const typing = { autocomplete: "off", autocapitalize: "characters", autocorrect: "off", class: "code" };
  const typed = field(
    "The code on your card",
    { name: "sign_in_code", value: code, ...typing },
    "Small letters are fine, and you can leave out the dashes.",
  );
  const before = isSignedIn() && (account.value.name ?? account.value.username);

  async function makeWay() {
    if (!before) return leaveGuestGames();
    await signOut();
    return true;
  }

  const element = form(null, typed, "Sign in", async (values) => {
    if (await signIn(values, makeWay)) await go("/");
  });
  // Someone with an account of their own, such as the teacher, is asked first.
  if (code && (!before || isManaged())) setTimeout(() => element.requestSubmit());
  return h(
    "div",
    { class: "card narrow" },
    h("h1", null, "Sign in with your card"),
    before && h("p", null, h("bdi", null, before), " is signed in here, and will be signed out."),
    element,
    h("p", null, "Lost your card? Ask your teacher or leader for a new one."),
  );
}
