// What an organiser does to a whole tournament: start it, hold it, move it on or back, and end it.

import { client } from "../api/client.js";
import { enterMembersButton } from "../clubs/entrants.js";
import { ask, button, field, formDialog, linkButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { count, moment } from "../ui/words.js";
import { whyCancelled, whyPaused } from "./words.js";

/** @import { Act } from "./following.js" */

export const LONGEST_REASON = 200;
const PRIMARY = { class: "primary" };

/**
 * @param {object} tournament
 * @param {Act} act
 */
export function startButton({ id, format, entrants, entered, you_may: may }, act) {
  const late = format === "knockout" ? "Entries close." : "Someone who is late can still enter.";
  const question = {
    question: "Start the tournament?",
    detail: `It has ${count(entrants, "entrant")}${entered ? "" : ", not counting you"}. The first games begin at once. ${late}`,
    yes: "Start now",
    no: "Wait",
  };
  const start = async () => (await ask(question)) && act((options) => client.startTournament(id, options));
  return may.includes("start") && (entrants > 1 || format === "arena") && button("Start", start, PRIMARY);
}

/**
 * Where it stands, and the buttons for it.
 * @param {object} tournament
 * @param {Act} act
 */
export function deskControls(tournament, act) {
  const { id, round, you_may: may } = tournament;
  const next = () => act((options) => client.startNextRound(id, { round: round + 1 }, options));
  return [
    h("p", { class: tournament.paused && "paused" }, h("strong", null, situation(tournament))),
    tournament.paused &&
      h("p", null, `Unless you resume it, it goes on at ${moment(tournament.pause.until)}.`),
    tournament.rated && h("p", null, "It is rated, so whatever could move a rating is for the staff to do."),
    h(
      "div",
      { class: "actions" },
      enterMembersButton(tournament, act),
      startButton(tournament, act),
      may.includes("next_round") && button(`Start round ${round + 1}`, next, PRIMARY),
      may.includes("pause") && pauseButton(tournament, act),
      may.includes("resume") && resumeButtons(tournament, act),
      may.includes("rename") && linkButton("Change the settings", `#/tournaments/${id}/settings`),
      may.includes("reopen") && reopenButton(tournament, act),
      may.includes("finish") && finishButton(tournament, act),
      may.includes("cancel") && cancelButton(tournament, act),
    ),
  ];
}

/** @param {object} tournament */
function situation(tournament) {
  const { status, format, entrants, round, starts_at: startsAt } = tournament;
  if (status === "cancelled") return whyCancelled(tournament);
  if (status === "finished") return "It has finished.";
  if (status === "open") {
    return `It has ${count(entrants, "entrant")}, and starts ${startsAt ? `on ${moment(startsAt)}` : "when you say"}.`;
  }
  if (tournament.pause?.by === "service") return "Most players are missing, so it has paused itself.";
  if (tournament.paused) return whyPaused(tournament);
  if (tournament.awaits_next_round) return `Round ${round} is over, and the next waits for you.`;
  return format === "arena" ? "It is being played." : `Round ${round} is being played.`;
}

/**
 * It asks nothing, since it is for when there is no time. A note can follow.
 * @param {object} tournament
 * @param {Act} act
 */
const pauseButton = ({ id }, act) =>
  button("Pause", () => act((options) => client.pauseTournament(id, {}, options)), PRIMARY);

/**
 * @param {object} tournament
 * @param {Act} act
 */
function resumeButtons({ id, pause, you_may: may }, act) {
  const resume = (body) => () => act((options) => client.resumeTournament(id, body, options));
  const note = field("What the players see", {
    name: "reason",
    maxlength: LONGEST_REASON,
    value: pause.note,
  });
  const explain = () =>
    formDialog("Say why it is paused", note, "Tell them", ({ reason }) =>
      act((options) => client.pauseTournament(id, { reason }, options)),
    );
  const itself = pause.by === "service";
  const replay =
    may.includes("correct") &&
    button("Resume, and replay missed games", resume({ replay_missed: true }), itself && PRIMARY);
  if (itself) return [replay, button("Resume without them", resume({}))];
  return [button("Resume", resume({}), PRIMARY), button("Say why", explain), replay];
}

/**
 * @param {object} tournament
 * @param {Act} act
 */
function reopenButton({ id, status, round }, act) {
  const finished = status === "finished";
  const reopen = () =>
    act((options) => client.reopenTournament(id, { round: finished ? round : round - 1 }, options));
  const question = {
    question: `Go back to round ${round - 1}?`,
    detail: `Round ${round}’s games are called off, and it is paired again later. The tournament is paused, so that you can correct round ${round - 1}.`,
    yes: "Go back",
    no: "Play on",
  };
  if (finished) return button("Reopen it", reopen);
  return button(`Back to round ${round - 1}`, async () => (await ask(question)) && reopen());
}

/**
 * @param {object} tournament
 * @param {Act} act
 */
function finishButton({ id, format }, act) {
  const live = format === "arena" ? "are played out, and do not count" : "are called off";
  const question = {
    question: "Finish it now?",
    detail: `The standings as they are become the result. Games under way ${live}.`,
    yes: "Finish it",
    no: "Play on",
  };
  const finish = async () => (await ask(question)) && act((options) => client.finishTournament(id, options));
  return button("Finish now", finish);
}

/**
 * @param {object} tournament
 * @param {Act} act
 */
function cancelButton({ id, status, repeat }, act) {
  const loss = status === "open" ? "" : "Its live games are called off, and nobody wins it. ";
  const series = repeat && status === "open" ? "The series stops too. " : "";
  const question = {
    question: "Cancel the tournament?",
    detail: `${loss}${series}This cannot be undone.`,
    yes: "Cancel it",
    no: "Keep it",
  };
  const cancel = async () => (await ask(question)) && act((options) => client.cancelTournament(id, options));
  return button("Cancel tournament", cancel);
}
