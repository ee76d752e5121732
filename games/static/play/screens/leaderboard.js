import { isMe, isSignedIn } from "../api/account.js";
import { client } from "../api/client.js";
import { rankedRulesets } from "../api/rulesets.js";
import { button, choice, menu } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { keep, keepFilters, recall, restoreFilters } from "../ui/history.js";
import { empty, kindTag, paged, playerLink, readList, tableOf } from "../ui/lists.js";
import { report, toast } from "../ui/messages.js";
import { count, day, label } from "../ui/words.js";

export async function leaderboardScreen({ query: asked, signal }) {
  const names = rankedRulesets().map(({ name }) => name);
  const { results: seasons } = await client.seasons({}, { signal }).page();
  const begun = seasons.filter(({ status }) => status !== "upcoming");
  const period = menu("Season", "season");
  period.offer([["", "All time"], ...begun.map(({ id, name }) => [id, name])]);
  const standings = h("div");
  const filters = h(
    "form",
    { class: "filters", onchange: () => load().catch(report) },
    period.element,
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
  const chosenSeason = () => begun.find(({ id }) => id === filters.elements.season.value);
  let loading;

  async function load(place) {
    signal.throwIfAborted();
    keep("place", place);
    loading?.abort();
    loading = new AbortController();
    const { ruleset, kind, provisional } = keepFilters(filters);
    const season = chosenSeason();
    const query = { ruleset, kind, ...(season ? { season: season.id } : { provisional }), ...place };
    filters.lastElementChild.hidden = Boolean(season);
    const wanted = AbortSignal.any([signal, loading.signal]);
    const page = await readList(client.leaderboard(query, { signal: wanted }));
    const nobody = season?.status === "ended" ? "Nobody played enough games." : "Nobody is on this board yet.";
    fill(standings, about(season, begun[0], choose), page.results.length ? table(page, season, signal) : empty(nobody));
    return page;
  }

  // In place of following the link, which would forget the other filters.
  function choose(event) {
    event.preventDefault();
    filters.elements.season.value = begun[0].id;
    filters.elements.season.focus();
    load().catch(report);
  }

  async function findMe() {
    const { username, kind, ratings } = await client.me({ signal });
    const { ruleset, provisional } = filters.elements;
    const { games, provisional: unsettled } = ratings[ruleset.value];
    if (!games) return toast(`You have no rated game of ${label(ruleset.value)} yet.`);
    filters.elements.kind.value = kind;
    if (unsettled) provisional.value = "true";
    try {
      await load({ around: username });
    } catch (error) {
      const season = chosenSeason();
      if (!season || error.code !== "not_found") throw error;
      await load();
      return toast(`You are not in this table, which takes ${count(season.min_games, "rated game")} in the season.`);
    }
    standings.querySelector(".mine a")?.focus();
  }

  // A trophy links to its table.
  for (const name of ["season", "ruleset", "kind"]) {
    if (asked.has(name)) filters.elements[name].value = asked.get(name);
  }
  const chosen = restoreFilters(filters) || asked.has("season");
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

/** With no season chosen, it tells of the latest. */
function about(season, latest, choose) {
  if (!season) {
    const link = h("a", { href: `#/leaderboard?season=${latest.id}`, onclick: choose }, latest.name);
    return latest.status === "running" && h("p", null, "The season ", link, ` runs until ${lastDay(latest)}.`);
  }
  const span = `${day(season.starts_at)} to ${lastDay(season)}${season.status === "ended" ? ", now ended" : ""}`;
  return h("p", null, `${span}. It takes ${count(season.min_games, "rated game")} in that time to be ranked.`);
}

const lastDay = ({ ends_at }) => day(Date.parse(ends_at) - 1);

function table(page, season, signal) {
  const body = h("tbody");
  const key = season
    ? "A score is the rating below it, less twice its ±, which grows while you are away. The first three get a trophy."
    : "± is how unsure a rating is. A ? marks one that is still provisional.";
  return [
    tableOf(["Rank", "Player", season ? "Score" : "Rating", "Games"], body),
    paged(body, page, row, signal),
    h("p", { class: "aside" }, key),
  ];
}

function row({ rank, username, house, score, rating, deviation, provisional, games }) {
  const mine = isMe(username);
  const scored = score !== undefined;
  return h(
    "tr",
    { class: mine && "mine" },
    h("td", null, rank),
    h("th", { scope: "row" }, playerLink(username), " ", kindTag({ house }), mine && h("small", null, "you")),
    scored
      ? h("td", null, h("strong", null, score), h("br"), h("small", null, `${rating} ±${deviation}`))
      : h("td", null, h("strong", null, rating, provisional && "?"), " ", h("small", null, `±${deviation}`)),
    h("td", null, games),
  );
}
