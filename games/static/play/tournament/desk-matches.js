// The matches at the organiser's desk, each of which can be played again or given a result.

import { client } from "../api/client.js";
import { button, choice, field, formDialog } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { count } from "../ui/words.js";
import { LONGEST_REASON } from "./desk-controls.js";
import { matchLink, matchRow, meeting } from "./matches.js";
import { entrantName, nameIn, roundName } from "./words.js";

/** @import { Act } from "./following.js" */

const reason = () =>
  field(
    "Reason",
    { name: "reason", maxlength: LONGEST_REASON, autocapitalize: "sentences" },
    "The tournament’s page shows it to everyone.",
  );

/**
 * Those with no result come first.
 * @param {object} tournament
 * @param {object[]} matches Of the present round.
 * @param {Act} act
 */
export function deskMatches(tournament, matches, act) {
  const running = matches.filter(({ status }) => status === "running");
  const arena = tournament.format === "arena";
  const item = (match) => {
    const corrections = tournament.you_may.includes("correct") &&
      match.players.length === 2 && [
        !arena && replayButton(tournament, match, act),
        resultButton(tournament, match, act),
      ];
    const link = matchLink(tournament, match, { class: "button" });
    return matchRow(tournament, match, h("div", { class: "actions" }, link, corrections));
  };
  const waiting = `The round waits for ${running.length} of ${count(matches.length, "pairing")}.`;
  return (
    matches.length > 0 && [
      h("h2", null, arena ? "Latest games" : roundName(tournament, tournament.round)),
      !arena && running.length > 0 && h("p", null, waiting),
      h("ul", { class: "games" }, [...new Set([...running, ...matches])].map(item)),
    ]
  );
}

/**
 * @param {object} tournament
 * @param {object} match
 * @param {Act} act
 */
function replayButton({ id }, match, act) {
  const open = () =>
    formDialog(`Play ${meeting(match)} again?`, reason(), "Play it again", (body) =>
      act((options) => client.replayMatch(id, match.id, body, options)),
    );
  return button("Play again", open, { "aria-label": `Play again: ${meeting(match)}` });
}

/**
 * @param {object} tournament
 * @param {object} match
 * @param {Act} act
 */
function resultButton({ id, format }, match, act) {
  const winners = match.players.filter(Boolean).map((username) => [username, entrantName(username, nameIn(match, username))]);
  const none = format === "knockout" ? [] : [["", format === "arena" ? "Nobody" : "Level"]];

  function open() {
    const winner = choice("Winner", "winner", [...winners, ...none], null);
    winner.querySelector("input").required = true;
    formDialog(`The result of ${meeting(match)}`, [winner, reason()], "Set it", (values) => {
      const body = { winner: values.winner || null, reason: values.reason };
      return act((options) => client.setMatchResult(id, match.id, body, options));
    });
  }

  return button("Set result", open, { "aria-label": `Set result of ${meeting(match)}` });
}
