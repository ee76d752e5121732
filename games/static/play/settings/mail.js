// The account's mail address, and whether notices go to it.

import { client } from "../api/client.js";
import { readAddress, removeAddress, setAddress } from "../api/mail.js";
import { site } from "../api/site.js";
import { button, choice, field, formDialog } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { report, toast } from "../ui/messages.js";

const PURPOSE =
  "With an address you can reset a lost password, and hear of challenges and slow games. No other player is ever shown it.";

const passwordField = () =>
  field("Your password", { name: "confirmation", type: "password", autocomplete: "current-password" });

/** A server that sends no mail offers none, but an address that it holds can still be removed. */
export async function mail(signal) {
  const sends = site.value.mail;
  const [first, preferences] = await Promise.all([
    readAddress(signal),
    sends && client.preferences({ signal }),
  ]);
  if (!sends && !first.email && !first.pending) return null;
  const card = h("div", { class: "card mail", tabindex: -1 });
  const notices = sends && noticesChoice(preferences.mail_notices);

  function draw({ email, pending }) {
    const address = (text) => h("strong", null, text);
    fill(
      card,
      email ? h("p", null, "Your address is ", address(email), ".") : h("p", null, sends ? PURPOSE : "None."),
      pending &&
        h("p", null, address(pending), " is not confirmed yet.", sends && " Open the link in the mail to it."),
      h(
        "div",
        { class: "actions" },
        sends && button(email || pending ? "Change the address" : "Add an address", () => enter(pending)),
        (email || pending) && button("Remove the address", remove),
      ),
      email && notices,
    );
  }

  function enter(pending) {
    const fields = [
      field("Mail address", { name: "email", type: "email", autocomplete: "email", value: pending }),
      passwordField(),
    ];
    formDialog("Your mail address", fields, "Send a link to confirm it", async ({ email, confirmation }) => {
      const held = await setAddress(email, confirmation);
      const sent = "A link is on its way. It works for a day.";
      conclude(held, held.pending ? sent : "That is your address already.");
    });
  }

  function remove() {
    const fields = [h("p", null, "Without one, only the staff can replace a lost password."), passwordField()];
    formDialog("Remove your address?", fields, "Remove", async ({ confirmation }) => {
      await removeAddress(confirmation);
      conclude({}, "Your address is removed.");
    });
  }

  /**
   * @param {object} held The addresses as they now are.
   * @param {string} sentence
   */
  function conclude(held, sentence) {
    draw(held);
    toast(sentence);
    // The dialog would give the focus back to a button that has gone.
    setTimeout(() => card.focus({ preventScroll: true }));
  }

  draw(first);
  return h("section", null, h("h2", null, "Mail"), card);
}

function noticesChoice(wanted) {
  let saving = Promise.resolve();

  async function save(box, ticked) {
    try {
      await client.setPreferences({ mail_notices: ticked });
      toast(ticked ? "Notices are on." : "Notices are off.");
    } catch (error) {
      box.checked = !ticked;
      report(error);
    }
  }

  // One at a time, or an older answer could land after a newer one.
  const onchange = ({ target }) => (saving = saving.then(save.bind(null, target, target.checked)));
  const options = [["on", "Tell me of challenges, and of slow games that wait for me"]];
  return choice("Notices", "mail_notices", options, wanted ? ["on"] : [], { onchange });
}
