// One tournament, kept up to date while it is in view.

import { ROOT, client } from "../api/client.js";
import { news } from "../api/inbox.js";
import { site } from "../api/site.js";
import { whileVisible } from "../api/time.js";
import { actOn, isKnockedOut, whoRests } from "../api/tournaments.js";
import { hasEnded } from "../rules/tournament.js";
import { ROUNDS_IN_A_BRACKET, bracketView } from "../tournament/bracket.js";
import { MOST_IN_A_CROSS_TABLE, crossTableView } from "../tournament/cross-table.js";
import { entryPanel } from "../tournament/entry.js";
import { matchesView } from "../tournament/matches.js";
import { nextGame } from "../tournament/next-game.js";
import { standingsView } from "../tournament/standings.js";
import { KINDS, entrantLink, factsOf, stageTag } from "../tournament/words.js";
import { closeDialogs } from "../ui/controls.js";
import { fill, h, redrawer, set } from "../ui/dom.js";
import { downloadButton } from "../ui/downloads.js";
import { report } from "../ui/messages.js";
import { copyable, shareLink } from "../ui/share.js";
import { ruleList, termsOf } from "../ui/terms.js";
import { count, label } from "../ui/words.js";

const REFRESH_MILLISECONDS = 3000;

export async function tournamentScreen({ parts: [id], signal }) {
  const [summary, panel, results] = [
    h("p"),
    h("div", { class: "card entry" }),
    h("div", { class: "sections" }),
  ];
  const facts = h("dl", { class: "facts" });
  const [redrawSummary, redrawPanel, redrawFacts] = [summary, panel, facts].map(redrawer);
  const standings = standingsView(act);
  const findResting = whoRests();
  const forBots = howABotEnters(id);
  let tournament;
  let views;
  let beaten = false;
  let reading = Promise.resolve();

  async function read(options) {
    const before = tournament?.status;
    // In this order, the standings of a tournament that has ended are its last.
    tournament = await client.tournament(id, options);
    const rows = await client.standings(id, {}, options).all();
    beaten ||= await isKnockedOut(tournament, options);
    const resting = await findResting(tournament, rows, options);
    const state = { beaten, resting, leaders: tournament.has_winner && rows.slice(0, 2) };
    if (before && tournament.status !== before) closeDialogs();
    set(forBots, { hidden: tournament.status !== "open" || tournament.kind === "human" });
    if (tournament.started_at && !views) {
      views = viewsFor(tournament, standings, refresh);
      fill(
        results,
        views.map(({ element }) => element),
      );
    }
    redrawSummary(tournament, () => [stageTag(tournament), " ", factsOf(tournament)]);
    redrawPanel([tournament, state], () => entryPanel(tournament, state, act));
    redrawFacts(tournament.rounds, () => settingsOf(tournament));
    standings.draw(tournament, rows);
    await Promise.all((views ?? []).map((view) => view.load?.(tournament, rows, options)));
  }

  /** One at a time, or an older reading could be drawn over a newer one. */
  function refresh(retryFor) {
    const next = reading.then(() => read({ signal, retryFor }));
    reading = next.catch(() => {});
    return next;
  }

  async function act(verb, body) {
    await actOn(id, verb, body);
    await refresh();
  }

  fill(results, standings.element);
  await refresh();
  whileVisible(REFRESH_MILLISECONDS, signal, () => hasEnded(tournament) || refresh(Infinity)).catch(report);
  news.watch((event) => event?.tournament === id && refresh().catch(report), signal);
  return h(
    "div",
    { class: "page" },
    h("div", { class: "title" }, h("h1", null, tournament.name), summary),
    nextGame(id, signal),
    panel,
    forBots,
    results,
    about(id, facts),
  );
}

/** @param {string} id The tournament's. */
function howABotEnters(id) {
  const command = `seabattle-bot run bot.py --url ${location.origin} --user BOT_NAME --tournament ${id}`;
  return h(
    "details",
    { class: "for-bots" },
    h("summary", null, "How a bot enters"),
    h("p", null, "Leave it running with the Python client. It signs up, enters, and plays its games."),
    copyable(command, "Command for a bot", "command"),
    h(
      "p",
      null,
      `Any other program sends POST ${ROOT}/tournaments/${id}/join with a bot’s token. `,
      h("a", { href: "/api/docs" }, "Read about the API."),
    ),
  );
}

function viewsFor(tournament, standings, refresh) {
  const { format, entrants, rounds } = tournament;
  return [
    format === "knockout" && bracketView(tournament),
    standings,
    format === "round_robin" && entrants <= MOST_IN_A_CROSS_TABLE && crossTableView(),
    (format !== "knockout" || rounds > ROUNDS_IN_A_BRACKET) && matchesView(refresh),
  ].filter(Boolean);
}

function settingsOf(tournament) {
  const { format, kind, rounds, games_per_match: length, games_at_once: atOnce } = tournament;
  const settings = [
    ["Organiser", entrantLink(tournament.organiser)],
    ["Format", label(format)],
    format === "swiss" && ["Rounds", rounds ?? "Enough to find a winner"],
    ["A match", `${count(length, "game")}${atOnce > 1 ? `, up to ${atOnce} at once between bots` : ""}`],
    ["Games", termsOf(tournament).join(" · ")],
    ["Rules", ruleList(tournament.rules, tournament.options.after_hit)],
    ["Open to", `${KINDS[kind]}, up to ${count(tournament.max_players, "entrant")}`],
  ];
  return settings.filter(Boolean).map(([name, value]) => [h("dt", null, name), h("dd", null, value)]);
}

function about(id, facts) {
  const path = `/tournaments/${id}`;
  // A link is better for a large file, but only where no token is needed.
  const file = (name, part, download) =>
    site.value.visitors === "off"
      ? downloadButton(name, `${path}/${part}`, download)
      : h("a", { class: "button", href: `${ROOT}${path}/${part}`, download }, name);
  return h(
    "section",
    { class: "card" },
    h("h2", null, "About this tournament"),
    facts,
    shareLink(path, "Link to this tournament"),
    h(
      "div",
      { class: "actions" },
      file("Standings as CSV", "standings.csv", `standings-${id}.csv`),
      file("Records of the games", "records", `records-${id}.ndjson`),
    ),
  );
}
