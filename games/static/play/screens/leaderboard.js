import { isMe, isSignedIn } from "../api/account.js";
import { client } from "../api/client.js";
import { rankedRulesets } from "../api/rulesets.js";
import { button, choice } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { keep, keepFilters, recall, restoreFilters } from "../ui/history.js";
import { empty, kindTag, paged, playerLink, readList, tableOf } from "../ui/lists.js";
import { report, toast } from "../ui/messages.js";
import { label } from "../ui/words.js";

export async function leaderboardScreen({ signal }) {
  const names = rankedRulesets().map(({ name }) => name);
  const standings = h("div");
  const filters = h(
    "form",
    { class: "filters", onchange: () => load().catch(report) },
    choice(
      "Ruleset",
      "ruleset",
      names.map((name) => [name, label(name)]),
      names[0],
    ),
    choice(
      "Players",
      "kind",
      [
        ["human", "Humans"],
        ["bot", "Bots"],
      ],
      "human",
    ),
    choice(
      "Ratings",
      "provisional",
      [
        ["false", "Settled"],
        ["true", "Provisional too"],
      ],
      "false",
    ),
  );
  let loading;

  async function load(place) {
    signal.throwIfAborted();
    keep("place", place);
    loading?.abort();
    loading = new AbortController();
    const query = { ...keepFilters(filters), ...place };
    const wanted = AbortSignal.any([signal, loading.signal]);
    const page = await readList(client.leaderboard(query, { signal: wanted }));
    fill(standings, page.results.length ? table(page, signal) : empty("Nobody is on this board yet."));
    return page;
  }

  async function findMe() {
    const { username, kind, ratings } = await client.me({ signal });
    const { ruleset, provisional } = filters.elements;
    const { games, provisional: unsettled } = ratings[ruleset.value];
    if (!games) return toast(`You have no rated game of ${label(ruleset.value)} yet.`);
    filters.elements.kind.value = kind;
    if (unsettled) provisional.value = "true";
    await load({ around: username });
    standings.querySelector(".mine a")?.focus();
  }

  const chosen = restoreFilters(filters);
  const { results } = await load(recall("place"));
  // On a young service every rating is provisional, and an empty board would hide all its players.
  if (!chosen && !results.length) {
    filters.elements.provisional.value = "true";
    await load();
  }
  return h(
    "div",
    { class: "page" },
    h("div", { class: "heading" }, h("h1", null, "Leaderboard"), isSignedIn() && button("Find me", findMe)),
    filters,
    standings,
  );
}

function table(page, signal) {
  const body = h("tbody");
  return [
    tableOf(["Rank", "Player", "Rating", "Games"], body),
    paged(body, page, row, signal),
    h("p", { class: "aside" }, "± is how unsure a rating is. A ? marks one that is still provisional."),
  ];
}

function row({ rank, username, house, rating, deviation, provisional, games }) {
  const mine = isMe(username);
  return h(
    "tr",
    { class: mine && "mine" },
    h("td", null, rank),
    h("th", { scope: "row" }, playerLink(username), " ", kindTag({ house }), mine && h("small", null, "you")),
    h("td", null, h("strong", null, rating, provisional && "?"), " ", h("small", null, `±${deviation}`)),
    h("td", null, games),
  );
}
