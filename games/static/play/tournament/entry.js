// Where a tournament stands, and what the viewer can do about it.

import { account, isManaged, isMe, isSignedIn } from "../api/account.js";
import { client } from "../api/client.js";
import { enterMembersButton } from "../clubs/entrants.js";
import { hasEnded } from "../rules/tournament.js";
import { waysIn } from "../screens/sign-in.js";
import { ask, button, linkButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { moment } from "../ui/words.js";
import { startButton } from "./desk-controls.js";
import { backButton, sitOutButton, whySittingOut } from "./sitting-out.js";
import { KINDS, ahead, entrantLink, entrantName, forecast, whyCancelled, whyPaused } from "./words.js";

/** @param {object} tournament */
export const organises = ({ organiser, co_organisers: others, you_may: may }) => may.length > 0 || [organiser, ...others].some(isMe);

/**
 * `beaten` is for a knockout, `resting` is the entrant with no match in this round, and `leaders` are the top
 * of the standings.
 */
export function entryPanel(tournament, { beaten, resting, leaders }, act) {
  const { id, status, winner, entrants, format, round } = tournament;
  const open = status === "open";
  const outcome = tournament.has_winner ? [entrantLink(winner, tournament.winner_name), " won"] : "Finished with no winner";
  const enough = entrants > 1 || format === "arena";
  const outlook = enough ? forecast(tournament, entrants) : "It needs two entrants to start.";
  const [own, ownButtons] = hasEnded(tournament) ? [] : ownPart(tournament, beaten, act);
  const desk = organises(tournament) && linkButton("Organiser’s desk", `#/tournaments/${id}/desk`);
  return [
    status === "finished" && h("h2", null, outcome),
    status === "finished" && tournament.has_winner && whyWon(leaders),
    status === "cancelled" && h("p", null, whyCancelled(tournament)),
    tournament.paused && h("p", { class: "paused" }, whyPaused(tournament), " No timer is running."),
    own && h("p", null, h("strong", null, own)),
    tournament.awaits_next_round && h("p", null, `Round ${round} is over. The organiser starts the next.`),
    tournament.resting_until && h("p", null, whyResting(tournament)),
    resting && h("p", null, restOf(tournament, resting)),
    open && h("p", null, whenItStarts(tournament), " ", outlook),
    h("div", { class: "actions" }, ownButtons, enterMembersButton(tournament, act), startButton(tournament, act), desk),
  ];
}

/** @param {object} tournament */
function whyResting({ resting_until: until }) {
  const cause = "too many games have been left or called off";
  return `Part of this tournament is resting, since ${cause}. It starts again at ${new Date(until).toLocaleTimeString()}.`;
}

/** @param {object[]} leaders */
function whyWon([first, second]) {
  if (first.withdrawn) return h("p", null, `${entrantName(first.username, first.name)} withdrew, and so could not win.`);
  if (!first.ahead_on) return null;
  return h("p", null, `Level with ${entrantName(second.username, second.name)}, and ${ahead(first.ahead_on)}.`);
}

/**
 * @param {object} tournament
 * @param {object} entrant
 */
function restOf({ format, round, rounds }, { username, name }) {
  const point = format === "swiss" ? " That is a bye, worth a point." : "";
  if (!isMe(username)) return `${entrantName(username, name)} rests in this round.${point}`;
  const next = round < rounds ? " You play again when its matches have ended." : "";
  return `You rest in this round, since the number of entrants is odd.${point}${next}`;
}

function whenItStarts(tournament) {
  if (tournament.starts_at) return `It starts by itself on ${moment(tournament.starts_at)}.`;
  if (tournament.you_may.includes("start")) return "It starts when you say so.";
  return `It starts when ${tournament.rated ? "the staff say" : "the organiser says"} so.`;
}

const LATE = {
  swiss: "You can still enter, and play from the next round.",
  round_robin: "You can still enter, until the second round.",
  arena: "You can enter at any time.",
};

/** A sentence, and the buttons that go with it. */
function ownPart(tournament, beaten, act) {
  const { id, status, format, entered, kind, entrants, max_players: places } = tournament;
  const join = () => act((options) => client.joinTournament(id, options));
  if (tournament.removed) return ["You were removed from this tournament. Its organiser can put you back."];
  if (beaten) return ["You have been knocked out. You can watch the rest from here."];
  if (tournament.withdrawn) return ["You have withdrawn, and get no more games.", button("Come back", join)];
  const leave = button("Withdraw", () => withdraw(tournament, act));
  if (tournament.sitting_out) return [whySittingOut(tournament), [backButton(tournament, act), leave]];
  if (entered) {
    const advice =
      account.value?.kind === "human" ? " Keep this page open, and it leads you to each game." : "";
    return [`You have entered.${advice}`, [status === "running" && sitOutButton(tournament, act), leave]];
  }
  if (!tournament.takes_entries) return ["Entries have closed."];
  if (isManaged() && !tournament.club) return ["You can enter only your club’s tournaments."];
  if (entrants >= places) return [`All ${places} places are taken.`];
  // An account that is made here is a person's.
  const own = isSignedIn() ? account.value.kind : "human";
  if (kind !== "any" && kind !== own) return [`Only ${KINDS[kind].toLowerCase()} can enter.`];
  if (!isSignedIn()) return ["You need an account to enter.", waysIn()];
  return [
    status === "open" ? "Entries are open." : LATE[format],
    button("Join", join, { class: !organises(tournament) && "primary" }),
  ];
}

async function withdraw({ id, status }, act) {
  const question = {
    question: "Withdraw?",
    detail: "You forfeit any game that is under way. To miss only some games, sit out instead.",
    yes: "Withdraw and forfeit",
    no: "Stay in",
  };
  if (status === "open" || (await ask(question))) await act((options) => client.withdraw(id, options));
}
