import { account, isSignedIn } from "../api/account.js";
import { get } from "../api/http.js";
import { nameField } from "../people/name-field.js";
import { choice, field, form } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { gameList } from "../ui/lists.js";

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
  const find = (filters) => get("/me/games", { query: { limit: 20, ...filters }, signal });
  const page = account.value ? await find() : { results: [] };
  const signUp = h("a", { href: "#/sign-up?next=/my-games" }, "Sign up");
  const none = ["You have no games yet. ", h("a", { href: "#/new" }, "Set one up.")];
  const list = h("div", null, gameList(page, none, signal));
  const narrow = async (filters) => fill(list, gameList(await find(filters), "No game matches.", signal));
  return h(
    "div",
    { class: "page" },
    h("h1", null, "My games"),
    account.value &&
      !isSignedIn() &&
      h("p", null, "Only this browser knows that these are yours. ", signUp, " to keep them."),
    page.results.length > 0 && h("details", null, h("summary", null, "Filter"), filterForm(narrow)),
    list,
  );
}

function filterForm(narrow) {
  const day = { type: "date", max: "9999-12-30", required: false };
  const fields = [
    nameField("Opponent", { name: "opponent", required: false }),
    field("Begun from", { name: "since", ...day }),
    field("Begun up to", { name: "until", ...day }),
    choice("Games", "ranked", KINDS, ""),
    choice("Pace", "pace", PACES, "any"),
  ];
  // The days are the player's own, and the API would take a bare date to be in UTC.
  const moment = (date, time) => date && new Date(`${date}T${time}`).toISOString();
  return form({ class: "card" }, fields, "Find games", ({ opponent, since, until, ranked, pace }) =>
    narrow({
      opponent: opponent.trim(),
      since: moment(since, "00:00"),
      until: moment(until, "23:59:59.999"),
      ranked,
      pace,
    }),
  );
}
