// A tournament's corrections in words, and how an organiser takes each back.

import { client } from "../api/client.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { itemRow } from "../ui/lists.js";
import { listed, moment, spaced } from "../ui/words.js";
import { meeting } from "./matches.js";
import { entrantName } from "./words.js";

/** @import { Act } from "./following.js" */

const SETTINGS = {
  options: "game options",
  kind: "choice of who can enter",
  rounds: "number of rounds",
  next_round: "way that rounds start",
  minutes: "length",
  max_players: "number of places",
  starts_at: "start",
  games_per_match: "games a match",
  ruleset: "rules",
};

/** @param {object} entry */
function inWords(entry) {
  const [who, match] = [entrantName(entry.username, entry.name), meeting(entry)];
  const settings = new Set(Object.keys(entry.before ?? {}).map((name) => SETTINGS[name] ?? spaced(name)));
  const sentences = {
    edited: `Changed the ${listed(settings)}`,
    paused: "Paused",
    resumed: "Resumed",
    entered_late: `${who} entered late`,
    sat_out: `Sat ${who} out`,
    brought_back: `Brought ${who} back`,
    removed: `Removed ${who}`,
    reinstated: `Reinstated ${who}`,
    replayed: `Replayed ${match || "a match"}`,
    replay_undone: `Undid the replay of ${match || "a match"}`,
    result_set: `Gave ${match || "a match"} to ${entry.username ? who : "neither"}`,
    game_corrected: `Corrected the result of a game of ${match || "a match"}`,
    result_undone: `Took back the result of ${match || "a match"}`,
    round_started: `Started round ${entry.round}`,
    finished: "Finished it early",
    reopened: `Reopened round ${entry.round}`,
    organiser_added: `Made ${who} a co-organiser`,
    organiser_removed: `Took ${who} off the organisers`,
  };
  return sentences[entry.change] ?? spaced(entry.change);
}

/**
 * @param {object} entry
 * @param {HTMLElement | false} [undo]
 */
export function historyRow(entry, undo) {
  const by = { staff: "By the staff", service: "By itself", entrant: null }[entry.role];
  const facts = [by === undefined ? `By ${entrantName(entry.by, entry.by_name)}` : by, moment(entry.at)];
  return itemRow(inWords(entry), [entry.reason && `“${entry.reason}”`, ...facts], undo);
}

/**
 * What an entry is about. Only the newest entry about a thing can be undone.
 * @param {object} entry
 */
function subjectOf({ change, match, username }) {
  if (match || username)
    return match ?? `${change.startsWith("organiser") ? "organiser" : "entrant"} ${username}`;
  return { paused: "pause", resumed: "pause", edited: "settings" }[change] ?? "round";
}

/**
 * The power that the undo needs, if it still can be done, and the client's method with its arguments.
 * @param {object} entry
 * @param {object} tournament
 * @returns {any[] | undefined}
 */
function undoOf({ change, username, match, before, round }, { id, status, round: present }) {
  const correct = match && round === present && "correct";
  return {
    edited: ["rename", "editTournament", id, before],
    paused: ["resume", "resumeTournament", id, {}],
    resumed: ["pause", "pauseTournament", id, {}],
    sat_out: ["remove", "bringEntrantBack", id, username],
    brought_back: ["remove", "sitEntrantOut", id, username],
    removed: ["remove", "reinstateEntrant", id, username],
    reinstated: ["remove", "removeEntrant", id, username],
    replayed: [correct, "undoReplay", id, match],
    result_set: [correct, "undoMatchResult", id, match],
    round_started: [
      status === "running" && round === present && "reopen",
      "reopenTournament",
      id,
      { round: round - 1 },
    ],
    finished: [status === "finished" && "reopen", "reopenTournament", id, {}],
    organiser_added: ["appoint", "removeOrganiser", id, username],
    organiser_removed: ["appoint", "addOrganiser", id, username],
  }[change];
}

/**
 * @param {object} tournament
 * @param {object[]} history Newest first.
 * @param {Act} act
 */
export function rowsWithUndo(tournament, history, act) {
  return history.map((entry) => {
    const [power, method, ...args] = undoOf(entry, tournament) ?? [];
    const newest = history.find((other) => subjectOf(other) === subjectOf(entry)) === entry;
    const undo = () => act((options) => client[method](...args, options));
    const possible =
      newest && entry.role !== "service" && tournament.you_may.includes(power) && !args.includes(null);
    return historyRow(entry, possible && button("Undo", undo, { "aria-label": `Undo: ${inWords(entry)}` }));
  });
}

/** @param {HTMLElement[]} rows */
export const historySection = (rows) =>
  rows.length > 0 && [h("h2", null, "Corrections"), h("ul", { class: "games" }, rows)];
