// Asking for a link by mail, and the screens that such links open. Mail scanners open links too, so
// nothing is sent until a button is pressed.

import { askForReset, confirmAddress, resetPassword } from "../api/mail.js";
import { site } from "../api/site.js";
import { deadEnd, focusHeading, go } from "../shell/router.js";
import { field, form, linkButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { toast } from "../ui/messages.js";

const CUT_SHORT = "This link is not complete. Copy the whole of it from the mail.";

const card = (title, ...content) => h("div", { class: "card narrow" }, h("h1", null, title), content);

function conclude(element, title, sentence, wayOn) {
  fill(element, h("h1", null, title), h("p", null, sentence), wayOn);
  if (element.isConnected) focusHeading();
}

export function forgotPasswordScreen() {
  const title = "Forgot your password?";
  if (!site.value.mail) return card(title, h("p", null, "Ask whoever runs this server to set a new one."));
  const who = field("Username or mail address", { name: "who", autocomplete: "username" });
  const element = card(
    title,
    h("p", null, "If your account has a confirmed mail address, a link to choose a new one is sent there."),
    form(null, who, "Send me a link", async (values) => {
      const { detail } = await askForReset(values.who.trim());
      conclude(element, "Look in your mail", detail, linkButton("Back to signing in", "#/sign-in"));
    }),
  );
  return element;
}

export function resetPasswordScreen({ query }) {
  if (!query.get("token")) return deadEnd(CUT_SHORT);
  // Staff have added the account, and it has had no password.
  const isFirst = query.get("token").startsWith("new.");
  const signsOut = isFirst ? "" : " Every browser, program and app of the account is signed out.";
  const password = field(
    isFirst ? "Password" : "New password",
    { name: "password", type: "password", autocomplete: "new-password" },
    `At least 8 characters, and hard to guess.${signsOut}`,
  );
  async function submit(values) {
    const username = await resetPassword(query.get("token"), values.password);
    await go(`/sign-in?${new URLSearchParams({ reset: username })}`);
    toast(`The password of ${username} is ${isFirst ? "set. Sign in with it" : "changed"}.`);
  }
  return card(
    isFirst ? "Choose your password" : "Choose a new password",
    isFirst && h("p", null, "The staff have made you an account. If this link is too old, ask them for another."),
    form(null, password, "Set the password", submit),
    site.value.mail && !isFirst && h("p", null, h("a", { href: "#/forgot-password" }, "Ask for a new link")),
  );
}

export function confirmEmailScreen({ query }) {
  if (!query.get("token")) return deadEnd(CUT_SHORT);
  const element = card(
    "Confirm your mail address",
    h("p", null, "Confirm it only if you added it to an account yourself. No other player is ever shown it."),
    form(null, [], "Confirm the address", async () => {
      await confirmAddress(query.get("token"));
      const sentence = "You can change or remove it in your settings.";
      conclude(element, "Your address is confirmed", sentence, linkButton("Back to harbour", "#/", "primary"));
    }),
  );
  return element;
}
