// Where a tournament stands, and what the viewer can do about it.

import { account, isMe, isSignedIn } from "../api/account.js";
import { hasEnded } from "../rules/tournament.js";
import { andBack } from "../shell/router.js";
import { ask, button, linkButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { playerLink } from "../ui/lists.js";
import { count, moment } from "../ui/words.js";
import { KINDS, forecast } from "./words.js";

const isOrganiser = ({ organiser }) => isMe(organiser);

/** `act(verb, body)` asks the server, and draws the page again. `beaten` is for a knockout. */
export function entryPanel(tournament, beaten, act) {
  const { status, winner, entrants } = tournament;
  const open = status === "open";
  const outcome = winner ? [playerLink(winner), " won"] : "Finished with no winner";
  const [own, ownButtons] = hasEnded(tournament) ? [] : ownPart(tournament, beaten, act);
  return [
    status === "finished" && h("h2", null, outcome),
    status === "cancelled" && h("p", null, "This tournament was cancelled. Any results so far are kept."),
    own && h("p", null, h("strong", null, own)),
    open && h("p", null, whenItStarts(tournament), " ", entrants > 1 && forecast(tournament, entrants)),
    h("div", { class: "actions" }, ownButtons, organisersButtons(tournament, act)),
  ];
}

function whenItStarts(tournament) {
  if (tournament.starts_at) return `It starts by itself on ${moment(tournament.starts_at)}.`;
  return isOrganiser(tournament) ? "It starts when you say so." : "It starts when the organiser says so.";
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
  if (!isSignedIn()) {
    const ways = [
      linkButton("Sign up", andBack("/sign-up"), "primary"),
      linkButton("Sign in", andBack("/sign-in")),
    ];
    return ["You need an account to enter.", ways];
  }
  if (kind !== "any" && kind !== account.value.kind) return [`Only ${KINDS[kind].toLowerCase()} can enter.`];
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
  if (!isOrganiser(tournament) || hasEnded(tournament)) return null;
  const { status, entrants, entered } = tournament;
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
  // With too few there is nothing to confirm, and the server's refusal says why.
  const begin = async () => (entrants < 2 || (await ask(start))) && act("start");
  return [
    status === "open" && button("Start", begin, { class: "primary" }),
    button("Cancel tournament", async () => (await ask(cancel)) && act("cancel")),
  ];
}

export function removeButton(tournament, { username, withdrawn }, act) {
  if (!isOrganiser(tournament) || hasEnded(tournament)) return null;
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
