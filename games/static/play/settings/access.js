// Everything that can act as the account: its own tokens, and those that apps hold. Also the apps that it made.

import { LARGEST_PAGE, client } from "../api/client.js";
import { ask, button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { empty, itemRow } from "../ui/lists.js";
import { toast } from "../ui/messages.js";
import { day, listed } from "../ui/words.js";

/** Gives `{element, refresh}`. `onRevoke` is awaited once a token has gone. */
export async function access(signal, onRevoke) {
  const element = h("div", { class: "sections", tabindex: -1 });

  async function refresh() {
    const [tokens, apps] = await Promise.all([
      client.tokens({ limit: LARGEST_PAGE }, { signal }).all(),
      client.apps({}, { signal }).all(),
    ]);
    const holders = new Set(tokens.map(({ app }) => app).filter(Boolean));
    const granted = [...holders].map((holder) => tokens.filter(({ app }) => app === holder));
    fill(
      element,
      section("Browsers and programs", tokens.filter(({ app }) => !app).map(tokenRow)),
      section("Apps with access", granted.map(grantRow), "No app can use your account."),
      apps.length > 0 && section("Apps that you made", apps.map(appRow)),
    );
  }

  function removal(verb, name, detail, carryOut) {
    async function remove() {
      if (!(await ask({ question: `${verb} ${name}?`, detail, yes: verb, no: "Keep it" }))) return;
      try {
        await carryOut();
      } finally {
        await Promise.all([refresh(), onRevoke()]);
        element.focus({ preventScroll: true });
      }
      toast(`${name} no longer has access.`);
    }
    return button(verb, remove, { "aria-label": `${verb} ${name}` });
  }

  function tokenRow(token) {
    const name = token.name || "A token with no name";
    const action = token.current
      ? h("span", { class: "tag good" }, "This browser")
      : removal("Revoke", name, "Whatever uses it is signed out at once.", () => client.revokeToken(token.id));
    return itemRow(name, factsOf(token), action);
  }

  /** An app gets a token each time that it is allowed in, and has access while any is left. */
  function grantRow(tokens) {
    const name = tokens[0].app_name;
    const scopes = [...new Set(tokens.flatMap((token) => token.scopes))];
    const revokeAll = () => Promise.all(tokens.map(({ id }) => client.revokeToken(id)));
    return itemRow(
      name,
      factsOf({ ...tokens[0], scopes }),
      removal("Revoke", name, "It must ask you again to use your account.", revokeAll),
    );
  }

  function appRow({ id, name, client_id: clientId }) {
    const detail = "It loses its access to everyone’s accounts. This cannot be undone.";
    const remove = removal("Delete", name, detail, () => client.deleteApp(id));
    return itemRow(name, [`Client id ${clientId}`], remove);
  }

  await refresh();
  return { element, refresh };
}

const POWERS = { read: "read", play: "play", account: "manage your account" };

function factsOf({ scopes, created_at: made, expires_at: ends }) {
  return [
    `Can ${listed(scopes.map((scope) => POWERS[scope] ?? scope))}`,
    `Since ${day(made)}`,
    ends && `Until ${day(ends)}`,
  ];
}

function section(title, rows, whenEmpty) {
  return h(
    "section",
    null,
    h("h2", null, title),
    rows.length ? h("ul", { class: "games" }, rows) : empty(whenEmpty),
  );
}
