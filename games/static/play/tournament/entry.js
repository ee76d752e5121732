// Where a tournament stands, and what the viewer can do about it.

import { account, isMe, isSignedIn } from "../api/account.js";
import { hasEnded } from "../rules/tournament.js";
import { waysIn } from "../screens/sign-in.js";
import { ask, button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { count, moment } from "../ui/words.js";
import { KINDS, ahead, entrantLink, entrantName, forecast, whyCancelled } from "./words.js";

const isOrganiser = ({ organiser }) => isMe(organiser);

/**
 * `act(verb, body)` asks the server, and draws the page again. `beaten` is for a knockout, `resting` is the
 * entrant with no match in this round, and `leaders` are the top of the standings.
 */
export function entryPanel(tournament, { beaten, resting, leaders }, act) {
  const { status, winner, entrants } = tournament;
  const open = status === "open";
  const outcome = tournament.has_winner ? [entrantLink(winner), " won"] : "Finished with no winner";
  const outlook = entrants > 1 ? forecast(tournament, entrants) : "It needs two entrants to start.";
  const [own, ownButtons] = hasEnded(tournament) ? [] : ownPart(tournament, beaten, act);
  return [
    status === "finished" && h("h2", null, outcome),
    status === "finished" && tournament.has_winner && whyWon(leaders),
    status === "cancelled" && h("p", null, whyCancelled(tournament)),
    own && h("p", null, h("strong", null, own)),
    tournament.resting_until && h("p", null, whyResting(tournament)),
    resting && h("p", null, restOf(tournament, resting)),
    open && h("p", null, whenItStarts(tournament), " ", outlook),
    h("div", { class: "actions" }, ownButtons, organisersButtons(tournament, act)),
  ];
}

/** @param {object} tournament */
function whyResting({ resting_until: until }) {
  const cause = "too many games have been left or called off";
  return `Part of this tournament is resting, since ${cause}. It starts again at ${new Date(until).toLocaleTimeString()}.`;
}

/** @param {object[]} leaders */
function whyWon([first, second]) {
  if (first.withdrawn) return h("p", null, `${entrantName(first.username)} withdrew, and so could not win.`);
  if (!first.ahead_on) return null;
  return h("p", null, `Level with ${entrantName(second.username)}, and ${ahead(first.ahead_on)}.`);
}

/**
 * @param {object} tournament
 * @param {object} entrant
 */
function restOf({ format, round, rounds }, { username }) {
  const point = format === "swiss" ? " That is a bye, worth a point." : "";
  if (!isMe(username)) return `${entrantName(username)} rests in this round.${point}`;
  const next = round < rounds ? " You play again when its matches have ended." : "";
  return `You rest in this round, since the number of entrants is odd.${point}${next}`;
}

function whenItStarts(tournament) {
  if (tournament.starts_at) return `It starts by itself on ${moment(tournament.starts_at)}.`;
  if (tournament.you_may.includes("start")) return "It starts when you say so.";
  return `It starts when ${tournament.rated ? "the staff say" : "the organiser says"} so.`;
}

/** A sentence, and the buttons that go with it. */
function ownPart(tournament, beaten, act) {
  const { status, entered, withdrawn, kind, entrants, max_players: places } = tournament;
  if (withdrawn) return ["You are out of this tournament, and get no more games in it."];
  if (beaten) return ["You have been knocked out. You can watch the rest from here."];
  if (entered) {
    const advice =
      account.value?.kind === "human" ? " Keep this page open, and it leads you to each game." : "";
    return [`You have entered.${advice}`, button("Withdraw", () => withdraw(tournament, act))];
  }
  if (status !== "open") return ["Entries have closed. The rounds go on by themselves."];
  if (entrants >= places) return [`All ${places} places are taken.`];
  // An account that is made here is a person's.
  const own = isSignedIn() ? account.value.kind : "human";
  if (kind !== "any" && kind !== own) return [`Only ${KINDS[kind].toLowerCase()} can enter.`];
  if (!isSignedIn()) return ["You need an account to enter.", waysIn()];
  return [
    "Entries are open.",
    button("Join", () => act("join"), { class: !isOrganiser(tournament) && "primary" }),
  ];
}

async function withdraw({ status }, act) {
  const question = {
    question: "Withdraw for good?",
    detail: "You forfeit any game that is under way, and cannot enter again.",
    yes: "Withdraw and forfeit",
    no: "Stay in",
  };
  if (status === "open" || (await ask(question))) await act("withdraw");
}

function organisersButtons(tournament, act) {
  const { entrants, entered, you_may: may } = tournament;
  const start = {
    question: "Start the tournament?",
    detail: `Entries close with ${count(entrants, "entrant")}${entered ? "" : ", not counting you"}. The first games begin at once.`,
    yes: "Start now",
    no: "Wait",
  };
  const cancel = {
    question: "Cancel the tournament?",
    detail: "Its live games are called off, and the results so far are kept. This cannot be undone.",
    yes: "Cancel it",
    no: "Keep it",
  };
  const begin = async () => (await ask(start)) && act("start");
  return [
    may.includes("start") && entrants > 1 && button("Start", begin, { class: "primary" }),
    may.includes("cancel") && button("Cancel tournament", async () => (await ask(cancel)) && act("cancel")),
  ];
}

export function removeButton(tournament, { username, withdrawn }, act) {
  if (!tournament.you_may.includes("remove")) return null;
  if (withdrawn || !username || username === tournament.organiser) return null;
  const question = {
    question: `Remove ${username}?`,
    detail: "They lose any game that is under way, and cannot enter again.",
    yes: "Remove",
    no: "Keep them",
  };
  const remove = async () => (await ask(question)) && act("withdraw", { username });
  return button("Remove", remove, { class: "quiet", "aria-label": `Remove ${username}` });
}
