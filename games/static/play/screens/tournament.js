// One tournament, kept up to date while it is in view.

import { ROOT, client } from "../api/client.js";
import { site } from "../api/site.js";
import { isKnockedOut, whoRests } from "../api/tournaments.js";
import { hasEnded } from "../rules/tournament.js";
import { ROUNDS_IN_A_BRACKET, bracketView } from "../tournament/bracket.js";
import { clockOf } from "../tournament/clock.js";
import { MOST_IN_A_CROSS_TABLE, crossTableView } from "../tournament/cross-table.js";
import { entryPanel } from "../tournament/entry.js";
import { following } from "../tournament/following.js";
import { historyRow, historySection } from "../tournament/history.js";
import { matchesView } from "../tournament/matches.js";
import { nextGame } from "../tournament/next-game.js";
import { standingsView } from "../tournament/standings.js";
import { KINDS, entrantLink, factsOf, stageTag } from "../tournament/words.js";
import { closeDialogs, linkButton } from "../ui/controls.js";
import { fill, h, redrawer, set } from "../ui/dom.js";
import { downloadButton } from "../ui/downloads.js";
import { copyable, shareLink } from "../ui/share.js";
import { ruleList, termsOf } from "../ui/terms.js";
import { count, label } from "../ui/words.js";

const LATEST_CORRECTIONS = 10;
const REPEATS = { daily: "Every day", weekly: "Every week" };

export async function tournamentScreen({ parts: [id], signal }) {
  const [title, summary, description] = [h("h1"), h("p"), h("p", { class: "description" })];
  const [panel, results] = [h("div", { class: "card entry" }), h("div", { class: "sections" })];
  const [facts, corrections] = [h("dl", { class: "facts" }), h("section")];
  const [redrawSummary, redrawPanel] = [summary, panel].map(redrawer);
  const [redrawFacts, redrawCorrections] = [facts, corrections].map(redrawer);
  const [standings, clock] = [standingsView(), clockOf(signal)];
  const findResting = whoRests();
  const forBots = howABotEnters(id);
  const { start, refresh, act } = following(id, signal, draw, hasEnded);
  let status;
  let views;

  async function draw(read, options) {
    // In this order, the standings of a tournament that has ended are its last.
    const [rows, { results: history }] = await Promise.all([
      client.standings(id, {}, options).all(),
      client.tournamentHistory(id, { limit: LATEST_CORRECTIONS }, options).page(),
    ]);
    const tournament = { ...read, correction: history[0]?.id };
    const beaten = await isKnockedOut(tournament, options);
    const resting = await findResting(tournament, rows, options);
    const state = { beaten, resting, leaders: tournament.has_winner && rows.slice(0, 2) };
    if (status && tournament.status !== status) closeDialogs();
    status = tournament.status;
    set(forBots, { hidden: !tournament.takes_entries || tournament.kind === "human" });
    if (tournament.started_at && !views) {
      views = viewsFor(tournament, standings, refresh);
      fill(
        results,
        views.map(({ element }) => element),
      );
    }
    if (title.textContent !== tournament.name) title.textContent = tournament.name;
    if (description.textContent !== tournament.description) description.textContent = tournament.description;
    clock.show(tournament);
    redrawSummary(tournament, () => [stageTag(tournament), " ", factsOf(tournament)]);
    redrawPanel([tournament, state], () => entryPanel(tournament, state, act));
    redrawFacts(tournament, () => settingsOf(tournament));
    redrawCorrections(history, () => historySection(history.map((entry) => historyRow(entry))));
    standings.draw(tournament, rows);
    await Promise.all((views ?? []).map((view) => view.load?.(tournament, rows, options)));
  }

  fill(results, standings.element);
  const { club } = await start();
  return h(
    "div",
    { class: "page" },
    h("div", { class: "title" }, title, summary, clock.element),
    description,
    nextGame(id, signal),
    panel,
    forBots,
    results,
    corrections,
    about(id, facts, club),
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
  const { co_organisers: others, repeat, series } = tournament;
  const table = h("a", { href: `#/series/${series}/table` }, "See the series");
  const settings = [
    ["Organiser", entrantLink(tournament.organiser)],
    others.length > 0 && ["With", others.map((name, index) => [index > 0 && ", ", entrantLink(name)])],
    tournament.club && ["For", h("a", { href: `#/clubs/${tournament.club}` }, "The club’s members")],
    ["Format", label(format)],
    format === "swiss" && ["Rounds", rounds ?? "Enough to find a winner"],
    format === "arena" && ["Points", "A win is 2. After two wins in a row each is 4, until a loss."],
    tournament.next_round === "manual" && ["Next round", "When the organiser says"],
    series && [
      "Repeats",
      [repeat && `${REPEATS[repeat]}, by the clocks of ${tournament.time_zone}. `, table],
    ],
    ["A match", `${count(length, "game")}${atOnce > 1 ? `, up to ${atOnce} at once between bots` : ""}`],
    ["Games", termsOf(tournament).join(" · ")],
    ["Rules", ruleList(tournament.rules, tournament.options.after_hit)],
    ["Open to", `${KINDS[kind]}, up to ${count(tournament.max_players, "entrant")}`],
  ];
  return settings.filter(Boolean).map(([name, value]) => [h("dt", null, name), h("dd", null, value)]);
}

function about(id, facts, club) {
  const path = `/tournaments/${id}`;
  // A link is better for a large file, but only where no token is needed.
  const file = (name, part, download) =>
    club || site.value.visitors === "off"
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
      linkButton("Projector view", `#${path}/projector`),
      file("Standings as CSV", "standings.csv", `standings-${id}.csv`),
      file("Records of the games", "records", `records-${id}.ndjson`),
    ),
  );
}
