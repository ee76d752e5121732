import { account, isManaged, isSignedIn, loadAccount } from "../api/account.js";
import { takeOver } from "../clubs/own-account.js";
import { access } from "../settings/access.js";
import { blocks } from "../settings/blocks.js";
import { mail } from "../settings/mail.js";
import { ownData, password } from "../settings/own-account.js";
import { preferences } from "../settings/preferences.js";
import { reports } from "../settings/reports.js";
import { webhooks } from "../settings/webhooks.js";
import { h } from "../ui/dom.js";
import { accountNeeded } from "./sign-in.js";

export async function settingsScreen({ signal }) {
  if (isManaged()) {
    // The account is read again, since its leader may just have released it.
    const [, ...parts] = await Promise.all([
      loadAccount(),
      preferences(signal),
      blocks(signal),
      reports(signal),
    ]);
    return h("div", { class: "page settings" }, h("h1", null, "Settings"), takeOver(), parts);
  }
  const named = isSignedIn();
  // A webhook goes with the token that made it, so the two lists change together.
  const [tokens, hooks, ...parts] = await Promise.all([
    named && access(signal, () => hooks.refresh()),
    named && webhooks(signal),
    account.value && preferences(signal),
    named && mail(signal),
    account.value && blocks(signal),
    named && reports(signal),
  ]);
  const refreshBoth = () => Promise.all([tokens.refresh(), hooks.refresh()]);
  return h(
    "div",
    { class: "page settings" },
    h("h1", null, "Settings"),
    parts,
    tokens
      ? [password(refreshBoth), tokens.element, hooks.element, ownData()]
      : accountNeeded("More settings come with a name"),
  );
}
