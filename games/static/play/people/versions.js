// The versions of a bot, and whether each is better than the one before.

import { client } from "../api/client.js";
import { rankedRulesets } from "../api/rulesets.js";
import { h } from "../ui/dom.js";
import { paged, readList, tableOf } from "../ui/lists.js";
import { day, label } from "../ui/words.js";

/** @import { Version } from "/client.js" */

const AT_FIRST = 8;

/**
 * A table for each ruleset that they have played with a labelled token.
 * @param {string} username
 * @param {AbortSignal} signal
 */
export function versionCards(username, signal) {
  async function card({ name }) {
    const page = await readList(client.versions(username, { ruleset: name, limit: AT_FIRST }, { signal }));
    const body = h("tbody");
    return (
      page.results.length > 0 &&
      h(
        "section",
        null,
        h("h2", null, `${label(name)} versions`),
        tableOf(["Version", "Shots", "Change"], body, "versions"),
        paged(body, page, row, signal),
        h("p", { class: "aside" }, "Shots are each version’s skill, and fewer are better. A change is from the version below."),
      )
    );
  }
  return Promise.all(rankedRulesets().map(card));
}

/** @param {Version} version */
function row({ version, first_game_at, games, wins, skill: { shots, interval }, change }) {
  return h(
    "tr",
    null,
    h("th", { scope: "row" }, h("bdi", null, version), h("br"), h("small", null, `Won ${wins} of ${games}, from ${day(first_game_at)}`)),
    h(
      "td",
      null,
      shots === null ? "–" : [h("strong", null, shots.toFixed(1)), " ", h("small", null, `±${(interval[1] - shots).toFixed(1)}`)],
    ),
    h("td", null, change ? verdictOf(change) : "–"),
  );
}

/** @param {Version["change"]} change */
const verdictOf = ({ verdict, shots }) =>
  verdict === "unclear" ? "Cannot tell yet" : `${label(verdict)} by ${Math.abs(shots).toFixed(1)}`;
