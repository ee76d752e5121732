// A tournament for the whole room to read: the pairings, the standings, the time and a code to scan.

import { client } from "../api/client.js";
import { serverNow } from "../api/time.js";
import { readMatches } from "../api/tournaments.js";
import { clockOf } from "../tournament/clock.js";
import { following } from "../tournament/following.js";
import { entrantName, pointsOf, roundName, stageTag, whyCancelled, whyPaused } from "../tournament/words.js";
import { h, redrawer, set } from "../ui/dom.js";
import { qrCode } from "../ui/qr.js";

const PAIRINGS_A_PAGE = 16;
const STANDINGS_A_PAGE = 32;
const PAGE_MILLISECONDS = 12_000;

/** @param {{parts: string[], signal: AbortSignal}} visit */
export async function projectorScreen({ parts: [id], signal }) {
  const link = new URL(`#/tournaments/${id}`, location.href).href;
  const [title, stage, time] = [h("h1"), h("p"), h("p", { class: "time" })];
  const [notice, pairings, standings] = [h("p", { class: "paused" }), h("section"), h("section")];
  const [redrawStage, redrawPairings, redrawStandings] = [stage, pairings, standings].map(redrawer);
  const invitation = h("h2");
  const clock = clockOf(signal);

  /**
   * @param {object} tournament
   * @param {object} options
   */
  async function draw(tournament, options) {
    const { round, format } = tournament;
    const filter = format === "arena" ? { status: "running" } : { round };
    const [rows, { matches }] = await Promise.all([
      client.standings(id, {}, options).all(),
      readMatches(id, filter, options),
    ]);
    const [somePairings, someRows] = [inTurn(matches, PAIRINGS_A_PAGE), inTurn(rows, STANDINGS_A_PAGE)];
    title.textContent = tournament.name;
    time.textContent = new Date(serverNow()).toLocaleTimeString(undefined, { timeStyle: "short" });
    notice.textContent = noticeOf(tournament);
    invitation.textContent = tournament.takes_entries ? "Scan to enter" : "Scan to follow";
    set(pairings, { hidden: !matches.length });
    clock.show(tournament);
    redrawStage(tournament, () => stageTag(tournament));
    redrawPairings(somePairings, () => [
      h("h2", null, format === "arena" ? "Playing now" : roundName(tournament, round)),
      h("ul", { class: "pairings" }, somePairings.map(pairing)),
    ]);
    redrawStandings([round, someRows], () => [
      h("h2", null, round ? "Standings" : "Entrants"),
      h(
        "ol",
        { class: "places" },
        someRows.map((row) => place(row, tournament)),
      ),
    ]);
  }

  await following(id, signal, draw).start();
  const code = h("section", { class: "invitation" }, invitation, qrCode(link), h("a", { href: link }, link));
  return h(
    "div",
    { class: "projector" },
    h("div", { class: "banner-line" }, title, stage, clock.element, time),
    notice,
    h("div", { class: "columns" }, pairings, standings, code),
  );
}

/**
 * Nobody can scroll a projector, so a long list is shown a page at a time.
 * @param {object[]} rows
 * @param {number} size
 */
function inTurn(rows, size) {
  const page = Math.floor(Date.now() / PAGE_MILLISECONDS) % Math.ceil(rows.length / size);
  return rows.slice(page * size, (page + 1) * size);
}

/** @param {object} tournament */
function noticeOf(tournament) {
  if (tournament.paused) return whyPaused(tournament);
  if (tournament.status === "cancelled") return whyCancelled(tournament);
  return tournament.has_winner ? `${entrantName(tournament.winner, tournament.winner_name)} won!` : "";
}

/** @param {object} match */
function pairing({ players, names, seeds, status, points, winner_seed: winner }) {
  const side = (index) =>
    h("span", { class: seeds[index] === winner && "won" }, h("bdi", null, entrantName(players[index], names?.[index])));
  if (players.length === 1) return h("li", null, side(0), h("small", null, "rests"));
  const result = status === "finished" ? points.map(pointsOf).join("–") : "v";
  return h("li", null, side(0), h("small", null, result), side(1));
}

/**
 * @param {object} row
 * @param {object} tournament
 */
function place({ rank, username, name, points, tie_breaks: ties, withdrawn, sitting_out: out }, { round }) {
  return h(
    "li",
    { class: (withdrawn || out) && "absent" },
    h("small", null, rank),
    h("span", null, h("bdi", null, entrantName(username, name))),
    round > 0 && h("strong", null, pointsOf(ties.rounds_passed ?? points)),
  );
}
