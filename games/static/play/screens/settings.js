import { account, isSignedIn } from "../api/account.js";
import { access } from "../settings/access.js";
import { blocks } from "../settings/blocks.js";
import { ownData, password } from "../settings/own-account.js";
import { preferences } from "../settings/preferences.js";
import { reports } from "../settings/reports.js";
import { h } from "../ui/dom.js";
import { accountNeeded } from "./sign-in.js";

export async function settingsScreen({ signal }) {
  const loading = [account.value && preferences, account.value && blocks, isSignedIn() && reports];
  const [tokens, ...parts] = await Promise.all(
    [isSignedIn() && access, ...loading].map((part) => part && part(signal)),
  );
  return h(
    "div",
    { class: "page settings" },
    h("h1", null, "Settings"),
    parts,
    tokens
      ? [password(tokens.refresh), tokens.element, ownData()]
      : accountNeeded("More settings come with a name"),
  );
}
