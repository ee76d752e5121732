import { account, isSignedIn } from "../api/account.js";
import { client } from "../api/client.js";
import { rulesetNames } from "../api/rulesets.js";
import { nameField } from "../people/name-field.js";
import { choice, field, form } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { keep, recall, restoreFilters } from "../ui/history.js";
import { gameList, readList } from "../ui/lists.js";
import { label } from "../ui/words.js";

const KINDS = [
  ["", "All"],
  ["true", "Ranked"],
  ["false", "Unranked"],
];
const PACES = [
  ["any", "Any"],
  ["live", "Live"],
  ["slow", "Slow"],
];

export async function myGamesScreen({ signal }) {
  const list = h("div");
  const filters = form({ class: "card" }, filterFields(), "Find games", narrow);
  const find = (query) => readList(client.myGames({ limit: 20, ...query }, { signal }));

  async function narrow(values) {
    fill(list, gameList(await find(queryFor(values)), "No game matches.", signal));
    // Only once they have been accepted, so that Back never leads to a refusal.
    keep("filters", values);
  }

  const narrowed = Boolean(account.value) && restoreFilters(filters);
  const page = account.value && !narrowed ? await find() : { results: [] };
  const signUp = h("a", { href: "#/sign-up?next=/my-games" }, "Sign up");
  const none = ["You have no games yet. ", h("a", { href: "#/new" }, "Set one up.")];
  if (narrowed) await narrow(recall("filters"));
  else fill(list, gameList(page, none, signal));
  return h(
    "div",
    { class: "page" },
    h("h1", null, "My games"),
    account.value &&
      !isSignedIn() &&
      h("p", null, "Only this browser knows that these are yours. ", signUp, " to keep them."),
    (narrowed || page.results.length > 0) &&
      h("details", { open: narrowed }, h("summary", null, "Filter"), filters),
    list,
  );
}

function filterFields() {
  const day = { type: "date", max: "9999-12-30", required: false };
  return [
    nameField("Opponent", { name: "opponent", required: false }),
    field("Begun from", { name: "since", ...day }),
    field("Begun up to", { name: "until", ...day }),
    choice("Games", "ranked", KINDS, ""),
    choice("Ruleset", "ruleset", [["", "Any"], ...rulesetNames().map((name) => [name, label(name)])], ""),
    choice("Pace", "pace", PACES, "any"),
  ];
}

/** @param {Object<string, string>} values The form's. */
function queryFor({ opponent, since, until, ranked, ruleset, pace }) {
  // The days are the player's own, and the API would take a bare date to be in UTC.
  const moment = (date, time) => date && new Date(`${date}T${time}`).toISOString();
  return {
    opponent: opponent.trim(),
    since: moment(since, "00:00"),
    until: moment(until, "23:59:59.999"),
    ranked,
    ...(ruleset && { ruleset }),
    pace,
  };
}
