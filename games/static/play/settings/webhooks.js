// The addresses that the account's events are sent to, and how that has gone.

import { client } from "../api/client.js";
import { pause } from "../api/time.js";
import { ask, button, field, formDialog } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { empty, itemRow, paged, readList } from "../ui/lists.js";
import { report, toast } from "../ui/messages.js";
import { copyable } from "../ui/share.js";
import { count, day, label, moment } from "../ui/words.js";

const LOOK_EVERY_MILLISECONDS = 500;
const MOST_LOOKS = 30;

/** Gives `{element, refresh}`. */
export async function webhooks(signal) {
  const list = h("div");
  const secret = h("div");
  const add = button("Add a webhook", enter);
  const heading = h("div", { class: "heading" }, h("h2", null, "Webhooks"), add);
  const element = h("section", null, heading, secret, list);

  const deliveriesOf = ({ id }, limit) => readList(client.deliveries(id, { limit }, { signal }));

  async function refresh() {
    const results = await client.webhooks({}, { signal }).all();
    const none = "A webhook tells a program of yours when something happens, such as your turn. You have none.";
    fill(list, results.length ? h("ul", { class: "games webhooks" }, results.map(row)) : empty(none));
  }

  function enter() {
    const fields = [
      field("Address to call", { name: "url", type: "url" }, "A public https address."),
      field(
        "Event types",
        { name: "events", required: false },
        "Such as your_turn, challenged. Leave it empty for all.",
      ),
      h("p", null, "It is deleted when this browser is signed out. A program can add one with its own token."),
    ];
    formDialog("Add a webhook", fields, "Add it", async ({ url, events }) => {
      const types = events.split(/[\s,]+/).filter(Boolean);
      const body = { url, ...(types.length > 0 && { events: types }) };
      const made = await client.createWebhook(body);
      const warning = h("p", null, "Copy its secret now, to check signatures with. It is not shown again.");
      fill(secret, h("div", { class: "card" }, warning, copyable(made.secret, "Webhook secret", "secret")));
      toast("The webhook is added. Copy its secret now.");
      await refresh();
    });
  }

  function row(hook) {
    const about = h("div", null, describe(hook));
    const history = h("div");
    const details = h(
      "details",
      { class: "deliveries", ontoggle: () => showHistory().catch(report) },
      h("summary", null, "Recent deliveries"),
      history,
    );

    async function showHistory() {
      if (!details.open) return;
      const [page, rows] = [await deliveriesOf(hook, 10), h("ul")];
      fill(history, page.results.length ? [rows, paged(rows, page, deliveryRow, signal)] : "None yet.");
    }

    async function test() {
      let delivery = await client.testWebhook(hook.id);
      for (let looks = 0; delivery.status === "pending" && looks < MOST_LOOKS; looks++) {
        await pause(LOOK_EVERY_MILLISECONDS, signal);
        delivery = (await deliveriesOf(hook, 20)).results.find(({ id }) => id === delivery.id) ?? delivery;
      }
      // A test that arrives turns a webhook on again.
      const results = await client.webhooks({}, { signal }).all();
      fill(about, describe(results.find(({ id }) => id === hook.id) ?? hook));
      await showHistory();
      const outcomes = { delivered: "The test arrived.", pending: "The test is still on its way." };
      toast(outcomes[delivery.status] ?? `The test failed. ${delivery.error ?? ""}`);
    }

    async function remove() {
      const question = { question: "Delete this webhook?", detail: hook.url, yes: "Delete", no: "Keep it" };
      if (!(await ask(question))) return;
      try {
        await client.deleteWebhook(hook.id);
      } finally {
        fill(secret);
        await refresh();
        add.focus({ preventScroll: true });
      }
      toast("The webhook is deleted.");
    }

    const named = (verb, action) => button(verb, action, { "aria-label": `${verb} ${hook.url}` });
    const actions = h("div", { class: "actions" }, named("Test", test), named("Delete", remove));
    return h("li", null, about, actions, details);
  }

  await refresh();
  return { element, refresh };
}

function describe({ url, events, active, disabled_reason: reason, failing_since: failing, created_at: made }) {
  const [state, kind] = !active ? ["Off", "due"] : failing ? ["Failing", ""] : ["On", "good"];
  return [
    h("p", null, h("strong", null, url), " ", h("span", { class: `tag ${kind}` }, state)),
    !active && h("p", null, `${reason} A test that arrives turns it on again.`),
    active && failing && h("p", null, `Calls have failed since ${moment(failing)}.`),
    h("small", null, `${events?.join(", ") ?? "All events"} · Since ${day(made)}`),
  ];
}

function deliveryRow({ type, status, attempts, error, created_at: made, next_attempt_at: next }) {
  const facts = [moment(made), count(attempts, "attempt"), error, next && `Next at ${moment(next)}`];
  return itemRow(type, facts, h("span", { class: status === "delivered" ? "tag good" : "tag" }, label(status)));
}
