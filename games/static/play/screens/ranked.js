import { account, isManaged, isSignedIn, loadAccount } from "../api/account.js";
import { client } from "../api/client.js";
import { rankedRulesets } from "../api/rulesets.js";
import { forTab } from "../api/storage.js";
import { findGame } from "../api/tables.js";
import { rulesetChoice } from "../set-up/rules-choice.js";
import { deadEnd, focusHeading, go, shown } from "../shell/router.js";
import { button, form, linkButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { announce, report } from "../ui/messages.js";
import { ratingCards } from "../ui/ratings.js";
import { label } from "../ui/words.js";
import { accountNeeded } from "./sign-in.js";

// Closing the page withdraws the ticket, and so does a reload, after which the search starts again.
const interrupted = forTab.get("search");
forTab.remove("search");

export async function rankedScreen({ query, signal }) {
  const stage = h("div");
  const about =
    "Ranked games are between two accounts, with each ruleset’s standard options and its own rating.";
  const screen = h("div", { class: "page" }, h("h1", null, "Ranked play"), h("p", null, about), stage);
  if (isManaged()) return deadEnd("You play the members of your club, and the computer.");
  if (!isSignedIn()) {
    fill(stage, accountNeeded("A rating needs a name"));
    return screen;
  }

  function offer(ruleset) {
    const cards = rulesetChoice(rankedRulesets(), ruleset);
    fill(
      stage,
      ratingCards(account.value.ratings),
      form({ class: "card" }, cards, "Find an opponent", (chosen) => search(chosen.ruleset)),
    );
  }

  async function search(ruleset) {
    const cancelling = new AbortController();
    const cancel = button("Stop looking", () => cancelling.abort());
    fill(stage, searching(ruleset, cancel));
    if (stage.isConnected) focusHeading();
    announce("Looking for an opponent.");
    forTab.set("search", ruleset);
    const game = await findGame(ruleset, AbortSignal.any([signal, cancelling.signal])).catch(report);
    forTab.remove("search");
    // On another screen, which may be another game, a notice tells of the match.
    if (signal.aborted) return;
    if (game) return go(`/games/${game.id}`);
    offer(ruleset);
    focusHeading();
  }

  const [ticket] = await Promise.all([client.ticket({}, { signal }), loadAccount()]);
  if (ticket.status === "waiting") search(ticket.ruleset);
  else if (ticket.status === "matched") fill(stage, unfinished(ticket.game));
  else if (interrupted && !shown.value.path) search(interrupted);
  else offer(query.get("ruleset"));
  return screen;
}

const panel = (...children) => h("div", { class: "card centred" }, children);

function searching(ruleset, cancel) {
  return panel(
    h("div", { class: "sonar" }),
    h("h2", null, "Looking for an opponent"),
    h("p", null, `${label(ruleset)}. The search goes on while you stay on this page.`),
    cancel,
  );
}

function unfinished(id) {
  return panel(
    h("h2", null, "You have a ranked game to finish"),
    linkButton("Go to it", `#/games/${id}`, "primary"),
  );
}
