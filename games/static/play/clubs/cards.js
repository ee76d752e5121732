// The sheet of cards that members sign in with. The codes are held nowhere but on this screen.

import { ask, button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { qrCode } from "../ui/qr.js";
import { count } from "../ui/words.js";

const THIS_MACHINE = /^(localhost|127\.|\[::1\])/;

/**
 * @param {import("/client.js").Club} club
 * @param {import("/client.js").Card[]} cards
 * @param {() => unknown} onDone
 * @param {AbortSignal} signal
 */
export function cardSheet(club, cards, onDone, signal) {
  let printed = false;
  addEventListener("beforeprint", () => (printed = true), { signal });
  addEventListener("beforeunload", (event) => printed || event.preventDefault(), { signal });

  async function done() {
    const question = {
      question: "Leave without printing?",
      detail: "These codes are not shown again. You can make new cards on the club’s page.",
      yes: "Leave",
      no: "Stay",
    };
    if (printed || (await ask(question))) await onDone();
  }

  const local = `These cards lead to ${location.host}, which other devices cannot reach. For those, open this site by its address on your network, and make new cards.`;
  return h(
    "div",
    { class: "page sheet" },
    h(
      "div",
      { class: "heading" },
      h("h1", null, count(cards.length, "card")),
      h(
        "div",
        { class: "actions" },
        button("Print", () => print(), { class: "primary" }),
        button("Done", done),
      ),
    ),
    h("p", null, "Print them now, or save them as a PDF. The codes are not shown again."),
    THIS_MACHINE.test(location.host) && h("p", { class: "aside" }, local),
    h(
      "ul",
      { class: "sign-in-cards" },
      cards.map((card) => cardOf(club, card)),
    ),
  );
}

function cardOf(club, { name, username, sign_in_code: code }) {
  // After the `#`, the code reaches no server's log.
  const link = new URL(`/#/card?code=${code}`, location.href).href;
  return h(
    "li",
    { "data-link": link },
    h(
      "div",
      null,
      h("strong", null, h("bdi", null, name)),
      h("small", null, h("bdi", null, club.name), " · ", username),
      h("p", null, "Scan the picture, or go to ", h("b", null, `${location.host}/#/card`), " and type"),
      h("code", null, code),
    ),
    qrCode(link, `A picture that signs ${name} in`),
  );
}
